"""What a table's cells tell of a feature that leaves out its `kind` or `outcomes`."""

import re
from collections import Counter
from collections.abc import Iterable
from unicodedata import is_normalized

from asknext.errors import Fault
from asknext.formats.rules.faults import Cells, stop_at
from asknext.formats.schema import Json, refusal
from asknext.formats.tables.cells import (
    ANY,
    NEGATION,
    YES_AND_NO,
    alternatives,
    items,
    key,
    literal,
    truth,
)
from asknext.formats.tables.labels import label_order, spelling_key
from asknext.formats.tables.ranges import NotNumbers, Unclear, read_ranges
from asknext.formats.wording import quoted

_DECLARE = "Declare the feature's `outcomes`"
_DAMAGED = re.compile(r"#(N/A|[A-Z/0]{3,7}[!?])|\d{4}-\d\d-\d\d( [\d:]+)?|\d\d?-[A-Z][a-z]{2}")
_MINUS_SIGNS = {"-", "\u2013"}


def fill_feature(feature: Json, place: int, cells: Cells) -> Json:
    texts = [text for text in cells.counts if text and key(text) not in ANY]
    kind = feature.get("kind") or _declared_kind(feature) or _kind(texts, cells)
    if kind == "numeric":
        return feature | {"kind": kind}
    outcomes = list(feature.get("outcomes") or _outcomes(cells))
    if "missing_outcome" in feature and feature["missing_outcome"] not in outcomes:
        outcomes.append(feature["missing_outcome"])
    if "outcomes" not in feature and len(outcomes) < 2 and len(texts) < len(cells.counts):
        has = f"only {quoted(outcomes[0])}" if outcomes else "no outcome"
        detail = (
            f"Its column names {has}, and an empty cell means any. {_DECLARE}, name as "
            "`missing_outcome` what an empty cell stands for, or leave the feature out."
        )
        raise refusal([Fault(("features", place, "name"), detail)])
    return feature | {"kind": kind, "outcomes": outcomes}


def _declared_kind(feature: Json) -> str | None:
    if any(feature.get(field) for field in ("outcomes", "outcome_costs", "missing_outcome")):
        return "categorical"
    return "numeric" if "min" in feature or "max" in feature else None


def _kind(texts: list[str], cells: Cells) -> str:
    """Numeric if there is a range. Numbers alone are codes, such as 0 and 1."""
    spans, words, unclear = [], [], {}
    for text in texts:
        try:
            if not all(own.is_point for own in read_ranges(text).ranges):
                spans.append(text)
        except NotNumbers:
            words.append(text)
        except Unclear as error:
            unclear[text] = error
    if spans:
        complaint = (
            f"is not a number or a range, as {quoted(spans[0])} is. Correct it. If the ranges are "
            "only names, declare the feature's `outcomes`."
        )
        stop_at(cells.fault(text, _damage(text) or complaint) for text in words)
        if len(spans) > 1 and all(text.endswith("+") for text in spans):
            complaint = f"may be a grade or a range. {_DECLARE}, or its `kind` as numeric."
            raise refusal([cells.fault(spans[0], complaint)])
        return "numeric"
    stop_at(
        cells.fault(text, f"{error} {_DECLARE} if it lists some.")
        for text, error in unclear.items()
        if not words and (len(items(text)) < 2 or not all(i in cells.counts for i in items(text)))
    )
    return "categorical"


def _damage(text: str) -> str | None:
    if _DAMAGED.fullmatch(text):
        return "looks like a spreadsheet's error, or a range that it took for a date. Retype it."
    return None


def _outcomes(cells: Cells) -> list[str]:
    # Beside "+", a "-" is a result.
    signed = any("+" in alternatives(item) for text in cells.counts for item in items(text))
    wild = ANY - _MINUS_SIGNS if signed else ANY
    found = [(item, text) for text in cells.counts if key(text) not in wild for item in items(text)]
    alone = {key(item) for item, _ in found if len(alternatives(item)) == 1}
    counts = Counter[str]()
    for item, text in found:
        negated = NEGATION.fullmatch(item)
        for name in alternatives(negated[1] if negated and not item[0].isalpha() else item):
            counts[name] += cells.counts[text]
    outcomes = _completed(usual_names(counts, yes_and_no=True))
    stop_at(
        cells.fault(text, complaint)
        for item, text in found
        if (complaint := _doubt(item, alone, outcomes))
    )
    return sorted(outcomes, key=label_order)


def _doubt(item: str, alone: set[str], outcomes: list[str]) -> str | None:
    parts, negated = alternatives(item), NEGATION.fullmatch(item)
    if damage := _damage(item):
        return damage
    if item.startswith('"') and not all(map(literal, parts)):
        return "has a stray quotation mark. If it means as above, repeat the value."
    if key(item) in ANY - _MINUS_SIGNS:
        return f"lists {quoted(item)} among outcomes. {_DECLARE} if it is one."
    if len(parts) > 1 and not any(
        key(part) in alone or truth(part) is not None or part == "+" for part in parts
    ):
        return f"may be one outcome or several. {_DECLARE}, or separate them with commas."
    if negated and item[0].isalpha() and key(negated[1]) in alone and len(outcomes) > 2:
        return f"may be one outcome, or all but {quoted(negated[1])}. {_DECLARE}."
    if key(item) == "na" or (
        key(item) == "x" and len(outcomes) == 3 and {True, False} <= set(map(_sign, outcomes))
    ):
        return f"may be an outcome, or mean any. {_DECLARE} if it is one; if not, write *."
    return None


def _sign(name: str) -> bool | None:
    return {"1": True, "t": True, "0": False, "f": False}.get(key(name), truth(name))


def usual_names(counts: Counter[str], *, yes_and_no: bool = False) -> list[str]:
    """Every name in quotes, and the commonest spelling of each of the others, in their order."""
    exact = {text: name for text in counts if (name := literal(text)) is not None}
    merge_answers = yes_and_no and _are_answers(counts)

    def group(text: str) -> str | bool:
        answer = truth(text) if merge_answers else None
        # 1.1 and 1.10 may be two codes.
        spelling = spelling_key(text) if "." in key(text) else key(text)
        return spelling if answer is None else answer

    usual = {group(name): name for name in exact.values()}
    for text in sorted(
        counts, key=lambda t: (-counts[t], not is_normalized("NFKC", t), t.isupper())
    ):
        if text not in exact:
            usual.setdefault(group(text), " ".join(text.split()))
    return list(dict.fromkeys(exact[t] if t in exact else usual[group(t)] for t in counts))


def _are_answers(names: Iterable[str]) -> bool:
    truths = set(map(truth, names))
    return None not in truths or {True, False} <= truths


def _completed(outcomes: list[str]) -> list[str]:
    """A condition that the rules only ever need to be true can still be false."""
    if len(outcomes) != 1 or truth(only := outcomes[0]) is None:
        return outcomes
    other = (YES_AND_NO | {no: yes for yes, no in YES_AND_NO.items()})[key(only)]
    return [only, other.upper() if only.isupper() else other.title() if only.istitle() else other]
