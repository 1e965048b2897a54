"""Definitions with numbers: callers send raw values, and the report bills the thresholds served."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from asknext.errors import Refusal
from tests.building import build
from tests.methods.made_up import binary, definition
from tests.problems import EXPECTED, example


def normal(mean, sd=1):
    return {"distribution": "normal", "mean": mean, "sd": sd}


def uniform(low, high):
    return {"distribution": "uniform", "low": low, "high": high}


def lognormal(log_mean, log_sd):
    return {"distribution": "lognormal", "log_mean": log_mean, "log_sd": log_sd}


def number(name, cost, **likelihood):
    return {"name": name, "kind": "numeric", "cost": cost, "likelihood": likelihood}


def simulated(version, cases):
    """The mean and standard error of what classify costs on (class, values) pairs."""
    bills = []
    for label, values in cases:
        reply, asked = version.interview(values)
        loss = version.problem["loss"]["default"] * (reply["decision"] != label)
        bills.append(sum(question["cost"] for question in asked) + loss)
    return np.mean(bills), np.std(bills) / np.sqrt(len(bills))


def test_three_gaussians_come_near_the_continuous_optimum():
    version, expected = build(example("three-gaussians")), EXPECTED["three-gaussians"]
    assert expected["optimal"] - 1e-5 <= version.total <= 1.005 * expected["optimal"]
    assert version.report["baselines"]["all_features"] == pytest.approx(
        expected["all_features"], rel=1e-3
    )
    assert any("cut points" in note for note in version.report["notes"])


def test_the_report_is_the_cost_of_the_thresholds_served():
    version = build(
        definition([number("x", 1, a=lognormal(0, 0.5), b=uniform(1, 4))], 50),
        name="exact",
        intervals=3,
    )
    tree, laws = version.model.policy.tree, {"a": stats.lognorm(0.5), "b": stats.uniform(1, 3)}
    edges, loss = [-np.inf, *tree.thresholds(0), np.inf], 0
    for low, high in pairwise(edges):
        decision = version.classify(
            {"x": min(high, low + 1) if low > -np.inf else high}, follow="tree"
        )["decision"]
        loss += sum(
            25 * (law.cdf(high) - law.cdf(low)) for label, law in laws.items() if label != decision
        )
    assert version.total == pytest.approx(1 + loss)


def test_probabilities_come_from_the_raw_values():
    features = [
        number("x", 1, a=normal(2, 3), b=lognormal(1, 0.4)),
        binary("z", 1, {"a": 0.2, "b": 0.7}),
    ]
    reply = build(definition(features, 50)).classify({"x": 2.7, "z": "yes"})
    a, b = 0.2 * stats.norm(2, 3).pdf(2.7), 0.7 * stats.lognorm(0.4, scale=np.e).pdf(2.7)
    assert reply["probabilities"]["a"] == pytest.approx(a / (a + b))


def test_a_class_may_lie_in_a_correlation_alone():
    features = [number(name, 1, a=normal(5, 2), b=normal(5, 2)) for name in "xy"]
    links = [{"features": ["x", "y"], "by_class": {"a": 0.9, "b": -0.9}}]
    version, rng = (
        build(definition(features, 100) | {"correlations": links}),
        np.random.default_rng(0),
    )
    # Deciding by the sign of the product errs with the probability of the other two quadrants.
    assert version.total == pytest.approx(2 + 100 * np.arccos(0.9) / np.pi, rel=0.03)
    laws = {
        k: stats.multivariate_normal([5, 5], [[4, c], [c, 4]]) for k, c in (("a", 3.6), ("b", -3.6))
    }
    cases = [
        (k, dict(zip("xy", xy.tolist(), strict=True))) for k in laws for xy in laws[k].rvs(600, rng)
    ]
    mean, error = simulated(version, cases)
    assert version.total == pytest.approx(mean, abs=3 * error)
    a, b = (law.pdf([6, 5.5]) for law in laws.values())
    assert version.classify({"x": 6, "y": 5.5})["probabilities"]["a"] == pytest.approx(a / (a + b))


@pytest.mark.parametrize(
    ("x", "label"), [(0, "a"), (1, "a"), (2, "b"), (3, "b"), (5, "c"), (6, "c")]
)
def test_the_ends_of_a_uniform_range_belong_to_it(x, label):
    version = build(
        definition([number("x", 1, a=uniform(0, 1), b=uniform(2, 3), c=uniform(5, 6))], 50)
    )
    assert version.classify({"x": x}, follow="tree")["decision"] == label


def test_a_number_that_no_class_gives_is_a_contradiction():
    version = build(definition([number("x", 1, a=uniform(0, 1), b=lognormal(3, 1))], 50))
    with pytest.raises(Refusal, match="'x'") as refused:
        version.classify({"x": -1})
    assert refused.value.code == "contradictory_answers"


def test_far_out_in_a_tail_the_wider_class_is_decided():
    version = build(definition([number("x", 1, a=normal(0, 1), b=normal(10, 2))], 50))
    assert version.classify({"x": -20})["decision"] == "b"


@pytest.mark.parametrize("links", [[], [{"features": ["x", "y"], "by_class": {"a": 0, "b": 0}}]])
@pytest.mark.parametrize("far", [999_999_999, 1e30, 1e308])
def test_a_huge_number_keeps_its_side_and_drowns_no_other_evidence(far, links):
    features = [number("x", 1, a=normal(0), b=normal(2)), number("y", 1, a=normal(0), b=normal(0))]
    version = build(definition(features, 50) | {"correlations": links})
    assert [version.classify({"x": x})["decision"] for x in (-far, far)] == ["a", "b"]
    chances = version.classify({"x": 2, "y": far})["probabilities"]
    assert chances["a"] == pytest.approx(1 / (1 + np.exp(2)), rel=1e-6)


def test_cuts_follow_the_losses_and_useless_features_take_none():
    useful = number("x", 0.1, well=normal(0), sick=normal(3))
    dear = [number(f"d{j}", 10_000, well=normal(0), sick=normal(1)) for j in range(9)]
    losses = {
        "loss": {"default": 10, "entries": [{"actual": "sick", "decided": "well", "loss": 10_000}]}
    }
    cut = 1.5 - np.log(1000) / 3
    optimum = 0.1 + 5 * stats.norm.sf(cut) + 5000 * stats.norm.cdf(cut - 3)
    assert build(definition([useful, *dear], 0) | losses).total == pytest.approx(optimum, rel=1e-3)
    coarse = build(definition([useful], 0) | losses, name="exact", intervals=4)
    assert coarse.total < 1.3 * optimum
