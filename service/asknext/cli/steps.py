"""The steps of an interview, for people."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import chain, repeat
from math import exp
from string import ascii_lowercase
from typing import TYPE_CHECKING

from asknext.cli import terminal
from asknext.cli.remote import Json
from asknext.cli.terminal import amount, counted, percent

if TYPE_CHECKING:
    from asknext.client import Ask, Decision, Interview, Step

SHOWN_CLASSES, BAR = 5, 20
OVERWHELMING = 1000
REASONS = {
    "not_worth_measuring": "No further test is worth its price.",
    "nothing_left": "There is nothing left to measure.",
    "budget": "It would have asked for more, but for the budget.",
    "unavailable": "It would have asked for more, had every test been available.",
    "unseen_branch": "No training row had these answers.",
    "rejected": "The method could not settle on a class.",
}

say = partial(terminal.say, err=True)
say_table = partial(terminal.say_table, err=True)


def menu(outcomes: list[str]) -> list[tuple[str, str]]:
    """Each outcome with a label that picks it, and that could not be meant as another outcome."""
    labels: Sequence[str] = ()
    if not any(re.match(r"\W*\d", name) for name in outcomes):
        labels = [str(place) for place in range(1, len(outcomes) + 1)]
    elif not any(re.fullmatch(r"\W*[a-zA-Z]\W*", name) for name in outcomes):
        labels = ascii_lowercase
    return list(zip(chain(labels, repeat("")), outcomes, strict=False))


def say_step(interview: "Interview") -> None:
    step = interview.step
    if step["ask"] is None:
        say_decision(interview.result, err=True)
        return
    say()
    _say_probabilities(step["probabilities"], err=True)
    spent = amount(interview.spent)
    say(f"  Spent: {spent}. Least costly decision if you stopped now: {step['provisional']}.")
    for warning in step.get("warnings", ()):
        say(f"Warning: {warning['detail']}")
    say()
    _say_question(len(interview.asked) + 1, step["ask"])


def _say_question(number: int, ask: "Ask") -> None:
    name = f"{ask['feature']}, " if "question" in ask else ""
    title = ask.get("question", ask["feature"])
    say(f"Question {number}: {title}  ({name}costs {amount(ask['cost'])})", bold=True)
    for line in ask.get("description", "").splitlines():
        say(f"  {line}")
    extras = ask.get("outcome_costs", {})
    for label, outcome in menu(ask.get("outcomes", [])):
        extra = f"  (costs {amount(extras[outcome])} more)" if extras.get(outcome) else ""
        say(f"  {label + ')' if label else '*'} {outcome}{extra}")
    if "outcomes" not in ask:
        parts = [f"in {ask['unit']}"] if "unit" in ask else []
        parts += [f"at least {ask['min']:.15g}"] if "min" in ask else []
        parts += [f"at most {ask['max']:.15g}"] if "max" in ask else []
        say("  " + ", ".join(["A number", *parts]))


def say_decision(result: "Decision", *, err: bool) -> None:
    say()
    say(f"Decision: {result.decision}", bold=True, err=err)
    say(REASONS.get(result.reason, result.reason), err=err)
    _say_probabilities(result.probabilities, err=err)
    if result.probabilities.get(result.decision, 1) < max(result.probabilities.values()):
        say("A decision weighs the losses, so it need not be the likeliest class.", err=err)
    say(f"Spent: {amount(result.spent)}", err=err)
    rows = [
        ["", each["feature"], str(each.get("answer", "(not measured)")), amount(each["cost"])]
        for each in _asked(result)
    ]
    if rows:
        say_table(rows, "<<<>", err=err)
    if unused := result.step.get("unused"):
        say(f"The tree did not use: {', '.join(unused)}", err=err)
    for warning in result.warnings:
        say(f"Warning: {warning['detail']}", err=err)


def say_why(step: "Step") -> None:
    why = step["explanation"]
    costs = {f"ask {other['feature']}": other["expected_cost"] for other in why["alternatives"]}
    stop = f"decide {step['decision'] or step['provisional']} now"
    chosen = f"ask {step['ask']['feature']}" if step["ask"] else stop
    ranked = sorted((costs | {stop: why["stop_cost"]}).items(), key=lambda item: item[1])
    say("Expected cost from here on, in tests and losses:")
    say_table(
        (["", act, amount(cost), "<- chosen" * (act == chosen)] for act, cost in ranked), "<<><"
    )
    if why["evidence"]:
        say(f"How each answer changes the odds of {why['leading_class']}:")
        say_table((["", e["feature"], _odds(e["weight"])] for e in why["evidence"]), "<<<")
    if why["training_rows"] is not None:
        say(f"This step rests on {counted(why['training_rows'], 'training row')}.")


def _odds(weight: float) -> str:
    factor = round(exp(abs(weight)), 1)
    times = amount(factor) if factor < OVERWHELMING else f"over {OVERWHELMING:,}"
    return "neither way" if factor == 1 else f"{times}x {'for' if weight > 0 else 'against'}"


def as_json(result: "Decision") -> Json:
    return {
        **result.step,
        "asked": _asked(result),
        "spent": result.spent,
        "warnings": result.warnings,
    }


def _asked(result: "Decision") -> list[Json]:
    from asknext.client import UNAVAILABLE

    return [
        {name: value for name, value in each._asdict().items() if value is not UNAVAILABLE}
        for each in result.asked
    ]


def _say_probabilities(probabilities: dict[str, float], *, err: bool) -> None:
    ranked = sorted(probabilities.items(), key=lambda item: -item[1])
    rows = [["", name, percent(p), "#" * round(BAR * p)] for name, p in ranked[:SHOWN_CLASSES]]
    if rest := ranked[SHOWN_CLASSES:]:
        rows.append(["", counted(len(rest), "other"), percent(sum(p for _, p in rest)), ""])
    say_table(rows, "<<><", err=err)
