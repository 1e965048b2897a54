"""`auto` on definitions too large to prove, beside information per price."""

import time
from argparse import Namespace

import numpy as np

from asknext.formats.classify import classify, read_request
from asknext.formats.schema import Json
from asknext.formats.versions import Model
from benchmarks.building import Version, build
from benchmarks.peers import entropy
from benchmarks.printing import Columns, Conditions, latencies
from benchmarks.random_definitions import OUTCOMES, Arrays, random_definition
from benchmarks.timing import ROUNDING

LOSS = 400
# The entropy tree gains from growing deeper, so the saving is given against two sizes.
RAREST = (1e-5, 1e-6)
SAMPLED_CASES = 10
HEADINGS = ("asknext cost", "95% interval".rjust(16), "lower bound", "nodes", "wall s")


def run(options: Namespace, conditions: Conditions) -> None:
    limit = options.time_limit
    print(f"A loss of {LOSS}, and a time limit of {limit:g} s. An exact cost has no interval.")
    print("The entropy tree stops at nodes rarer than the chance named.")
    peers = [heading for rarest in RAREST for heading in (f"entropy {rarest:g}", "cheaper")]
    columns = Columns("40 features, 8 classes", *HEADINGS, *peers, first_width=25)
    savings, walls = [], []
    for seed in range(options.seeds):
        definition = random_definition(40, 8, seed, LOSS)
        theirs = np.array([entropy.expected_cost(*definition, rarest) for rarest in RAREST])
        version = _build_in_time(definition, limit, conditions)
        savings.append(1 - version.report["expected"]["total"] / theirs)
        walls.append(version.seconds)
        cells = _cells(version)
        for cost, saving in zip(theirs, savings[-1], strict=True):
            cells += [f"{cost:.3f}", f"{saving:.2%}"]
        columns.row(f"seed {seed}", *cells)
        bounded = version.report["objective"]["lower_bound"] <= theirs.min() * (1 + ROUNDING)
        conditions.require(bounded, f"the lower bound of seed {seed} is above a real policy's cost")

    columns = Columns("200 features, 100 classes", *HEADINGS, first_width=25)
    definition = random_definition(200, 100, seed=0, loss=LOSS)
    version = _build_in_time(definition, limit, conditions)
    columns.row("seed 0", *_cells(version))
    steps = _classify_cases(version.open(), definition)

    print()
    for rarest, saved in zip(RAREST, np.transpose(savings), strict=True):
        print(f"Cheaper than entropy {rarest:g}: mean {saved.mean():.2%}, least {saved.min():.2%}")
    print(f"Longest build: {max(*walls, version.seconds):.2f} s, with a limit of {limit:g} s")
    print(f"Classify in process, along {SAMPLED_CASES} cases of 200 features:")
    for plan, seconds in steps.items():
        print(f"  {plan}: {latencies(seconds)}")


def _build_in_time(definition: Arrays, limit: float, conditions: Conditions) -> Version:
    version = build(definition.document(), {"time_limit": limit})
    kept = version.seconds <= limit + max(1, limit / 10)
    conditions.require(kept, f"a build with a limit of {limit:g} s took {version.seconds:.1f} s")
    return version


def _cells(version: Version) -> list[str]:
    report = version.report
    return [
        f"{report['expected']['total']:.3f}",
        " to ".join(f"{end:.2f}" for end in report["expected"].get("interval", ())) or "-",
        f"{report['objective']['lower_bound']:.3f}",
        str(report["size"]["nodes"]),
        f"{version.seconds:.2f}",
    ]


def _classify_cases(model: Model, definition: Arrays) -> dict[str, list[float]]:
    """The seconds of every step, by the reply's `plan`."""
    rng, steps = np.random.default_rng(0), {}
    for label in rng.choice(len(definition.priors), SAMPLED_CASES, p=definition.priors):
        answers: Json = {}
        while True:
            started = time.perf_counter()
            reply = classify(model, read_request({"answers": answers}))
            steps.setdefault(reply["plan"], []).append(time.perf_counter() - started)
            if not reply["ask"]:
                break
            name = reply["ask"]["feature"]
            chances = definition.likelihoods[model.feature_at[name], :, label]
            answers[name] = str(rng.choice(OUTCOMES, p=chances))
    return steps
