"""A version's problem, fitted to a dataset that was made from cases."""

from asknext.formats.schema import Json
from asknext.formats.tables.table import MAX_OUTCOMES
from asknext.formats.to_core import names_of

# These describe the earlier population, and would misread the cases.
_NOT_CARRIED = {
    *("likelihood", "parents", "correlations", "table", "rows"),
    *("missing_outcome", "weight", "prior"),
}


def fit_to_cases(problem: Json, summaries: list[Json], target: str) -> Json:
    columns = {column["name"]: column for column in summaries}
    seen = columns.pop(target).get("outcomes", ())
    usable = {f["name"]: f for f in problem["features"] if _fits(f, columns.get(f["name"], {}))}
    while lacking := [
        n for n, f in usable.items() if not usable.keys() >= {*f.get("requires", ())}
    ]:
        del usable[lacking[0]]
    declared = names_of([*problem["classes"], *problem.get("extra_decisions", ())])
    fitted: Json = _carried(problem) | {"target": target}
    fitted["classes"] = [*map(_carried, problem["classes"])]
    fitted["classes"] += [{"name": name} for name in seen if name not in declared]
    fitted["features"] = [_feature(f, columns[name], usable) for name, f in usable.items()]
    if "min_recall" in problem:
        fitted["min_recall"] = {k: floor for k, floor in problem["min_recall"].items() if k in seen}
    return fitted


def _fits(feature: Json, column: Json) -> bool:
    """A build refuses a numeric feature with no numbers, and outcomes too many to list."""
    if feature["kind"] == "numeric":
        return "min" in column
    return "outcomes" in column and len({*feature["outcomes"], *column["outcomes"]}) <= MAX_OUTCOMES


def _feature(feature: Json, column: Json, usable: Json) -> Json:
    """Other versions may have allowed answers that this one does not."""
    fitted = _carried(feature)
    if "cost_after" in feature:
        fitted["cost_after"] = {k: cost for k, cost in feature["cost_after"].items() if k in usable}
    if feature["kind"] == "categorical":
        fitted["outcomes"] = list(dict.fromkeys([*feature["outcomes"], *column["outcomes"]]))
    for end, extreme in (("min", min), ("max", max)):
        if end in feature:
            fitted[end] = extreme(feature[end], column[end])
    return fitted


def _carried(part: Json) -> Json:
    return {name: value for name, value in part.items() if name not in _NOT_CARRIED}
