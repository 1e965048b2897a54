"""What a caller should know before trusting a step."""

from dataclasses import replace

import numpy as np
from marshmallow import Schema, validate

from asknext.core.policy import Evidence, Step
from asknext.formats.schema import Json, Text, about
from asknext.formats.versions import Model
from asknext.formats.wording import quoted


def cautions(model: Model, evidence: Evidence, step: Step, answers: Json) -> list[Json]:
    found = _unusual_numbers(model, answers) if model.usual_ranges else []
    if model.floors and _is_restricted(evidence, step):
        found += _floors_out_of_reach(model, evidence) if step.node is None else _cut_short(model)
    return found


def _is_restricted(evidence: Evidence, step: Step) -> bool:
    """Whether the caller's terms have taken the case off the policy that met the floors."""
    if step.node is None:
        return evidence.overrides or bool(evidence.unavailable.any())
    return step.intent >= 0 > step.feature


def _unusual_numbers(model: Model, answers: Json) -> list[Json]:
    """The ends of the range are training values, so the reply does not give them."""
    found = []
    for name, number in answers.items():
        if number is not None and (usual := model.usual_ranges.get(name)):
            low, high = usual
            if not low <= number <= high:
                detail = (
                    f"{quoted(name)} is far {'below' if number < low else 'above'} every value in "
                    "the training rows. Check the number and its unit."
                )
                found.append({"code": "outside_training_range", "feature": name, "detail": detail})
    return found


def _cut_short(model: Model) -> list[Json]:
    names = [model.policy.problem.classes[label] for label in model.floors]
    detail = "The protocol was cut short, so the floor on {} does not hold for this decision."
    return [
        {"code": "floor_out_of_reach", "class": name, "detail": detail.format(quoted(name))}
        for name in names
    ]


def _floors_out_of_reach(model: Model, evidence: Evidence) -> list[Json]:
    """A floor speaks of all cases, so it is judged from the start, with what is known as bought."""
    problem = model.policy.steering.with_costs(evidence.costs)
    known = np.flatnonzero(evidence.known)
    if (budget := evidence.budget) < np.inf:
        bought = [f for f in problem.in_order(known.tolist()) if evidence.known[f]]
        extras = problem.surcharges(known, evidence.values[known])
        budget = float(f"{budget + problem.bills(bought).sum() + extras.sum():.12g}")
    start = replace(evidence, values=np.full(len(evidence.values), np.nan), budget=budget)
    recall = model.policy.planned_recall(start)
    usual = model.policy.planned_recall(Evidence(start.values, problem.no_features()))
    causes = {
        "the budget": budget < np.inf,
        "the unavailable features": evidence.unavailable.any(),
        "these costs": evidence.costs,
        "these priors": evidence.priors is not None,
    }
    cause = " and ".join(name for name, applies in causes.items() if applies)
    return [
        {
            "code": "floor_out_of_reach",
            "class": problem.classes[label],
            "detail": f"With {cause}, about {recall[label]:.1%} of the cases of "
            f"{quoted(problem.classes[label])} are found, under its floor of {100 * floor:g}%.",
        }
        for label, floor in model.floors.items()
        if recall[label] < min(floor, usual[label]) - 1e-9
        and (evidence.priors is None or evidence.priors[label] > 0)
    ]


CautionSchema = Schema.from_dict(
    {
        "code": Text(
            required=True,
            validate=validate.OneOf(["outside_training_range", "floor_out_of_reach"]),
        ),
        "detail": Text(required=True, metadata=about("For people.")),
        "feature": Text(metadata=about("The number that is unusual.")),
        "class": Text(metadata=about("The class whose floor is not met.")),
    },
    name="CautionSchema",
)
