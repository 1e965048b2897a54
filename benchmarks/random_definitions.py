"""Seeded definitions with independent yes/no features."""

from typing import NamedTuple

import numpy as np

from asknext.formats.schema import Json

OUTCOMES = ("no", "yes")


class Arrays(NamedTuple):
    priors: np.ndarray
    likelihoods: np.ndarray  # [feature, outcome, class]
    prices: np.ndarray
    loss: float  # of any error

    def document(self) -> Json:
        priors = {f"c{label}": prior for label, prior in enumerate(self.priors.tolist())}
        features = [
            {
                "name": f"f{place}",
                "kind": "categorical",
                "cost": float(self.prices[place]),
                "outcomes": list(OUTCOMES),
                "likelihood": {
                    name: dict(zip(OUTCOMES, shares, strict=True))
                    for name, shares in zip(priors, table.T.tolist(), strict=True)
                },
            }
            for place, table in enumerate(self.likelihoods)
        ]
        classes = [{"name": name, "prior": prior} for name, prior in priors.items()]
        return {"classes": classes, "loss": {"default": self.loss}, "features": features}


def random_definition(features: int, classes: int, seed: int, loss: float = 100) -> Arrays:
    rng = np.random.default_rng(seed)
    says_no = rng.beta(0.7, 0.7, (features, classes)).clip(0.03, 0.97)
    prices = (20 ** rng.random(features)).round(2)
    priors = rng.dirichlet([3] * classes)
    return Arrays(priors, np.stack([says_no, 1 - says_no], axis=1), prices, loss)
