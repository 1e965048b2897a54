import json
from random import Random

import pytest
from apispec import APISpec
from apispec_oneofschema import MarshmallowPlugin
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from asknext.errors import Refusal
from asknext.formats.builds import BuildRequestSchema
from asknext.formats.schema import MAX_FAULTS
from tests.formats.editing import GONE, check, edited, faults
from tests.formats.samples import COLUMNS, DEFINITION, LEARNED

EXTRAS = {"alias": "next", "description": "A trial.", "tags": {"team": "triage"}}
REQUESTS = [
    {"problem": DEFINITION, "method": {"name": "lookahead", "steps": 1}} | EXTRAS,
    {"problem": LEARNED, "dataset": "d1", "method": {"name": "exact", "max_depth": 3}},
]
ODD_VALUES = [
    *(GONE, GONE, None, True, 0, -1, 0.5, 10**400, 1e308, float("inf"), float("nan")),
    *("", "\0", "\ud800", "numeric", "categorical", "rash", "sick", "blank", "note", "d1"),
    *([], [[]], [None], [{}], ["rash"], {}, {"": {}}, {"_schema": 1}, {"value": {"key": None}}),
]


def test_defaults_are_filled_in():
    request = check({"problem": DEFINITION})
    assert request.pop("method")["name"] == "auto"
    defaults = {"dataset": None, "alias": None, "description": "", "tags": {}}
    assert request == {"problem": DEFINITION} | defaults


def test_every_fault_is_listed_at_once():
    edits = {
        "/alias": "Next",
        "/tags/team": 1,
        "/method/steps": "two",
        "/problem/classes/0/colour": "red",
        "/problem/loss/entries/0/decided": "home",
        "/problem/features/0/cost": -1,
        "/problem/features/0/likelihood/well": {"no": 0.5},
        "/problem/features/2/cost_after/fever": "3",
        "/problem/features/2/groups/0": "urine",
    }
    assert set(faults(edited(REQUESTS[0], edits))) == set(edits)


@pytest.mark.parametrize("feature", [{"cost": -1}, {"groups": ["urine"]}])
def test_the_list_of_faults_is_capped(feature):
    features = [DEFINITION["features"][0] | {"name": f"f{n}"} | feature for n in range(500)]
    assert len(faults({"problem": DEFINITION | {"features": features}})) == MAX_FAULTS


@pytest.mark.parametrize("document", [None, [], "text", 1])
def test_a_request_must_be_an_object(document):
    assert faults(document) == {"": "Must be an object."}


def places(value, pointer=""):
    children = value.items() if isinstance(value, dict) else []
    for step, child in enumerate(value) if isinstance(value, list) else children:
        yield f"{pointer}/{step}", child
        yield from places(child, f"{pointer}/{step}")


def mutated(rng, request):
    for _ in range(rng.randint(1, 4)):
        everything = list(places(request)) or [("/problem", {})]
        pointer, target = rng.choice(everything)
        value = rng.choice(ODD_VALUES) if rng.random() < 0.6 else rng.choice(everything)[1]
        if isinstance(target, dict) and value is not GONE and rng.random() < 0.5:
            pointer += "/" + rng.choice([p for r in REQUESTS for p, _ in places(r)]).split("/")[-1]
        request = edited(request, {pointer: value})
    return request


def test_any_json_is_refused_or_comes_out_stable():
    rng, accepted = Random(0), 0
    for _ in range(1000):
        request = mutated(rng, rng.choice(REQUESTS))
        before = json.dumps(request)
        try:
            result = check(request, COLUMNS)
        except Refusal:
            pass
        else:
            accepted += 1
            json.dumps(result, allow_nan=False, ensure_ascii=False).encode()
            assert check(result, COLUMNS) == result
        assert json.dumps(request) == before
    assert 10 < accepted < 500


def test_openapi_describes_what_is_accepted():
    spec = APISpec("asknext", "1", "3.1.0", plugins=[MarshmallowPlugin()])
    spec.components.schema("BuildRequest", schema=BuildRequestSchema)
    validate(spec.to_dict())
    described = Draft202012Validator(spec.to_dict() | {"$ref": "#/components/schemas/BuildRequest"})
    for request in REQUESTS:
        described.validate(request)
    for pointer in ("/problem/features/2/likelihood/sick/sd", "/method/steps", "/alias"):
        assert not described.is_valid(edited(REQUESTS[0], {pointer: "Wide"}))


def test_the_example_in_openapi_is_accepted():
    example = BuildRequestSchema().fields["problem"].metadata["example"]
    assert check({"problem": example})["problem"]["features"][0]["outcomes"] == ["no", "yes"]
