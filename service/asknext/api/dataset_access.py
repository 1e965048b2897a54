"""What a request may read of a dataset. Its rows are for the key that sent it, and for admins."""

from werkzeug.exceptions import Forbidden

from asknext.api.call import Call
from asknext.formats.schema import Json
from asknext.formats.tables.storage import Archive
from asknext.formats.wording import quoted
from asknext.store import blobs, datasets
from asknext.store.paging import Record

HIDDEN = "(hidden)"
FEW_VALUES = 10
_NOTES_HIDDEN = "The notes may quote cells, so only admins and the key that sent the file see them."


def shown(call: Call, dataset: Record) -> Record:
    """For any other key it cites no cell, since the first of each column would spell out a row."""
    if _sees_rows(call, dataset):
        return dataset
    for summary in dataset.get("summaries", ()):
        if "first_text" in summary:
            summary["first_text"]["value"] = HIDDEN
    return dataset | {"notes": [_NOTES_HIDDEN] if dataset["notes"] else []}


def columns_of(call: Call, dataset_id: str) -> list[Json] | None:
    call.permit_dataset(dataset_id)
    with call.database.read() as connection:
        dataset = datasets.find(connection, dataset_id)
    return shown(call, dataset)["summaries"] if dataset else None


def cells_of(call: Call, dataset_id: str) -> Archive:
    dataset = fetch_dataset(call, dataset_id)
    require_rows(call, dataset, "Reading a dataset as a diagnostic or decision table")
    return Archive(blobs.Reader(call.database, dataset["blob_id"]))


def fetch_dataset(call: Call, dataset_id: str) -> Record:
    with call.database.read() as connection:
        return datasets.get(connection, dataset_id)


def permit_problem(call: Call, dataset_id: str, problem: Json) -> None:
    """A tree that asks for an identifier, or decides one, lists the rows by name."""
    named = {problem["target"], *(f["name"] for f in problem["features"] if "outcomes" in f)}
    dataset = fetch_dataset(call, dataset_id)
    for column in dataset["summaries"]:
        most = max((dataset["rows"] - column["missing"]) / 2, FEW_VALUES)
        if column["name"] in named and column.get("distinct", 0) > most:
            doing = f"Building on {quoted(column['name'])}, which tells most rows apart,"
            require_rows(call, dataset, doing)


def require_rows(call: Call, dataset: Record, doing: str) -> None:
    if not _sees_rows(call, dataset):
        raise Forbidden(
            f"{doing} shows single rows. It needs the key that sent the dataset, or an admin's."
        )


def _sees_rows(call: Call, dataset: Record) -> bool:
    return call.key.has_role("admin") or call.key.id == dataset["key_id"]
