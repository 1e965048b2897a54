"""The cells of a stored dataset, for a request that has to read them."""

from asknext.api.call import Call
from asknext.formats.tables.storage import Archive
from asknext.store import blobs, datasets


def cells_of(call: Call, dataset_id: str) -> Archive:
    call.permit_dataset(dataset_id)
    with call.database.read() as connection:
        blob_id = datasets.get(connection, dataset_id)["blob_id"]
    return Archive(blobs.Reader(call.database, blob_id))
