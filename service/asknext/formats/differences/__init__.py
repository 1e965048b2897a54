"""The difference between two versions."""

from itertools import islice

from asknext.formats.differences.documents import changes
from asknext.formats.differences.policies import compare_policies
from asknext.formats.differences.shapes import MAX_CHANGES, DifferenceSchema
from asknext.formats.lineage import problem_sha256
from asknext.formats.schema import Json
from asknext.formats.versions import Model

__all__ = ["DifferenceSchema", "difference"]

_NOT_FIGURES = ("notes", "seconds")


def difference(before: Json, after: Json, served_before: Model, served_after: Model) -> Json:
    """Takes two stored versions with their origins, and the same two opened."""
    old, new = _parts(before), _parts(after)
    found = {part: list(islice(changes(old[part], new[part]), MAX_CHANGES + 1)) for part in old}
    return {
        "before": {"model": before["model"], "version": before["number"]},
        "after": {"model": after["model"], "version": after["number"]},
        **{part: listed[:MAX_CHANGES] for part, listed in found.items()},
        "truncated": any(len(listed) > MAX_CHANGES for listed in found.values()),
        "policy": compare_policies(served_before, served_after),
    }


def _parts(version: Json) -> Json:
    report = {name: value for name, value in version["report"].items() if name not in _NOT_FIGURES}
    report["confusion"] = report.pop("confusion")  # last, so that it cannot crowd out the rest
    problem = version["problem"]
    if "rows" in problem:  # which only an admin may read
        problem = problem | {"rows": {"sha256": problem_sha256({"rows": problem["rows"]})}}
    return {
        "problem": problem,
        "method": version["method"],
        "data": {"dataset": version["dataset_id"], "sha256": version["origin"]["data_sha256"]},
        "report": report,
    }
