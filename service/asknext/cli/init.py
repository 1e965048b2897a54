"""`asknext init`: a problem file from a table's columns."""

import json
import shlex
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from asknext.cli.data import Table, data_options
from asknext.cli.remote import OUTPUT, Failure, Json, Result, check_free, force_option, remote, save
from asknext.cli.terminal import amount, counted, plain, say, say_text

if TYPE_CHECKING:
    from asknext.client import Client
    from asknext.client.shapes import Column, Dataset

COST, LOSS = 1, 100
SHOWN_OUTCOMES = 6
# So many classes may have a row each, as in a diagnostic table.
FEW_CLASSES = 20
UNFIT = {
    "empty": "it is empty",
    "constant": "it has only one value",
    "dates": "it holds dates, and a new case will have another",
    "identifier": "it looks like an identifier",
    "free_text": "it has too many different values",
}


@click.command()
@data_options
@click.option("--target", metavar="COLUMN", help="The column of classes.  [default: the last]")
@click.option(
    "-o",
    "--output",
    type=OUTPUT,
    default="problem.yaml",
    show_default=True,
    help="YAML, or JSON if it ends in .json. - prints it.",
)
@force_option
@remote
def init(client: "Client", table: Table, target: str | None, output: Path, force: bool) -> Result:
    """Write a problem file from the columns of DATA.

    Its prices and its loss are placeholders, for you to replace.
    """
    file = None if str(output) == "-" else output
    check_free(file, force)
    table.require()
    with table.offered(client):
        described = table.uploaded or client.datasets.get(str(table.id))
    table.withdraw(client)
    classes = _target(described, target)
    columns = [column for column in described["columns"] if column is not classes]
    unfit = {c["name"]: UNFIT[c["unfit"]] for c in columns if "unfit" in c}
    features = [{"name": c["name"], "cost": COST} for c in columns if c["name"] not in unfit]
    problem: Json = {"target": classes["name"], "loss": {"default": LOSS}, "features": features}
    if output.suffix.lower() == ".json":
        text = json.dumps(problem, indent=2, ensure_ascii=False) + "\n"
    else:
        text = "".join(f"{line}\n" for line in _yaml_lines(classes, columns, unfit))
    if file:
        save(file, text.encode(), force)
    if target is None:
        say(
            f"Took the last column, {classes['name']!r}, as the classes. --target names another.",
            err=True,
        )
    for name, why in unfit.items():
        say(f"Left out {name!r}: {why}.", err=True)
    if file is None:
        return Result(problem, partial(say_text, text))
    source = [str(table.file)] if table.file else ["--dataset", str(table.id)]
    source += [part for pair in table.read.items() for part in ("--read", "=".join(pair))]
    command = f"asknext build MODEL {shlex.join([str(file), *source])}"
    return Result(problem, partial(say, f"Wrote {file}. Put in your prices, then run: {command}"))


def _target(dataset: "Dataset", name: str | None) -> "Column":
    from asknext.formats.wording import unknown

    columns = {column["name"]: column for column in dataset["columns"]}
    column = columns.get(name) if name is not None else dataset["columns"][-1]
    if column is None:
        raise Failure("invalid_target", unknown("column", str(name), columns))
    if not 2 <= len(column.get("outcomes", ())) <= max(dataset["rows"] / 2, FEW_CLASSES):
        detail = (
            f"The column {column['name']!r} cannot be the classes: it must have from 2 to 1,000 "
            "different values, which recur. Name another with --target."
        )
        raise Failure("invalid_target", detail)
    return column


def _yaml_lines(classes: "Column", columns: list["Column"], unfit: dict[str, str]) -> Iterator[str]:
    from asknext.cli.yaml_values import written

    first, second = map(written, classes["outcomes"][:2])
    yield f"# Every cost of {COST} and the loss of {LOSS} are placeholders. Use one unit for both."
    yield f"target: {written(classes['name'])}  # {_summary(classes)}"
    yield ""
    yield "loss:"
    yield f"  default: {LOSS}  # of deciding a wrong class"
    yield "  # entries:"
    yield f"  #   - {{actual: {second}, decided: {first}, loss: {5 * LOSS}}}"
    yield ""
    yield "# Keep only what can be measured on a new case."
    yield "features:"
    for column in columns:
        why = unfit.get(column["name"])
        off = "# " if why else ""
        yield f"  {off}- name: {written(column['name'])}  # {why or _summary(column)}"
        yield f"  {off}  cost: {COST}"


def _summary(column: "Column") -> str:
    outcomes = column.get("outcomes", [])
    if column["kind"] == "numeric" and not 0 < len(outcomes) <= SHOWN_OUTCOMES:
        values = f"numbers from {amount(column['min'])} to {amount(column['max'])}"
    else:
        values = ", ".join(outcomes[:SHOWN_OUTCOMES]) + (", ..." * (len(outcomes) > SHOWN_OUTCOMES))
    gaps = f"; {counted(column['missing'], 'gap')}" if column["missing"] else ""
    return "".join(each if each.isprintable() else "?" for each in plain(values + gaps))


COMMANDS = (init,)
