"""`asknext evaluate`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from asknext.cli.data import Table, data_options
from asknext.cli.remote import (
    OUTPUT,
    Json,
    Result,
    check_free,
    force_option,
    number_or_alias,
    progress_bar,
    remote,
    save,
)
from asknext.cli.report import interval, say_conduct, say_notes
from asknext.cli.terminal import amount, counted, say, say_table

if TYPE_CHECKING:
    from asknext.client import Client
    from asknext.client.shapes import Evaluation

_FIGURES = {
    "Mean cost of a row": "total",
    "  for tests": "measurement",
    "  in losses": "loss",
    "Tests per case": "tests_per_case",
}


@click.command()
@click.argument("model")
@data_options
@click.option(
    "--version",
    default="live",
    show_default=True,
    type=number_or_alias,
    metavar="VERSION",
    help="A number or an alias.",
)
@click.option(
    "--against",
    type=number_or_alias,
    metavar="VERSION",
    help="A second version, billed on the same rows.",
)
@click.option("--against-model", metavar="MODEL", help="Its model, if that is another.")
@click.option("--target", metavar="COLUMN", help="The actual classes.  [default: the version's]")
@click.option("--weight", metavar="COLUMN", help="Row weights.  [default: the version's]")
@click.option("--time-limit", type=float, metavar="SECONDS", help="[default: 600]")
@click.option("--rows", type=OUTPUT, help="Save each row's decision and bill to this CSV file.")
@force_option
@remote
def evaluate(
    client: "Client",
    model: str,
    table: Table,
    rows: Path | None,
    force: bool,
    **options: Any,
) -> Result:
    """Bill every row of DATA as MODEL would serve it."""
    check_free(rows, force)
    table.require()
    if options["against_model"] and options["against"] is None:
        options["against"] = "live"
    with table.offered(client):
        job = client.evaluations.start(model, str(table.id), **options)
    with progress_bar("Evaluating") as progress:
        evaluation = job.wait(progress)
    if rows:
        save(rows, client.evaluations.rows(evaluation["id"]), force)
    return Result(evaluation, partial(_say_evaluation, evaluation))


def _say_evaluation(evaluation: "Evaluation") -> None:
    result, other = evaluation["result"], evaluation["against"]
    assert result is not None
    names, results = [f"{evaluation['model']} {evaluation['version']}"], [result]
    if other:
        names.append(f"{other['model']} {other['version']}")
        results.append(result["against"])
    say(f"{counted(result['rows'], 'row')} of dataset {evaluation['dataset']}", bold=True)
    say()
    lines = [[label, *(amount(each[key]) for each in results)] for label, key in _FIGURES.items()]
    lines.insert(1, ["  95% interval", *(interval(each["interval"]) for each in results)])
    say_table([["", *names], *lines], "<" + ">" * len(names))
    if other:
        say()
        say(_verdict(result["difference"], *names))
    labels = [f" by {name}" for name in names] if other else [""]
    say_conduct(results, [f"Asked{by}" for by in labels], [f"Recall{by}" for by in labels])
    say_notes(result["notes"])


def _verdict(difference: Json, first: str, second: str) -> str:
    ends = difference["interval"]
    gap = f"{first} less {second}: {amount(difference['total'])} (95% interval {interval(ends)})."
    if not ends or ends[0] <= 0 <= ends[1]:
        return f"{gap} These rows do not show which is cheaper."
    return f"{gap} {first if ends[1] < 0 else second} is cheaper."


COMMANDS = (evaluate,)
