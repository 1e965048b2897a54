"""What the commands that call a running service share: options, errors and exit codes."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import click

from asknext.cli.terminal import amount, plain, say, say_json

if TYPE_CHECKING:
    from asknext.client.jobs import OnProgress
    from asknext.client.shapes import JobState

FAILED, NO_SERVICE, NO_ACCESS, INTERRUPTED = 1, 3, 4, 130
RETRIES = 2
# The service's own advice on these names an HTTP request.
ADVICE = {
    "model_not_found": "`asknext models` lists them.",
    "alias_not_found": "`asknext models` lists its aliases, and `asknext promote` sets one.",
    "dataset_not_found": "Give the DATA file again.",
    "nothing_to_roll_back": "`asknext promote` points it at any version.",
    "invalid_import": "That is not a file from `asknext export`.",
    "forbidden": "Set ASKNEXT_KEY to one that is.",
}
HTTP_ADVICE = re.compile(r"(?:^|(?<=\. ))[^.]*(?:GET /v1/|with PUT|`curl )[^.]*\.$")

Json = dict[str, Any]
Command = Callable[..., Any]

INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)
force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")


class Result(NamedTuple):
    """What a command found: as JSON for scripts, and as a function that prints it for people."""

    json: object
    say: Callable[[], None]


class Failure(Exception):
    """Each of `errors` has a `detail`, and a `pointer` or a `file`, `line` and `column`."""

    def __init__(self, code: str, detail: str, errors: Iterable[Json] = ()) -> None:
        super().__init__(detail)
        self.code, self.detail, self.errors = code, detail, list(errors)


def remote(command: Callable[..., Result]) -> Command:
    """The command takes a Client, and then its own parameters."""

    @click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
    @click.option("--url", help="The service.  [default: ASKNEXT_URL, or http://127.0.0.1:8000]")
    @click.option(
        "--data-dir",
        type=click.Path(file_okay=False),
        help="Holds a local service's key, unless ASKNEXT_KEY is set.  [default: asknext-data]",
    )
    @wraps(command)
    def run(url: str | None, data_dir: str | None, as_json: bool, **parameters: Any) -> None:
        from asknext.client import AsknextError, Client, Denied, NotConfigured, Unreachable

        try:
            with Client(url, data_dir=data_dir, retries=RETRIES) as client:
                result = command(client, **parameters)
                if as_json:
                    say_json(result.json)
                else:
                    result.say()
        except AsknextError as error:
            status = {Unreachable: NO_SERVICE, Denied: NO_ACCESS, NotConfigured: NO_ACCESS}
            detail = HTTP_ADVICE.sub(ADVICE.get(error.code, r"\g<0>"), error.detail)
            failure = Failure(error.code, detail, (f._asdict() for f in error.errors))
            _fail(failure, status.get(type(error), FAILED), as_json)
        except Failure as failure:
            _fail(failure, FAILED, as_json)
        except BrokenPipeError:
            raise
        except OSError as error:
            detail = f"{error.filename}: {error.strerror}." if error.filename else str(error)
            _fail(Failure("file_error", detail), FAILED, as_json)
        except KeyboardInterrupt:
            _fail(Failure("interrupted", "Interrupted."), INTERRUPTED, as_json)

    return run


def _fail(failure: Failure, status: int, as_json: bool) -> NoReturn:
    for fault in failure.errors:
        if "line" in fault:
            say("{file}:{line}:{column}: {detail}".format(**fault), err=True)
        else:
            say(": ".join(filter(None, ["Error", fault["pointer"][1:], fault["detail"]])), err=True)
        if fault.get("text"):
            say(f"    {fault['text']}", err=True)
    if not failure.errors:
        say(failure.detail if status == INTERRUPTED else f"Error: {failure.detail}", err=True)
    if as_json:
        say_json({"error": vars(failure)})
    raise SystemExit(status)


def number_or_alias(text: str) -> int | str:
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 19 else text


def pairs(_: click.Context, __: click.Parameter, given: Iterable[str]) -> dict[str, str]:
    """The callback of a NAME=VALUE option that may be repeated."""
    found: dict[str, str] = {}
    for pair in given:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} must be written as NAME=VALUE.")
        if name in found:
            raise click.BadParameter(f"{name!r} is given twice.")
        found[name] = value
    return found


def check_free(file: Path | None, force: bool) -> None:
    """For before the work, so that it is not done in vain."""
    if file and file.exists() and not force:
        raise Failure("file_exists", f"{file} exists. Give another name, or --force to replace it.")
    if file and not file.parent.is_dir():
        raise Failure("file_error", f"There is no folder {file.parent}.")


def save(file: Path, content: bytes, force: bool, *, private: bool = False) -> None:
    check_free(file, force)
    file.touch(0o600 if private else 0o666, exist_ok=force)
    if private and file.is_file():
        file.chmod(0o600)
    file.write_bytes(content)


@contextmanager
def progress_bar(label: str) -> Iterator["OnProgress"]:
    """Drawn only on a terminal. After Ctrl-C it says what became of the job."""
    states: list[JobState] = []
    bar: Any = click.progressbar(
        length=100,
        label=label,
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
        width=24,
        show_eta=False,
        item_show_func=lambda _: _doing(states[0]) if states else None,
    )

    def show(state: "JobState") -> None:
        states[:] = [state]
        bar.update(int(100 * _fraction(state)) - bar.pos)
        bar.render_progress()

    try:
        with bar:
            yield show
            bar.update(100 - bar.pos)
    except KeyboardInterrupt:
        for state in states:
            verb = "was" if state["status"] == "cancelled" else "could not be cancelled, and is"
            say(f"Job {state['id']} {verb} {state['status']}.", err=True)
        raise


def _fraction(state: "JobState") -> float:
    progress = state["progress"]
    return float(
        progress["done"] / progress["total"] if "done" in progress else progress["fraction"]
    )


def _doing(state: "JobState") -> str:
    progress = state["progress"]
    if state["status"] != "running":
        return state["status"]
    if "done" in progress:
        return f"{progress['done']} of {progress['total']} methods"
    best = "" if progress["best_cost"] is None else f", best {amount(progress['best_cost'])}"
    return plain(progress["stage"] + best)
