"""The commands that look at versions, move aliases, and carry versions between services."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from asknext.cli.remote import (
    INPUT,
    OUTPUT,
    Result,
    check_free,
    force_option,
    number_or_alias,
    remote,
    save,
)
from asknext.cli.report import aliases_of, say_report
from asknext.cli.terminal import amount, moment, say, say_json, say_table, say_text

if TYPE_CHECKING:
    from asknext.client import Client
    from asknext.client.shapes import Alias, Model, VersionSummary

TREE_FORMATS = ("key", "json", "dot", "svg", "mermaid", "table", "diagram")

version_argument = click.argument("version", default="live", type=number_or_alias)
alias_option = click.option("--alias", default="live", show_default=True, help="The alias to move.")
if_version_option = click.option(
    "--if-version", type=int, metavar="NUMBER", help="Refuse unless the alias points here now."
)


@click.command()
@click.argument("model", required=False)
@click.option("--search", metavar="WORDS", help="Only those with these words.")
@click.option("--tag", "tags", multiple=True, metavar="NAME[=VALUE]", help="Only those with it.")
@remote
def models(
    client: "Client", model: str | None, search: str | None, tags: tuple[str, ...]
) -> Result:
    """List the models, or the versions of MODEL."""
    if model is not None:
        versions = list(client.versions.list(model, search, tags))
        return Result(
            versions, lambda: _say_versions(versions, client.models.get(model)["aliases"])
        )
    found = list(client.models.list(search, tags))
    return Result(found, partial(_say_models, found))


def _say_models(found: list["Model"]) -> None:
    rows = (
        [
            each["name"],
            str(each["last_version"] or "-"),
            ", ".join(f"{alias}={number}" for alias, number in each["aliases"].items()),
            each["description"],
        ]
        for each in found
    )
    say_table([["Model", "Latest", "Aliases", "Description"], *rows], "<><<")


def _say_versions(found: list["VersionSummary"], aliases: dict[str, int]) -> None:
    rows = (
        [
            str(each["version"]),
            ", ".join(aliases_of(each["version"], aliases)),
            each["method"]["name"],
            amount(each["report"]["expected"]["total"]),
            each["report"]["expected"]["basis"].replace("_", "-"),
            moment(each["created_at"]),
            each["description"],
        ]
        for each in found
    )
    heading = ["Version", "Aliases", "Method", "Cost", "Basis", "Built", "Description"]
    say_table([heading, *rows], "><<><<<")


@click.command()
@click.argument("model")
@version_argument
@click.option(
    "--tree",
    type=click.Choice(TREE_FORMATS),
    is_flag=False,
    flag_value="key",
    help="Print the tree. Alone it means key, a numbered list of questions.",
)
@click.option("--depth", type=int, help="Levels of questions to show.")
@click.option("--node", type=int, help="The id of the node to start from.")
@click.option("-o", "--output", type=OUTPUT, help="Save the tree to this file.")
@force_option
@remote
def show(
    client: "Client",
    model: str,
    version: int | str,
    tree: str | None,
    output: Path | None,
    force: bool,
    **part: int | None,
) -> Result:
    """Print a version's report, or its tree.

    VERSION is a number or an alias; live by default.
    """
    if tree is None and (output or any(value is not None for value in part.values())):
        raise click.UsageError("--depth, --node and --output need --tree.")
    if tree is None:
        found = client.versions.get(model, version)
        return Result(found, lambda: say_report(found, client.models.get(model)["aliases"]))
    check_free(output, force)
    if click.get_current_context().params["as_json"] and not output:
        if tree not in ("key", "json"):
            raise click.UsageError(f"Give --json or --tree {tree}, but not both.")
        tree = "json"
    content = client.versions.tree(model, version, tree, **part)
    if output:
        save(output, content, force)
        return Result({"file": str(output)}, partial(say, f"Saved the tree as {output}."))
    if tree == "json":
        nodes = json.loads(content)
        return Result(nodes, partial(say_json, nodes))
    return Result(None, partial(say_text, content.decode()))


@click.command()
@click.argument("model")
@click.argument("version", type=number_or_alias)
@alias_option
@if_version_option
@remote
def promote(
    client: "Client",
    model: str,
    version: int | str,
    alias: str,
    if_version: int | None,
) -> Result:
    """Serve VERSION, a number or another alias, to callers."""
    number = version if isinstance(version, int) else client.versions.get(model, version)["version"]
    return _moved(client.aliases.set(model, number, alias, if_version=if_version))


@click.command()
@click.argument("model")
@alias_option
@if_version_option
@remote
def rollback(client: "Client", model: str, alias: str, if_version: int | None) -> Result:
    """Undo the last promotion. Repeat it to go further back."""
    return _moved(client.aliases.rollback(model, alias, if_version=if_version))


def _moved(alias: "Alias") -> Result:
    return Result(alias, partial(say, "{model}: {alias} is now version {version}.".format(**alias)))


@click.command()
@click.argument("model")
@version_argument
@click.option("-o", "--output", type=OUTPUT, help="The file.  [default: MODEL-VERSION.zip]")
@force_option
@remote
def export(
    client: "Client",
    model: str,
    version: int | str,
    output: Path | None,
    force: bool,
) -> Result:
    """Save a version as one file, for `asknext import`.

    The file holds data derived from any training rows, so keep it as private as they are.
    """
    number = client.versions.get(model, version)["version"]
    file = output or Path(f"{model}-{number}.zip")
    check_free(file, force)
    save(file, client.versions.export(model, number), force, private=True)
    saved = {"model": model, "version": number, "file": str(file)}
    return Result(saved, partial(say, f"Saved {model} version {number} as {file}."))


@click.command("import")
@click.argument("model")
@click.argument("file", type=INPUT)
@click.option("--alias", help="Point this alias, such as live, at the new version.")
@remote
def import_(client: "Client", model: str, file: Path, alias: str | None) -> Result:
    """Add an exported FILE to MODEL, as a new version."""
    version = client.versions.import_(model, file, alias=alias)
    return Result(
        version, partial(say, f"Imported {file} as {model} version {version['version']}.")
    )


@click.command()
@click.argument("model")
@click.argument("number", type=click.IntRange(1))
@remote
def delete(client: "Client", model: str, number: int) -> Result:
    """Delete one version of MODEL for good.

    It is refused while an alias or an open case holds that version.
    """
    client.versions.delete(model, number)
    deleted = {"model": model, "version": number, "deleted": True}
    return Result(deleted, partial(say, f"Deleted {model} version {number}."))


COMMANDS = (models, show, promote, rollback, export, import_, delete)
