"""Walks the URL map. A new route must need an admin, unless the tables here say otherwise."""

from functools import partial

import pytest

from tests.client import Client, refused
from tests.keys import bearing, new_key
from tests.operations import MODEL, good_requests, one_of_everything

KEYLESS = {
    *("/", "/console/<path:name>", "/sign-in", "/healthz", "/readyz"),
    *("/docs/", "/docs/<path:path>", "/docs/dist/<path:filename>"),
    *("/openapi.json", "/openapi.yaml"),
}
FOR_CLASSIFY = """
    classify_case get_fhir_capabilities get_questionnaire get_next_question
    open_case list_cases get_case update_case list_case_events record_actual_class
    list_models get_model get_version get_alias get_current_key revoke_current_key get_metrics
"""
FOR_BUILD = """
    upload_dataset list_datasets get_dataset profile_dataset make_case_dataset get_case_dataset
    create_build list_builds get_build cancel_build list_methods get_job cancel_job
    create_evaluation list_evaluations get_evaluation get_evaluation_rows cancel_evaluation
    create_comparison list_comparisons get_comparison cancel_comparison rebuild_version
    list_versions search_versions edit_version edit_model list_alias_history diff_versions
    get_tree get_performance
"""
ROLES = ["classify", "build", "admin"]
ROLE_OF = dict.fromkeys(FOR_CLASSIFY.split(), "classify") | dict.fromkeys(
    FOR_BUILD.split(), "build"
)
CHANGE_NOTHING = {"classify_case", "get_next_question"}
NAME_NO_MODEL = {"upload_dataset", "revoke_current_key"}


@pytest.fixture
def routes(app):
    found = [
        (rule.endpoint.rpartition(".")[2], method, rule)
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule not in KEYLESS
    ]
    assert ROLE_OF.keys() <= {name for name, *_ in found}
    return found


@pytest.fixture
def things(api, app, runner):
    """One of everything, by the name of its path parameter, made by a key held to MODEL."""
    owner, key = Client.in_process(app, runner.run), new_key(api, "admin", models=[MODEL])
    owner.headers.update(bearing(key))
    return one_of_everything(owner, key)


@pytest.fixture
def samples(api, things):
    return good_requests(api, things)


def path_of(rule, things):
    return rule.build({name: things[name] for name in rule.arguments})[1]


def test_every_route_refuses_a_missing_key_and_too_low_a_role(api, routes):
    revoked = new_key(api, "admin")
    api.delete(f"/v1/keys/{revoked['id']}").raise_for_status()
    no_keys = [{}, {"Authorization": "Bearer "}, {"Authorization": "Bearer x"}, bearing(revoked)]
    lesser = [bearing(new_key(api, role)) for role in ROLES[:-1]]
    del api.headers["Authorization"]
    for name, method, rule in routes:
        path = path_of(rule, dict.fromkeys(rule.arguments, "x"))
        too_low = lesser[: ROLES.index(ROLE_OF.get(name, "admin"))]
        for sent in (method, "HEAD") if method == "GET" else (method,):
            statuses = [api.request(sent, path, headers=h).status_code for h in no_keys + too_low]
            assert statuses == [401] * len(no_keys) + [403] * len(too_low), name


def test_no_route_serves_a_key_that_is_held_to_another_model(api, routes, things, samples):
    stranger = bearing(new_key(api, "admin", models=["mine"]))
    log = api.fetch("/v1/audit")
    private = [things[name] for name in things.keys() - {"version", "alias"}]
    for name, method, rule in routes:
        if name not in NAME_NO_MODEL:
            path = path_of(rule, things)
            response = api.request(method, path, headers=stranger, **samples.get(name, {}))
            if method == "GET" and not rule.arguments:
                assert response.status_code == 200, name
                assert not [text for text in private if text in response.text], name
            else:
                assert response.status_code == 403, name
    assert api.fetch("/v1/audit") == log


def test_the_lowest_role_suffices_and_every_change_is_logged(api, routes, things, samples):
    keys = {role: new_key(api, role, models=[MODEL], expires_in=3600) for role in ROLES}
    assert samples.keys() >= {name for name, method, _ in routes if method != "GET"}
    order = {name: place for place, name in enumerate(samples)}
    for name, method, rule in sorted(routes, key=lambda route: order.get(route[0], -1)):
        key, before = keys[ROLE_OF.get(name, "admin")], api.fetch("/v1/audit", limit=1)
        path = path_of(rule, things)
        response = api.request(method, path, headers=bearing(key), **samples.get(name, {}))
        if method == "GET":
            # One id stands for every kind of job, and the evaluation has no rows yet.
            assert response.status_code in (200, 404, 409), name
            continue
        assert response.is_success, (name, response.text)
        if name == "update_case":
            assert api.fetch(path + "/events")["items"][-1]["key"] == key["id"]
            continue
        after = api.fetch("/v1/audit", limit=1)
        assert (after == before) == (name in CHANGE_NOTHING), name
        assert after == before or after["items"][0]["key"] == key["id"], name


def test_no_route_ignores_a_query_parameter_or_a_condition(api, routes, things, samples):
    log = api.fetch("/v1/audit")
    for name, method, rule in routes:
        path, sample = path_of(rule, things), samples.get(name, {})
        if path.startswith("/v1/"):
            response = api.request(method, path, **sample | {"params": {"stray": 2}})
            faults = refused(response, 422, "invalid_request")["errors"]
            assert "/stray" in [fault["pointer"] for fault in faults], name
        for header in () if method == "GET" else ("If-Match", "If-None-Match"):
            response = api.request(method, path, headers={header: "*"}, **sample)
            assert response.status_code == 422, name
            assert header in response.text
    assert api.fetch("/v1/audit") == log


def test_every_post_that_is_repeated_with_its_idempotency_key_acts_once(
    api, routes, things, samples
):
    posts = {name: rule for name, method, rule in routes if method == "POST"}
    api.put(f"/v1/models/{MODEL}/aliases/live", json={"version": 2}).raise_for_status()
    api.put(f"/v1/cases/{things['case']}/actual", json={"class": "sick"}).raise_for_status()
    api.patch(f"/v1/cases/{things['case']}", **samples["update_case"]).raise_for_status()
    for name in sorted(posts.keys() - {"upload_dataset", "create_key", "get_next_question"}):
        send = partial(api.post, path_of(posts[name], things), **samples[name])
        first = send(headers={"Idempotency-Key": "once"}).raise_for_status()
        log = api.fetch("/v1/audit", limit=1)
        again = send(headers={"Idempotency-Key": "once"})
        assert (again.status_code, again.json()) == (first.status_code, first.json()), name
        assert api.fetch("/v1/audit", limit=1) == log, name
