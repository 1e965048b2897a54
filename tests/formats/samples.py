"""A definition and a dataset problem that between them use the whole problem format."""


def normal(mean):
    return {"distribution": "normal", "mean": mean, "sd": 1}


def _rows(no):
    return [
        {"given": ["no"], "probabilities": {"low": no, "high": 1 - no}},
        {"given": ["yes"], "probabilities": {"high": 1}},
    ]


DEFINITION = {
    "description": "Invented figures.",
    "classes": [{"name": "well", "prior": 0.8}, {"name": "sick", "prior": 0.2}],
    "extra_decisions": [{"name": "refer", "loss": 30}],
    "loss": {"default": 100, "entries": [{"actual": "sick", "decided": "well", "loss": 900}]},
    "groups": [{"name": "blood", "cost": 2.1}],
    "features": [
        {
            "name": "rash",
            "kind": "categorical",
            "cost": 1,
            "outcomes": ["no", "yes"],
            "outcome_costs": {"yes": 4},
            "question": "Is there a rash?",
            "likelihood": {"well": {"no": 0.9, "yes": 0.1}, "sick": {"no": 0.3, "yes": 0.7}},
        },
        {
            "name": "fever",
            "kind": "categorical",
            "cost": 2,
            "outcomes": ["low", "high"],
            "parents": ["rash"],
            "requires": ["rash"],
            "likelihood": {"well": _rows(0.75), "sick": _rows(0.5)},
        },
        {
            "name": "crp",
            "kind": "numeric",
            "cost": 5,
            "groups": ["blood"],
            "cost_after": {"fever": 3},
            "unit": "mg/l",
            "min": 0,
            "max": 500,
            "code": {"system": "http://loinc.org", "code": "1988-5"},
            "likelihood": {"well": normal(4), "sick": normal(9)},
        },
        *(
            {
                "name": name,
                "kind": "numeric",
                "cost": 1,
                "likelihood": {"well": normal(0), "sick": normal(1)},
            }
            for name in ("pulse", "pressure")
        ),
        {
            "name": "days",
            "kind": "numeric",
            "cost": 0,
            "likelihood": {
                "well": {"distribution": "uniform", "low": 0, "high": 3},
                "sick": {"distribution": "lognormal", "log_mean": 1, "log_sd": 0.5},
            },
        },
    ],
    "correlations": [
        {"features": ["crp", "pulse"], "by_class": {"sick": 0.6}},
        {"features": ["pulse", "pressure"], "by_class": {"well": -0.3, "sick": 0.6}},
    ],
}

LEARNED = {
    "target": "state",
    "weight": "count",
    "loss": {"default": 100, "entries": [{"actual": "sick", "decided": "well", "loss": 900}]},
    "features": [
        {"name": "age", "cost": 1},
        {"name": "pain", "cost": 2, "missing_outcome": "not asked", "outcome_costs": {"dull": 1}},
        {"name": "stage", "kind": "categorical", "cost": 3},
    ],
}


def _text(name, outcomes, missing=0):
    column = {"name": name, "kind": "categorical", "missing": missing}
    column["first_text"] = {"row": 2, "value": outcomes[0] if outcomes else "n/a"}
    return column | ({"outcomes": outcomes} if outcomes else {})


def _numbers(name, least, most, **more):
    return {"name": name, "kind": "numeric", "missing": 0, "min": least, "max": most} | more


COLUMNS = [
    _text("state", ["sick", "well"]),
    _text("pain", ["dull", "sharp"], missing=3),
    _text("site", ["north"]),
    _text("note", None),
    _numbers("age", 18, 90),
    _numbers("stage", 1, 3, outcomes=["1", "2", "3"]),
    _numbers("count", 0, 4),
    _numbers("change", -1, 4),
    _numbers("zeros", 0, 0),
    _numbers("patchy", 1, 2, missing=7),
    {"name": "blank", "kind": "categorical", "missing": 2000, "outcomes": []},
]
