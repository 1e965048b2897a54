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
# Below this many rows, a column whose values all differ need not be an identifier.
FEW_ROWS = 20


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
def init(
    client: "Client",
    data: Path | None,
    dataset: str | None,
    read: dict[str, str],
    target: str | None,
    output: Path,
    force: bool,
) -> Result:
    """Write a problem file from the columns of DATA.

    Its prices and its loss are placeholders, for you to replace.
    """
    file = None if str(output) == "-" else output
    check_free(file, force)
    table = Table(data, dataset, read).required()
    with table.offered(client):
        described = table.uploaded or client.datasets.get(dataset or "")
    table.withdraw(client)
    classes = _target(described, target)
    columns = [column for column in described["columns"] if column is not classes]
    unfit = {c["name"]: why for c in columns if (why := _unfit(c, described["rows"]))}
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
    source = [str(data)] if data else ["--dataset", str(dataset)]
    source += [part for pair in read.items() for part in ("--read", "=".join(pair))]
    command = f"asknext build MODEL {shlex.join([str(file), *source])}"
    return Result(problem, partial(say, f"Wrote {file}. Put in your prices, then run: {command}"))


def _target(dataset: "Dataset", name: str | None) -> "Column":
    from asknext.formats.wording import unknown

    columns = {column["name"]: column for column in dataset["columns"]}
    column = columns.get(name) if name is not None else dataset["columns"][-1]
    if column is None:
        raise Failure("invalid_target", unknown("column", str(name), columns))
    if not 2 <= len(column.get("outcomes", ())) <= max(dataset["rows"] / 2, FEW_ROWS):
        detail = (
            f"The column {column['name']!r} cannot be the classes: it must have from 2 to 1,000 "
            "different values, which recur. Name another with --target."
        )
        raise Failure("invalid_target", detail)
    return column


def _unfit(column: "Column", rows: int) -> str | None:
    filled, distinct = rows - column["missing"], column.get("distinct")
    if distinct is not None and distinct < 2:
        return "it has only one value" if filled else "it is empty"
    if filled < FEW_ROWS:
        return None
    if column["kind"] == "numeric":
        counts_up = column["max"] - column["min"] + 1 == filled and distinct in (None, filled)
        return "it looks like a row number" if counts_up and _whole(column) else None
    if (distinct or 0) >= 0.95 * filled:
        return "it looks like an identifier"
    return None if "outcomes" in column else "it has too many different values"


def _whole(column: "Column") -> bool:
    return column["min"] % 1 == 0 and not any("." in each for each in column.get("outcomes", ()))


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
