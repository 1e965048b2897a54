from sqlalchemy import update

from asknext.store.tables.keys import audit
from tests.client import refused
from tests.keys import all_items, bearing, new_key


def test_entries_are_paged_newest_first_and_filtered(api, database, key_id):
    builder = new_key(api, "admin", name="nightly")
    api.submit("a")
    api.headers.update(bearing(builder))
    api.submit("b")
    with database.write() as connection:
        connection.execute(update(audit).values(created_at=audit.c.serial * 3600))

    def found(**query):
        return [(one["action"], one["model"]) for one in all_items(api, "/v1/audit", **query)]

    created, a, b = ("key.create", None), ("build.submit", "a"), ("build.submit", "b")
    assert found() == [b, a, created, created]
    assert found(model="a") == found(key=key_id, action="build.submit") == [a]
    assert found(since="1970-01-01T04:00+01:00", until="1970-01-01T04:00") == [a]
    newest = api.fetch("/v1/audit")["items"][0]
    assert (newest["key"], newest["key_name"]) == (builder["id"], "nightly")
    for query in ({"since": "yesterday"}, {"action": "\0"}, {"actor": "x"}):
        refused(api.get("/v1/audit", params=query), 422, "invalid_request")


def test_a_refused_change_leaves_no_entry(api, key_id):
    before = api.fetch("/v1/audit")
    refused(api.delete(f"/v1/keys/{key_id}"), 409, "last_admin_key")
    assert api.fetch("/v1/audit") == before
