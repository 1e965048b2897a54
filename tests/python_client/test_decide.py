import json
from decimal import Decimal
from types import MappingProxyType

import numpy as np
import pytest

from asknext.client import UNAVAILABLE, Asked, Invalid
from tests.client import GLUCOSE, RASH, glucose_csv


def binary(name, cost, accuracy, outcomes=("no", "yes"), **more):
    no, yes = outcomes
    likelihood = {
        "well": {no: accuracy, yes: 1 - accuracy},
        "sick": {no: 1 - accuracy, yes: accuracy},
    }
    return {"name": name, "cost": cost, "likelihood": likelihood} | more


def problem(*features):
    return RASH | {"loss": {"default": 1000}, "features": list(features)}


# A second test is worth its price only after a first, and the scan never is.
CLINIC = problem(
    binary("rash", 1, 0.9, groups=["visit"], outcome_costs={"yes": 3}),
    binary("swab", 10, 0.99, groups=["visit"], requires=["rash"]),
    binary("scan", 400, 0.999),
) | {"groups": [{"name": "visit", "cost": 2}]}


def test_only_what_is_needed_is_measured_and_all_of_it_is_billed(client):
    client.build("m", CLINIC)
    calls = []
    result = client.decide("m", lambda ask: calls.append(ask["feature"]) or "yes")
    assert calls == ["rash", "swab"]
    assert result.asked == [Asked("rash", "yes", 1 + 2 + 3), Asked("swab", "yes", 10)]
    assert (result.decision, result.spent, result.version) == ("sick", 16, 1)

    stored = client.cases.open("m")
    for feature in calls:
        stored = client.cases.update(stored["id"], {feature: "yes"})
    assert (stored["decision"], stored["spent"]) == (result.decision, result.spent)

    known = client.decide("m", lambda _: "no", answers={"rash": "no"})
    assert (known.asked, known.decision) == ([Asked("swab", "no", 10)], "well")

    refused = client.decide("m", lambda ask: "no" if ask["feature"] == "rash" else UNAVAILABLE)
    assert refused.asked == [Asked("rash", "no", 3), Asked("swab", UNAVAILABLE, 0)]
    assert (refused.reason, refused.spent) == ("unavailable", 3)

    # The swab fits in what is left of 15 only if the rash brought no outcome cost.
    assert client.decide("m", lambda _: "no", budget=15).spent == 13
    short = client.decide("m", lambda _: "yes", budget=15)
    assert (short.spent, short.reason) == (6, "budget")


@pytest.mark.parametrize(
    ("outcomes", "answers"),
    [(("0", "1.0"), [1, np.int64(1), Decimal(1), "1.0"]), (("FALSE", "TRUE"), [True, np.True_])],
)
def test_an_outcome_cost_is_billed_however_the_answer_is_written(client, outcomes, answers):
    client.build("m", problem(binary("t", 1, 0.9, outcomes, outcome_costs={outcomes[1]: 4})))
    for answer in answers:
        assert client.decide("m", lambda _, answer=answer: answer).spent == 5
    assert client.decide("m", lambda _: outcomes[0]).spent == 1


def test_a_promotion_in_mid_case_does_not_change_its_version(client, wire):
    client.build("m", CLINIC)
    client.build("m", problem(binary("other", 1, 0.9)))

    def promote_and_answer(_):
        client.aliases.set("m", 2)
        return "yes"

    assert client.decide("m", promote_and_answer).version == 1
    assert json.loads(wire.requests[-1].content)["version"] == 1
    assert client.decide("m", lambda _: "yes").version == 2


def test_what_is_known_may_be_none_or_any_mapping_or_set(client):
    client.build("m", RASH)
    for known in ({"answers": None, "unavailable": None}, {"answers": MappingProxyType({})}):
        assert client.decide("m", lambda _: "yes", **known).decision == "sick"
        assert client.decide("m", lambda _: UNAVAILABLE, **known).reason == "unavailable"
    assert client.decide("m", pytest.fail, unavailable={"rash"}).asked == []


def test_a_bad_answer_is_refused_and_changes_nothing(client):
    client.build("m", GLUCOSE, dataset=client.datasets.upload(glucose_csv())["id"])
    interview = client.interview("m")
    first = interview.step
    with pytest.raises(TypeError, match="'glucose' is None"):
        interview.answer(None)
    with pytest.raises(Invalid, match="cannot be sent"):
        interview.answer(object())
    for wrong in (float("nan"), np.float32("inf"), "high"):
        with pytest.raises(Invalid) as refusal:
            interview.answer(wrong)
        assert refusal.value.errors[0].pointer == "/answers/glucose"
    assert (interview.step, interview.asked) == (first, [])

    assert interview.answer(np.float32(150))["decision"] == "sick"
    assert (interview.back(), interview.back(), interview.spent) == (first, first, 0)
    assert interview.answer(60)["decision"] == "well"
