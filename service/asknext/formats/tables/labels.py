"""Which texts are gaps, and which are the same outcome."""

import re
import unicodedata
from collections.abc import Mapping

GAP_MARKS = ("?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", r"\N")
# Gaps only among numbers: beside "+", a "-" is a result.
NUMBER_GAP_MARKS = ("-", "--", ".", "\u2013", "\u2014", "na", "n.a.", "N.A.")

_NO_BREAK_SPACE = re.compile("[\xa0\u2007\u202f]")
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_WHOLE_WITH_ZEROS = re.compile(r"(-?[0-9]+)\.0+")


def as_typed(text: str) -> str:
    """Without what nobody can see or would type: no-break spaces, and accents that stand apart.

    A text in quotes is left alone, since a table of rules takes it letter for letter.
    """
    if text.isascii() or text.startswith('"'):
        return text
    return unicodedata.normalize("NFC", _NO_BREAK_SPACE.sub(" ", text))


def spelling_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing, a full stop or how accents are encoded."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().rstrip(".").split())


def label_order(label: str) -> tuple[bool, float, str]:
    is_number = _PLAIN_NUMBER.fullmatch(label)
    return not is_number, float(label) if is_number else 0, label


def plain_labels(counts: Mapping[str, int]) -> dict[str, str]:
    """Each text's label, undoing what differs only by the program that wrote the file."""
    if all(text.lower() in ("true", "false") for text in counts):
        return {text: text.lower() for text in counts}
    return {
        text: whole[1]
        if (whole := _WHOLE_WITH_ZEROS.fullmatch(text)) and whole[1] in counts
        else as_typed(text)
        for text in counts
    }


def usual_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """The rarer spellings of each outcome, with the commonest."""
    usual: dict[str, str] = {}
    return {
        text: commonest
        for text in sorted(counts, key=lambda text: (-counts[text], text))
        if (commonest := usual.setdefault(spelling_key(text), text)) != text
    }
