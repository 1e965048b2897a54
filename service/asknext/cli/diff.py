"""`asknext diff`."""

import json
from functools import partial
from typing import TYPE_CHECKING

import click

from asknext.cli.remote import Json, Result, number_or_alias, remote
from asknext.cli.report import say_listing
from asknext.cli.terminal import amount, percent, say

if TYPE_CHECKING:
    from asknext.client import Client

LONGEST_VALUE = 48


@click.command()
@click.argument("model")
@click.argument("before", type=number_or_alias)
@click.argument("after", type=number_or_alias)
@remote
def diff(client: "Client", model: str, before: int | str, after: int | str) -> Result:
    """Show how two versions of MODEL differ.

    BEFORE and AFTER are numbers or aliases. To bill both on the same rows, use
    `evaluate --against`.
    """
    found = client.versions.diff(model, after, before)
    return Result(found, partial(_say_difference, found))


def _say_difference(found: Json) -> None:
    titles = [f"Version {found[side]['version']}" for side in ("before", "after")]
    policy = found["policy"]
    say(_verdict(policy))
    if any(change["path"] == ["sha256"] for change in found["data"]):
        say("They were built from different data.")
    changes = [
        [" / ".join([part, *change["path"]]), _value(change["before"]), _value(change["after"])]
        for part in ("problem", "method")
        for change in found[part]
    ]
    say_listing(["Changed", *titles], changes, "<<<")
    costs = [
        [change["path"][1], amount(change["before"]), amount(change["after"])]
        for change in found["report"]
        if change["path"][0] == "expected" and "change" in change
    ]
    say_listing(["Expected cost", *titles], costs, "<>>")
    for kind in ("questions", "decisions"):
        partings = [
            [_step(each["before"]), _step(each["after"]), _when(each["when"])]
            for each in policy[kind]
        ]
        say_listing([*titles, f"Where the {kind} differ"], partings, "<<<")


def _verdict(policy: Json) -> str:
    if policy["same_decisions"] is False:
        share = policy["decided_differently"]
        return f"{f'About {percent(share)} of' if share else 'Some'} cases get another decision."
    if policy["same_questions"] is False:
        return (
            f"They ask different questions{', and decide alike' * bool(policy['same_decisions'])}."
        )
    if policy["same_questions"] and policy["same_decisions"]:
        return "They ask the same questions, and decide alike."
    return (
        "The trees could not be compared in full, and the parts that could be agree. "
        "To compare costs and decisions, use `asknext evaluate --against`."
    )


def _value(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return "-" if value is None else text[:LONGEST_VALUE] + "..." * (len(text) > LONGEST_VALUE)


def _step(step: Json) -> str:
    return " ".join(*step.items()) if step else "planned later"


def _when(conditions: list[Json]) -> str:
    return "; ".join(map(_condition, conditions)) or "at the start"


def _condition(condition: Json) -> str:
    words = {"above": "above", "at_most": "up to"}
    ends = [f"{words[end]} {condition[end]:.6g}" for end in words if condition.get(end) is not None]
    values = " or ".join(condition.get("outcomes", ())) or ", ".join(ends) or "any value"
    return f"{condition['feature']}: {values}"


COMMANDS = (diff,)
