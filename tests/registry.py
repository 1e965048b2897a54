"""For tests that need versions to exist, but not to be built."""

from asknext.store import blobs, models, versions
from asknext.store.tables.base import new_id


def add_version(database, key_id, model="m", description="", tags=None, method="auto"):
    with blobs.storing(database, [b""]) as (connection, blob_id):
        models.create_if_new(connection, model)
        made = (model, key_id, new_id(), None, 1, blob_id, description, tags or {})
        return versions.add(
            connection, versions.NewVersion(*made, {"name": method, "seed": 0}, {}, {})
        )
