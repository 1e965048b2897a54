"""The main job on the Cleveland heart data, which is not shipped.

TEST_PUBLIC_DATA names a folder with `learn/heart/{data.csv,problem.json}`, and with the peers'
held-out costs in `learn-baselines.json`.
"""

import csv
import json
import os
from pathlib import Path

import numpy as np
import pytest

pytestmark = [pytest.mark.public_data, pytest.mark.settings(database_url=None)]

SPLITS, LOSS_OF_1000 = 4, 4  # the second is a place in the peers' list of losses


def test_heart_is_walked_to_decisions_that_cost_less_than_those_of_a_tuned_cart(start):
    folder = Path(os.environ["TEST_PUBLIC_DATA"])
    problem = json.loads((folder / "learn/heart/problem.json").read_text())
    header, *lines = (folder / "learn/heart/data.csv").read_text().splitlines(keepends=True)
    cart = json.loads((folder / "learn-baselines.json").read_text())["heart"]["cart"]
    rows = list(csv.DictReader([header, *lines]))
    for feature in problem["features"]:
        if feature["kind"] == "categorical":
            feature["outcomes"] = sorted({row[feature["name"]] for row in rows})
        else:
            for row in rows:
                row[feature["name"]] = float(row[feature["name"]])

    def bill(asked):
        features = [feature for feature in problem["features"] if feature["name"] in asked]
        groups = {group for feature in features for group in feature.get("groups", ())}
        return sum(
            item["cost"]
            for item in features + [g for g in problem["groups"] if g["name"] in groups]
        )

    api, costs = start("serve").client(), []
    for seed in range(SPLITS):
        training, held_out = np.split(
            np.random.default_rng(seed).permutation(len(rows)), [2 * len(rows) // 3]
        )
        dataset = api.upload("".join([header, *(lines[row] for row in training)]).encode())
        api.build(f"heart{seed}", problem=problem, dataset=dataset, method={"folds": 0})
        for row in held_out:
            asked, decision = api.walk(f"heart{seed}", rows[row])
            costs.append(bill(asked) + 1000 * (decision != rows[row]["diagnosis"]))
    _, sizes = np.unique([row["diagnosis"] for row in rows], return_counts=True)
    standard = bill(rows[0]) + 1000 * (1 - sizes.max() / len(rows))
    theirs = [by_loss[LOSS_OF_1000] for by_loss in cart["by_split_and_k"][:SPLITS]]
    assert 100 * np.mean(costs) / standard < np.mean(theirs)
