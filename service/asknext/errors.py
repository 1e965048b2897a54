"""The one exception for input that cannot be used."""

from collections.abc import Iterable
from typing import NamedTuple


class Fault(NamedTuple):
    """What is wrong with one place in a JSON document."""

    path: tuple[str | int, ...]
    detail: str

    @property
    def pointer(self) -> str:
        """The path as an RFC 6901 JSON pointer."""
        return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in self.path)


class Refusal(Exception):
    """Its `detail` is shown to the caller, so it names the cause and says what to do."""

    def __init__(self, code: str, detail: str, faults: Iterable[Fault] = ()) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.faults = list(faults)


class TooLarge(Refusal):
    """Input past a stated size limit."""

    def __init__(self, detail: str) -> None:
        super().__init__("too_large", detail)
