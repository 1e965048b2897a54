"""Examples for the spec. A test checks each against its schema."""

import hashlib

from asknext.jobs.example import example_request

ID = "5f0c1d7e9a2b4c68b3e1f4a7d2c90e55"
CREATED = "2026-03-01T09:30:00.000+00:00"

BUILD_REQUEST = example_request()
QUEUED_BUILD = {
    "id": ID,
    "model": "triage",
    "status": "queued",
    "version": None,
    "error": None,
    "progress": {"stage": "queued", "fraction": 0.0, "best_cost": None, "lower_bound": None},
    "attempts": 0,
    "created_at": CREATED,
    "started_at": None,
    "finished_at": None,
}
BUILD = QUEUED_BUILD | {
    "status": "running",
    "progress": {"stage": "search", "fraction": 0.4, "best_cost": 21.9, "lower_bound": 17.2},
    "attempts": 1,
    "started_at": CREATED,
}
UPLOAD_JOB = {
    **{name: value for name, value in QUEUED_BUILD.items() if name not in ("model", "version")},
    "kind": "upload",
    "dataset": None,
}
MODEL = {"name": "triage", "aliases": {"live": 1}, "last_version": 2, "created_at": CREATED}

CSV = "age,cough,diagnosis\n34,yes,flu\n61,no,cold\n"
DATASET = {
    "id": ID,
    "rows": 2,
    "sha256": hashlib.sha256(CSV.encode()).hexdigest(),
    "notes": [],
    "created_at": CREATED,
    "columns": [
        {"name": "age", "kind": "numeric", "missing": 0, "min": 34, "max": 61},
        {"name": "cough", "kind": "categorical", "missing": 0, "outcomes": ["no", "yes"]},
        {"name": "diagnosis", "kind": "categorical", "missing": 0, "outcomes": ["cold", "flu"]},
    ],
}

CLASSIFY_REQUEST = {"answers": {"fever": "yes"}}
CLASSIFY_REPLY = {
    "model": "triage",
    "version": 1,
    "status": "ask",
    "ask": {
        "feature": "swab",
        "cost": 15.0,
        "kind": "categorical",
        "outcomes": ["negative", "positive"],
        "question": "What does the flu swab show?",
    },
    "decision": None,
    "reason": None,
    "provisional": "pneumonia",
    "probabilities": {"cold": 0.171, "flu": 0.592, "pneumonia": 0.237},
    "plan": "tree",
}
