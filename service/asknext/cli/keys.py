"""`asknext keys`."""

from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

import click

from asknext.cli.remote import Failure, Result, remote
from asknext.cli.terminal import moment, say, say_table

if TYPE_CHECKING:
    from asknext.client import Client
    from asknext.client.shapes import Key, Role

DAY = 86_400


@click.group()
def keys() -> None:
    """Create, list and revoke API keys."""


@keys.command("list")
@remote
def list_keys(client: "Client") -> Result:
    """List the keys, without their secrets."""
    found = list(client.keys.list())
    rows = (
        [key["id"], key["name"], key["role"], ", ".join(key["models"] or ["(all)"]), _state(key)]
        for key in found
    )
    heading = ["Id", "Name", "Role", "Models", "State"]
    return Result(found, partial(say_table, [heading, *rows], "<<<<<"))


@keys.command()
@click.argument("name")
@click.option(
    "--role",
    type=click.Choice(["classify", "build", "admin"]),
    default="classify",
    show_default=True,
    help="What it may do.",
)
@click.option("--model", "models", multiple=True, help="Hold it to these models.  [default: all]")
@click.option("--days", type=click.IntRange(1), help="Let it expire.  [default: never]")
@remote
def create(
    client: "Client",
    name: str,
    role: "Role",
    models: tuple[str, ...],
    days: int | None,
) -> Result:
    """Make a key, and print its secret, which is shown only this once."""
    key = client.keys.create(name, role, models=models or None, expires_in=days and days * DAY)
    say(f"Made the {role} key {key['id']}. Its secret is not shown again:", err=True)
    return Result(key, partial(say, key["secret"]))


@keys.command()
@click.argument("key", metavar="ID")
@remote
def revoke(client: "Client", key: str) -> Result:
    """Revoke a key, by the id that `keys list` shows."""
    # Looked up first, so that a secret given by mistake does not travel in a URL.
    if not any(each["id"] == key for each in client.keys.list()):
        raise Failure("key_not_found", "No key has that id. `asknext keys list` shows the ids.")
    client.keys.revoke(key)
    return Result({"id": key, "revoked": True}, partial(say, f"Revoked the key {key}."))


def _state(key: "Key") -> str:
    if key["revoked_at"]:
        return f"revoked {moment(key['revoked_at'])}"
    if not key["expires_at"]:
        return "in force"
    past = datetime.fromisoformat(key["expires_at"]) <= datetime.now(UTC)
    return f"{'expired' if past else 'until'} {moment(key['expires_at'])}"


COMMANDS = (keys,)
