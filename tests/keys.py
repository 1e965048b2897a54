"""For tests that call with keys of their own."""


def new_key(api, role, **more):
    return api.post("/v1/keys", json={"role": role} | more).raise_for_status().json()


def bearing(key):
    return {"Authorization": f"Bearer {key['secret']}"}


def all_items(api, path, **query):
    """In pages of two, so that paging is tested on the way."""
    page = api.fetch(path, limit=2, **query)
    rest = all_items(api, path, **query | {"cursor": page["next"]}) if page["next"] else []
    return page["items"] + rest
