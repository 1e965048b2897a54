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
QUEUED_JOB = {key: value for key, value in QUEUED_BUILD.items() if key not in ("model", "version")}
UPLOAD_JOB = QUEUED_JOB | {"kind": "upload", "dataset": None}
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
PROFILE = {
    "rows": 2,
    "target": "diagnosis",
    "classes": {"cold": 1, "flu": 1},
    "columns": [
        {
            "name": "cough",
            "kind": "categorical",
            "missing": 0,
            "outcomes": ["no", "yes"],
            "counts": [1, 1],
            "by_class": {
                "cold": {"missing": 0, "counts": [1, 0]},
                "flu": {"missing": 0, "counts": [0, 1]},
            },
        }
    ],
    "next": None,
}
DELETED_DATASET = {"id": ID, "versions": [{"model": "flu", "version": 1}], "stopped_jobs": []}

EVALUATION_REQUEST = {"dataset": ID, "target": "diagnosis"}
QUEUED_EVALUATION = {
    **QUEUED_JOB,
    **EVALUATION_REQUEST,
    "model": "flu",
    "version": 1,
    "against": None,
    "weight": None,
    "result": None,
}
EVALUATION = QUEUED_EVALUATION | {
    "status": "succeeded",
    "progress": {"stage": "done", "fraction": 1.0, "best_cost": None, "lower_bound": None},
    "attempts": 1,
    "started_at": CREATED,
    "finished_at": CREATED,
    "result": {
        "rows": 200,
        "total": 11.0,
        "measurement": 1.0,
        "loss": 10.0,
        "interval": [6.8, 15.2],
        "measurement_interval": [1.0, 1.0],
        "loss_interval": [5.8, 14.2],
        "confusion": {"cold": {"cold": 95, "flu": 5}, "flu": {"cold": 15, "flu": 85}},
        "recall": {"cold": 0.95, "flu": 0.85},
        "asked": {"age": 0.0, "cough": 1.0},
        "tests_per_case": 1.0,
        "against": None,
        "difference": None,
        "notes": [],
    },
}
ROWS = 'row,actual,decision,asked,measurement,loss,total\r\n1,flu,flu,"[""cough""]",1,0,1\r\n'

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
