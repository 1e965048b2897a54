"""Examples of cases for the OpenAPI document, on the `triage` model."""

from asknext.formats.schema import Json

_AT = "2026-03-02T09:15:04.120+00:00"
_BY = {"at": _AT, "key": "5f0c1d7e9b3a4c62a8e4d1f07b6c9a35"}

OPENING = {"model": "triage", "reference": "visit-1042"}
UPDATE = {"answers": {"fever": "yes"}}
CASE = {
    "id": "c41b7a0e52d94f3b8a6e0d9c7f215b84",
    "model": "triage",
    "version": 1,
    "reference": "visit-1042",
    "status": "ask",
    "ask": {
        "feature": "swab",
        "kind": "categorical",
        "cost": 15,
        "outcomes": ["negative", "positive"],
    },
    "decision": None,
    "reason": None,
    "provisional": "pneumonia",
    "probabilities": {"cold": 0.171, "flu": 0.592, "pneumonia": 0.237},
    "plan": "tree",
    "answers": {"fever": "yes"},
    "unavailable": [],
    "spent": 1,
    "budget": None,
    "actual": None,
    "revision": 4,
    "created_at": _AT,
    "updated_at": _AT,
}
_EVENTS: list[Json] = [
    {"type": "opened", "options": {}},
    {"type": "asked", "feature": "fever", "cost": 1},
    {"type": "answered", "feature": "fever", "value": "yes", "cost": 1, "volunteered": False},
    {"type": "asked", "feature": "swab", "cost": 15},
]
EVENTS = {"items": [{"number": n, **e, **_BY} for n, e in enumerate(_EVENTS, 1)], "next": None}
