import random

import pytest

from asknext.formats.cases.conversation import Conversation
from tests.building import build
from tests.cases import BLOOD


@pytest.fixture(scope="module")
def model():
    return build(BLOOD).model


class Talk:
    """A conversation that is stored and opened again between steps."""

    def __init__(self, model, **request):
        self.model = model
        self.case, self.events = Conversation.begin(model, request)

    @property
    def asks(self):
        ask = self.case.step["ask"]
        return ask and (ask["feature"], ask["cost"])

    def update(self, **request):
        self.case = Conversation.unpack(self.case.pack())
        self.events += self.case.update(self.model, request)
        return self.case.ledger.owed

    def answer(self, **answers):
        return self.update(answers=answers)


def test_the_quote_is_billed_with_its_group_once_and_the_outcome_on_top(model):
    talk = Talk(model)
    assert talk.asks == ("a", 3)
    assert talk.answer(a="yes") == 7
    assert talk.asks == ("b", 30)
    assert talk.answer(b="no") == 37


def test_a_volunteered_value_is_free_and_pays_its_group(model):
    talk = Talk(model, answers={"c": "yes"})
    assert (talk.case.ledger.owed, talk.asks) == (0, ("a", 1))
    assert talk.answer(c="no") == 0
    assert Talk(model).answer(c="yes", a="no") == 3
    assert Talk(model, unavailable=["a"]).answer(a="yes") == 0


def test_a_correction_changes_the_outcome_cost_alone(model):
    talk = Talk(model)
    assert [talk.answer(a=value) for value in ("yes", "no", "yes")] == [7, 3, 7]


def test_a_retraction_refunds_nothing_and_nothing_is_paid_again(model):
    talk = Talk(model)
    assert [talk.answer(a="yes"), talk.answer(a=None)] == [7, 7]
    assert talk.asks == ("a", 0)
    talk.update(unavailable=["a"])
    assert talk.asks == ("b", 30)
    assert [talk.answer(b="no"), talk.answer(a="yes")] == [37, 37]


def test_a_late_answer_is_billed_without_the_group_that_was_paid_meanwhile(model):
    talk = Talk(model)
    talk.update(unavailable=["a"])
    assert talk.asks == ("b", 32)
    assert [talk.answer(b="no"), talk.answer(a="no")] == [32, 33]


def test_own_costs_are_quoted_and_small_amounts_add_up_tidily(model):
    talk = Talk(model, answers={"c": "yes"}, costs={"a": 0.1, "b": 0.2})
    assert [talk.answer(b="no"), talk.answer(a="no")] == [0.2, 0.3]


def test_the_budget_is_the_total_less_what_was_spent(model):
    talk = Talk(model, budget=35)
    talk.answer(a="yes")
    assert (talk.asks, talk.case.step["reason"]) == (None, "budget")
    talk = Talk(model, budget=9)
    talk.answer(a="no"), talk.answer(a=None)
    assert talk.asks == ("a", 0)


def test_a_late_answer_that_the_budget_cannot_pay_for_is_billed_in_full_and_marked(model):
    talk = Talk(model, budget=33)
    talk.update(unavailable=["a"])
    assert [talk.answer(b="no"), talk.answer(a="yes")] == [32, 37]
    assert (talk.asks, talk.case.step["status"]) == (None, "decided")
    [late] = [event for event in talk.events if event.get("value") == "yes"]
    assert (late["cost"], late["over_budget"]) == (5, 4)


def test_whatever_the_caller_does_the_bill_is_bounded_and_the_events_add_up_to_it(model):
    generator = random.Random(0)
    for _ in range(40):
        budget = generator.choice([{}, {"budget": generator.uniform(0, 90)}])
        talk, asked = Talk(model, **budget), set()
        for _ in range(10):
            if talk.asks:
                asked.add(talk.asks[0])
                assert talk.asks[1] <= max(budget.get("budget", 87) - talk.case.ledger.owed, 0)
            name, value = generator.choice("abc"), generator.choice(["yes", "no", None])
            spent = talk.update(
                **generator.choice(
                    [{"answers": {name: value}}, {"unavailable": [name]}, {"available": [name]}]
                )
            )
            most = 2 * bool(asked) + sum({"a": 5, "b": 30, "c": 50}[name] for name in asked)
            assert 0 <= spent <= most
            billed = [e["cost"] for e in talk.events if e["type"] in ("answered", "corrected")]
            assert sum(billed) == pytest.approx(spent)
