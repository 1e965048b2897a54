"""The shapes that a likelihood takes under one class, and their description in OpenAPI.

A large definition holds tens of thousands of these. They are checked by plain loops, since a
nested schema for each would take most of the time of a request.
"""

from typing import NamedTuple

from asknext.formats.problem.limits import MAX_MAGNITUDE
from asknext.formats.schema import Json


class Parameter(NamedTuple):
    description: str
    least: float = -MAX_MAGNITUDE


DISTRIBUTIONS = {
    "normal": {
        "mean": Parameter("The mean."),
        "sd": Parameter("The standard deviation.", least=1 / MAX_MAGNITUDE),
    },
    "lognormal": {
        "log_mean": Parameter("The mean of the natural logarithm."),
        "log_sd": Parameter("The standard deviation of that logarithm.", least=1 / MAX_MAGNITUDE),
    },
    "uniform": {
        "low": Parameter("The least value."),
        "high": Parameter("The greatest value, above `low`."),
    },
}


def _record(title: str, properties: Json) -> Json:
    return {
        "title": title,
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _probabilities() -> Json:
    return {
        "title": "Probabilities",
        "description": "By outcome, summing to within 0.01 of 1. An outcome left out has 0.",
        "type": "object",
        "additionalProperties": {"type": "number", "minimum": 0},
    }


def _rows() -> Json:
    given = {
        "description": "One outcome of each parent, in the order of `parents`.",
        "type": "array",
        "items": {"type": "string"},
    }
    return {
        "description": "With `parents`: a row for every combination of their outcomes.",
        "type": "array",
        "items": _record("LikelihoodRow", {"given": given, "probabilities": _probabilities()}),
    }


def _distribution(name: str) -> Json:
    parameters = {
        key: {"type": "number", "description": parameter.description}
        for key, parameter in DISTRIBUTIONS[name].items()
    }
    return _record(name.title(), {"distribution": {"type": "string", "enum": [name]}} | parameters)


LIKELIHOOD_SPEC: Json = {
    "description": "Definitions only: how the feature is distributed in each class.",
    "additionalProperties": {
        "oneOf": [_probabilities(), _rows(), *map(_distribution, DISTRIBUTIONS)]
    },
    "example": {"well": {"no": 0.9, "yes": 0.1}, "sick": {"no": 0.3, "yes": 0.7}},
}
