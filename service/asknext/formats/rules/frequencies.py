"""How often each row of a table occurs, from its columns of priors and weights."""

import re
from collections import defaultdict

from asknext.errors import Fault
from asknext.formats.problem.checks import Faults
from asknext.formats.problem.limits import MAX_AMOUNT
from asknext.formats.rules.faults import in_cell, stop_at
from asknext.formats.rules.sheet import Sheet
from asknext.formats.schema import Json
from asknext.formats.wording import quoted

_PERCENTAGE = re.compile(r"(\d{1,3}(?:[.,]\d{1,20})?)\s?%")
_PERCENT_ROUNDING = 5


def weigh(sheet: Sheet, problem: Json, rows: list[Json]) -> None:
    """Give each row its share of all cases, if columns tell it. Classes are spelt alike."""
    if not ("prior" in problem or "weight" in problem):
        return
    weights = [1.0] * len(rows)
    if "weight" in problem:
        amounts, in_percent = _amounts(sheet, problem, "weight")
        complaint = "needs a weight. If the column holds one for each class, name it `prior`."
        stop_at(_fault(sheet, problem, "weight", at, complaint) for at in _gaps(amounts))
        weights = [amount or 0 for amount in amounts]
        if in_percent and "prior" not in problem:
            stop_at(_sum_faults(problem, "weight", sum(weights)))
    if "prior" in problem:
        priors, totals = _priors(sheet, problem, rows), defaultdict[str, float](float)
        for row, weight in zip(rows, weights, strict=True):
            totals[row["class"]] += weight
        weights = [
            priors[row["class"]] * weight / totals[row["class"]]
            for row, weight in zip(rows, weights, strict=True)
        ]
    total = sum(weights)
    for row, weight in zip(rows, weights, strict=True):
        row["weight"] = weight / total


def _priors(sheet: Sheet, problem: Json, rows: list[Json]) -> dict[str, float]:
    amounts, in_percent = _amounts(sheet, problem, "prior")
    priors: dict[str, float] = {}
    stop_at(
        _fault(
            sheet,
            problem,
            "prior",
            at,
            f"differs from the prior of {quoted(row['class'])} above it. "
            "If the column holds a figure for each row, name it `weight`.",
        )
        for at, (row, amount) in enumerate(zip(rows, amounts, strict=True))
        if amount is not None and priors.setdefault(row["class"], amount) != amount
    )
    stop_at(
        _fault(sheet, problem, "prior", at, f"leaves {quoted(row['class'])} without a prior.")
        for at, row in enumerate(rows)
        if row["class"] not in priors
    )
    if in_percent:
        stop_at(_sum_faults(problem, "prior", sum(priors.values())))
    return priors


def _amounts(sheet: Sheet, problem: Json, role: str) -> tuple[list[float | None], bool]:
    texts = sheet.values(problem[role])
    in_percent = any(map(_PERCENTAGE.fullmatch, texts))
    amounts = [_amount(text, in_percent) if text else None for text in texts]
    kind = "a percentage like the others," if in_percent else "a count or a share"
    stop_at(
        _fault(
            sheet,
            problem,
            role,
            at,
            f"must be {kind} above 0. For a case never yet seen, give a small figure.",
        )
        for at, amount in enumerate(amounts)
        if amount is not None and not 1 / MAX_AMOUNT <= amount <= MAX_AMOUNT
    )
    return amounts, in_percent


def _fault(sheet: Sheet, problem: Json, role: str, at: int, complaint: str) -> Fault:
    text = sheet.texts(problem[role])[at]
    return in_cell((role,), sheet.numbers[at], problem[role], text, complaint)


def _gaps(amounts: list[float | None]) -> list[int]:
    return [at for at, amount in enumerate(amounts) if amount is None]


def _amount(text: str, in_percent: bool) -> float:
    """Zero, which is refused, if it is no number."""
    if in_percent:
        found = _PERCENTAGE.fullmatch(text)
        return float(found[1].replace(",", ".")) if found else 0
    try:
        return float(text)
    except ValueError:
        return 0


def _sum_faults(problem: Json, role: str, total: float) -> Faults:
    if abs(total - 100) > _PERCENT_ROUNDING:
        counted = "row" if role == "weight" else "class"
        yield Fault(
            (role,),
            f"The percentages in {quoted(problem[role])} sum to {total:.6g}, counting each "
            f"{counted} once. Correct them, or drop the % signs to use them as proportions.",
        )
