"""`asknext build` and `asknext compare`."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from asknext.cli.data import Table, data_options
from asknext.cli.remote import INPUT, Command, Failure, Json, Result, pairs, progress_bar, remote
from asknext.cli.report import basis, say_report, scope_of_proof
from asknext.cli.terminal import amount, say, say_table

if TYPE_CHECKING:
    from asknext.client import Client, Job
    from asknext.client.shapes import Comparison, Version


def problem_options(command: Command) -> Command:
    for option in (
        click.option(
            "--tag",
            "tags",
            multiple=True,
            callback=pairs,
            metavar="NAME=VALUE",
            help="Kept with the version.",
        ),
        click.option("--description", help="Kept with the version."),
        click.option(
            "--time-limit", type=float, metavar="SECONDS", help="For a build.  [default: 60]"
        ),
        data_options,
        click.argument("problem", type=INPUT),
        click.argument("model"),
    ):
        command = option(command)
    return command


@click.command()
@problem_options
@click.option("-m", "--method", help="One of those that `asknext methods` lists.  [default: auto]")
@click.option(
    "--set",
    "settings",
    multiple=True,
    callback=pairs,
    metavar="NAME=VALUE",
    help="An option of the method, such as folds=0, or a list as [a,b].",
)
@click.option("--alias", help="Point this alias, such as live, at the new version.")
@click.option("--no-wait", is_flag=True, help="Print the build's id, and leave it running.")
@remote
def build(
    client: "Client",
    method: str | None,
    settings: dict[str, str],
    time_limit: float | None,
    no_wait: bool,
    **given: Any,
) -> Result:
    """Build a new version of MODEL, and print its report.

    PROBLEM is a JSON or YAML file. DATA is a table to learn from, unless the problem gives the
    probabilities. Ctrl-C cancels the build.
    """
    chosen = {name: _setting(name, value) for name, value in settings.items()}
    given["method"] = _overlaid(chosen, {"name": method, "time_limit": time_limit})
    built = _run(client, client.builds.start, "Building", wait=not no_wait, **given)
    if no_wait:
        return Result(built, partial(say, built["id"]))
    model = built["model"]
    version = client.versions.get(model, built["version"])
    return Result(version, lambda: _say_built(version, client.models.get(model)["aliases"]))


@click.command()
@problem_options
@click.option(
    "-m",
    "--method",
    "methods",
    multiple=True,
    help="Repeat it for each method.  [default: all that suit]",
)
@remote
def compare(client: "Client", methods: tuple[str, ...], **given: Any) -> Result:
    """Build a problem with several methods, side by side.

    Each makes a version of MODEL, and none gets an alias. For two versions that exist, use
    `diff`, or `evaluate --against`.
    """
    given["methods"] = [{"name": name} for name in methods] or None
    comparison = _run(client, client.comparisons.start, "Comparing", **given)
    return Result(comparison, partial(_say_comparison, comparison))


@click.command()
@click.argument("name", required=False)
@remote
def methods(client: "Client", name: str | None) -> Result:
    """List the methods of building, or the options of one."""
    found = [method for method in client.builds.methods() if name in (None, method["name"])]
    if not found:
        raise Failure("not_found", f"There is no method {name!r}. `asknext methods` lists them.")
    if name:
        return Result(found[0], partial(_say_method, found[0]))
    rows = ([each["name"], ", ".join(each["inputs"]), each["summary"]] for each in found)
    return Result(found, partial(say_table, rows, "<<<"))


def _run(
    client: "Client",
    start: Callable[..., "Job[Any]"],
    label: str,
    model: str,
    problem: Path,
    table: Table,
    wait: bool = True,
    **given: Any,
) -> Any:
    """Starts a job on the problem file and the table, and gives its last state."""
    from asknext.cli.problem_file import ProblemFile

    file = ProblemFile(problem)
    with file.placing_faults():
        with table.offered(client):
            job = start(
                model, file.problem, **_overlaid(file.options, given | {"dataset": table.id})
            )
        if not wait:
            return job.state
        with progress_bar(label) as progress:
            return job.wait(progress)


def _setting(name: str, text: str) -> Any:
    from asknext.cli.yaml_values import Misread, read, written

    try:
        return read(f"{written(name)}: {text}")[name]
    except Misread as error:
        raise click.BadParameter(error.detail, param_hint="--set") from None


def _overlaid(base: Json, over: Json) -> Json:
    """What the command line gives replaces what the file gives."""
    merged = dict(base)
    for name, value in over.items():
        if isinstance(value, dict) and isinstance(base.get(name), dict):
            merged[name] = base[name] | value
        elif value not in (None, {}):
            merged[name] = value
    return merged


def _say_built(version: "Version", aliases: dict[str, int]) -> None:
    say_report(version, aliases)
    if aliases.get("live") != version["version"]:
        say()
        say("It is not live. To serve it: asknext promote {model} {version}".format(**version))


def _say_method(method: Json) -> None:
    say(method["summary"])
    say()
    rows = ([o["name"], json.dumps(o["default"]), o["description"]] for o in method["options"])
    say_table([["Option", "Default", ""], *rows], "<<<")


def _say_comparison(comparison: "Comparison") -> None:
    built = sorted((r for r in comparison["results"] if r["version"]), key=lambda r: r["total"])
    heading = ["Method", "Version", "Total", "For tests", "In losses", "Tests", "Nodes", "Seconds"]
    rows = [
        [
            result["method"]["name"],
            str(result["version"]),
            *(amount(result[key]) for key in ("total", "measurement", "loss", "tests_per_case")),
            amount(result["nodes"]),
            f"{result['seconds']:.2f}",
            basis(result)
            + f", proven optimal{scope_of_proof(result['basis'])}" * bool(result["proven_optimal"]),
        ]
        for result in built
    ]
    if rows:
        say_table([[*heading, "Basis"], *rows], "<>>>>>>><")
    for result in comparison["results"]:
        if not result["version"]:
            why = result["error"]["detail"] if result["error"] else result["status"]
            say(f"{result['method']['name']} made no version: {why}")
    if comparison["best"]:
        say()
        say(f"To serve the cheapest: asknext promote {comparison['model']} {comparison['best']}")


COMMANDS = (build, compare, methods)
