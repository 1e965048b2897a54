"""JSON from outside, parsed within stated limits."""

import gc
import json
from collections import Counter
from typing import Any

import orjson

from asknext.errors import Refusal, TooLarge
from asknext.formats.wording import quoted

# A value of a few bytes takes up to 200 once parsed, and a list or an object more.
MAX_VALUES, VALUES_A_CONTAINER = 2_100_000, 3
MAX_MEMBERS = 10_000
# orjson sets aside eight times a string's length, and ends the process if it cannot.
LONG_STRING = 2**22


class Unreadable(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("unreadable_json", detail)


def parse_json(data: bytes, most_values: int = MAX_VALUES) -> Any:
    if len(data) > most_values:
        _check_counts(data, most_values)
    if len(data) > 2 * LONG_STRING:
        # marshmallow's errors hold a refused document in a cycle, so large ones would pile up.
        gc.collect()
    try:
        document = json.loads(_text(data), object_pairs_hook=_object)
        # The writer refuses just what could not be stored or sent back.
        orjson.dumps(document)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Unreadable(f"The body is not JSON. {error.msg}: {place}.") from None
    except UnicodeDecodeError:
        raise Unreadable("The body is not Unicode text. Send JSON in UTF-8.") from None
    except (RecursionError, ValueError, orjson.JSONEncodeError):
        raise Unreadable(
            "The body nests more than 250 deep, or has a whole number beyond 64 bits, or has half "
            "a surrogate pair in a string. Remove that."
        ) from None
    except MemoryError:
        raise TooLarge(
            "The JSON needs more memory than the service has left. Send less, or give it more."
        ) from None
    return document


def _check_counts(data: bytes, most_values: int) -> None:
    containers, most_containers = sum(map(data.count, b"[{")), most_values // VALUES_A_CONTAINER
    if containers + data.count(b",") > most_values:
        raise TooLarge(f"The JSON has more than {most_values:,} values. Send a smaller problem.")
    if containers > most_containers:
        raise TooLarge(f"The JSON has more than {most_containers:,} lists and objects. Send fewer.")


def _text(data: bytes) -> str:
    text = data.decode(json.detect_encoding(data), "surrogatepass")
    if len(text) > 2 * LONG_STRING and _has_long_string(text):
        raise TooLarge(f"A string in the JSON has over {LONG_STRING:,} characters. Shorten it.")
    return text


def _has_long_string(text: str) -> bool:
    """Finds any of twice LONG_STRING, as a stretch without quotes that follows an opening one."""
    quotes, begins_escaped = 0, False
    for start in range(0, len(text) - LONG_STRING, LONG_STRING):
        stretch = text[start + begins_escaped : start + LONG_STRING].replace("\\\\", "")
        begins_escaped = stretch.endswith("\\")
        found = stretch.count('"') - stretch.count('\\"')
        if quotes % 2 and not found:
            return True
        quotes += found
    return False


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(pairs) > MAX_MEMBERS:
        raise TooLarge(f"An object in the JSON has more than {MAX_MEMBERS:,} keys. Send fewer.")
    members = dict(pairs)
    if len(members) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        printable = name.encode(errors="backslashreplace").decode()
        raise Unreadable(f"The key {quoted(printable)} is given twice in one object. Keep one.")
    return members
