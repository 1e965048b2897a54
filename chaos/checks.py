"""What must hold afterwards. Each check raises Broken, or says what it found."""

from chaos.callers import BUILT_MODEL, Caller
from chaos.cluster import Broken


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Broken(otherwise)


def check_builds(caller: Caller, accepted: list[str]) -> str:
    builds = {build["id"]: build for build in caller.listed("/builds", model=BUILT_MODEL)}
    require(sorted(builds) == sorted(accepted), "The builds are not those that were accepted.")
    for build in builds.values():
        require(build["status"] == "succeeded", f"A build did not succeed: {build}")

    versions = list(caller.listed(f"/models/{BUILT_MODEL}/versions"))
    numbers = sorted(version["version"] for version in versions)
    require(numbers == list(range(1, len(accepted) + 1)), f"The versions are {numbers}.")
    for version in versions:
        number, build = version["version"], accepted[int(version["description"])]
        is_its_own = (version["build"], builds[build]["version"]) == (build, number)
        require(is_its_own, f"Version {number} is not the one that its build names.")
        caller.call("POST", f"/models/{BUILT_MODEL}/classify", json={"version": number})

    redone = [build["attempts"] for build in builds.values() if build["attempts"] > 1]
    return (
        f"{len(builds)} builds each ended once, as versions 1 to {numbers[-1]}, which all answer. "
        f"{len(redone)} were interrupted; the most attempts were {max(redone, default=1)}."
    )


def check_cases(caller: Caller, acknowledged: dict[str, list[float]]) -> str:
    found = sorted(case["id"] for case in caller.listed("/cases"))
    require(found == sorted(acknowledged), "The cases are not those that were acknowledged.")
    for case, values in acknowledged.items():
        events = caller.listed(f"/cases/{case}/events")
        stored = [e["value"] for e in events if e["type"] in ("answered", "corrected")]
        require(stored == values, f"Case {case} has {stored}, but {values} were acknowledged.")
    updates = sum(map(len, acknowledged.values()))
    require(updates, "No case was updated.")
    return f"All {updates:,} acknowledged updates of {len(found)} cases are there, once, in order."
