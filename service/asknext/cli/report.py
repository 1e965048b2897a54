"""A version's report, for people."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from asknext.cli.remote import Json
from asknext.cli.terminal import amount, counted, percent, say, say_table

if TYPE_CHECKING:
    from asknext.client.shapes import VersionSummary

MOST_ROWS = 20
_BASES = {
    "exact": "exact",
    "simulated": "simulated",
    "cross_validated": "cross-validated",
    "training": "on the training rows, so too low for new cases",
}


def say_report(version: "VersionSummary", aliases: Mapping[str, int]) -> None:
    names = ", ".join(aliases_of(version["version"], aliases))
    say(f"{version['model']} version {version['version']}{names and f' ({names})'}", bold=True)
    if version["description"]:
        say(version["description"])
    if version["tags"]:
        say("Tags: " + ", ".join(f"{name}={value}" for name, value in version["tags"].items()))
    if "report" not in version:
        say("This key may not read the report.")
        return
    report = version["report"]
    source = f"dataset {version['dataset']}" if version["dataset"] else "a definition"
    seconds = f"{report['seconds']['total']:.2f}"
    say(f"Built by {version['method']['name']} from {source} in {seconds} s.")
    say()
    say_table(_costs(report), "<><")
    say()
    tests = amount(report["tests_per_case"])
    say(f"The tree has {counted(report['size']['nodes'], 'node')}. Tests per case: {tests}.")
    say(_proof(report["objective"], scope_of_proof(report["expected"]["basis"])))
    say_conduct([report], ["Asked"], ["Recall"])
    say_notes(report["notes"])


def aliases_of(number: int, aliases: Mapping[str, int]) -> list[str]:
    return [name for name, target in aliases.items() if target == number]


def basis(cost: Json) -> str:
    """How an expected cost was worked out, and how sure it is."""
    ends = cost.get("interval")
    return _BASES[cost["basis"]] + (f", 95% interval {interval(ends)}" if ends else "")


def scope_of_proof(basis: str) -> str:
    return " on the training rows" if basis in ("cross_validated", "training") else ""


def interval(ends: Sequence[float] | None) -> str:
    return f"{amount(ends[0])} to {amount(ends[1])}" if ends else "-"


def say_conduct(results: list[Json], asked: list[str], recall: list[str]) -> None:
    """How often each feature is asked and each class is caught, with a column for each result."""
    for field, heading, order in (
        ("asked", ["Feature", *asked], -1),
        ("recall", ["Class", *recall], 1),
    ):
        shares = [result[field] for result in results]
        names = list(dict.fromkeys(name for each in shares for name in each))
        if field == "asked" or len(names) > MOST_ROWS:
            names.sort(key=lambda name: order * sum(each.get(name) or 0 for each in shares))
        rows = [[name, *(percent(each.get(name)) for each in shares)] for name in names]
        say_listing(heading, rows, "<" + ">" * len(results))


def say_listing(heading: list[str], rows: list[list[str]], align: str) -> None:
    if rows:
        say()
        say_table([heading, *rows[:MOST_ROWS]], align)
    if len(rows) > MOST_ROWS:
        say(f"and {len(rows) - MOST_ROWS:,} more, which --json lists")


def say_notes(notes: list[str]) -> None:
    if notes:
        say()
    for note in notes:
        say(f"Note: {note}")


def _costs(report: Json) -> list[list[str]]:
    expected, baselines = report["expected"], report["baselines"]
    return [
        ["Expected cost of a case", amount(expected["total"]), basis(expected)],
        ["  for tests", amount(expected["measurement"]), ""],
        ["  in losses", amount(expected["loss"]), ""],
        ["Measuring nothing", amount(baselines["no_features"]), ""],
        ["Measuring everything", amount(baselines["all_features"]), ""],
    ]


def _proof(objective: Json, scope: str) -> str:
    if objective["proven_optimal"]:
        return f"It is proven optimal{scope}."
    if objective["lower_bound"] is None:
        return "It is not proven optimal."
    value, bound = amount(objective["value"]), amount(objective["lower_bound"])
    return f"It is not proven optimal: it costs {value}{scope}, and none costs less than {bound}."
