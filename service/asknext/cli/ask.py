"""`asknext ask`: an interview in the terminal."""

import sys
from typing import TYPE_CHECKING, Any

import click

from asknext.cli import steps
from asknext.cli.remote import Failure, Result, number_or_alias, remote
from asknext.cli.terminal import say

if TYPE_CHECKING:
    from asknext.client import Answer, Ask, Client, Interview
    from asknext.client.shapes import ClassifyRequest

COMMANDS_HINT = "Commands: /skip, /back, /why, /quit."
HINT = "Type an answer, or /skip (can't measure), /back, /why or /quit."


@click.command()
@click.argument("model")
@click.argument("version", default="live", type=number_or_alias)
@click.option(
    "-a",
    "--answer",
    "answers",
    multiple=True,
    metavar="FEATURE=VALUE",
    help="What is known already.",
)
@click.option("--unavailable", multiple=True, metavar="FEATURE", help="What cannot be measured.")
@click.option("--budget", type=float, help="The most to spend on this case.")
@click.option("--follow-tree", is_flag=True, help="Keep to the stored tree, as for a protocol.")
@remote
def ask(
    client: "Client",
    model: str,
    version: int | str,
    answers: tuple[str, ...],
    unavailable: tuple[str, ...],
    budget: float | None,
    follow_tree: bool,
) -> Result:
    """Answer one question at a time, until MODEL decides.

    VERSION is a number or an alias; live by default. The service stores nothing of the case.
    """
    known: ClassifyRequest = {"version": version}
    if answers:
        found = client.versions.get(model, version)
        kinds = {feature["name"]: feature["kind"] for feature in found["problem"]["features"]}
        known = {"version": found["version"], "answers": _volunteered(answers, kinds)}
    if unavailable:
        known["unavailable"] = unavailable
    if budget is not None:
        known["budget"] = budget
    if follow_tree:
        known["follow"] = "tree"
    interview = client.interview(model, **known)
    _converse(interview)
    result = interview.result

    def say_decision() -> None:
        if not (_lingers(interview) and sys.stdout.isatty()):
            steps.say_decision(result, err=False)

    return Result(steps.as_json(result), say_decision)


def _lingers(interview: "Interview") -> bool:
    """At a terminal the decision is shown and waits, so that the last answer can be taken back."""
    return bool(interview.asked) and sys.stdin.isatty()


def _converse(interview: "Interview") -> None:
    """On stderr, which leaves stdout to the decision."""
    from asknext.client import UNAVAILABLE, Invalid

    say(f"{interview.step['model']} version {interview.step['version']}", err=True, bold=True)
    if interview.step["ask"]:
        say(HINT, err=True)
    shown = None
    while (question := interview.step["ask"]) or _lingers(interview):
        if interview.step is not shown:
            steps.say_step(interview)
            shown = interview.step
        line = _read_line(question)
        command = _command(line, question)
        try:
            if command == "back" and not interview.asked:
                say("This is the first question.", err=True)
            elif command == "back":
                interview.back()
            elif command == "why":
                steps.say_why(interview.explained())
            elif question is None and (command == "quit" or not line):
                return
            elif command == "quit":
                raise Failure("undecided", "Stopped before a decision.")
            elif question:
                interview.answer(UNAVAILABLE if command == "skip" else _parsed(line, question))
        except Invalid as error:
            say(error.errors[0].detail if len(error.errors) == 1 else error.detail, err=True)


def _read_line(question: "Ask | None") -> str:
    click.echo("> " if question else "Enter to finish, or /back or /why > ", err=True, nl=False)
    line = sys.stdin.buffer.readline().decode(sys.stdin.encoding, "replace")
    if not sys.stdin.isatty() or not line:
        say(line.strip(), err=True)
    if not line and question:
        raise Failure("undecided", f"The input ended with no answer for {question['feature']!r}.")
    return line.strip()


def _command(line: str, question: "Ask | None") -> str | None:
    """Commands start with a slash, since `back` or `-` may well be an outcome."""
    if len(line) < 2 or line[0] != "/" or (question and line in question.get("outcomes", ())):
        return None
    names = ("skip", "back", "why", "quit")
    return next((name for name in names if name.startswith(line[1:].lower())), None)


def _parsed(line: str, question: "Ask") -> "Answer":
    from asknext.client import Invalid

    if "outcomes" not in question:
        if (number := _number(line)) is None:
            raise Invalid(
                "invalid_answer", f"That is not a number such as 12 or 0.5. {COMMANDS_HINT}"
            )
        return number
    outcomes = question["outcomes"]
    if line in outcomes:
        return line
    matches = [name for label, name in steps.menu(outcomes) if label and label == line]
    matches = matches or [name for name in outcomes if name.strip().casefold() == line.casefold()]
    if len(matches) != 1:
        raise Invalid("invalid_answer", f"That is not one of the outcomes. {COMMANDS_HINT}")
    return matches[0]


def _number(text: str) -> float | None:
    from asknext.cli.yaml_values import scalar

    value = scalar(text)
    return value if type(value) in (int, float) else None


def _volunteered(answers: tuple[str, ...], kinds: dict[str, str]) -> dict[str, Any]:
    known: dict[str, Any] = {}
    for answer in answers:
        # A feature's own name may hold an equals sign.
        names = [name for name in kinds if answer.startswith(f"{name}=")]
        name = max(names, key=len, default=answer.partition("=")[0])
        text = answer[len(name) + 1 :]
        value = _number(text) if kinds.get(name) == "numeric" else text
        if name in known or not text or value is None:
            detail = f"Give {name!r} once, as FEATURE=VALUE. Write numbers like 12 or 0.5."
            raise click.BadParameter(detail, param_hint="--answer")
        known[name] = value
    return known


COMMANDS = (ask,)
