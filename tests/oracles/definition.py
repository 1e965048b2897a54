"""Slow, plain answers for small categorical definitions. Shares no code with the service."""

import math
from functools import cache
from itertools import permutations

from tests.oracles.costs import TOLERANCE, cheapest, loss_table, may_ask, outcome_cost, price


class Definition:
    """The joint distribution written out in full, and recursions over it.

    The public methods take `answers` (feature to outcome) and give costs conditional on them,
    counting only what is still to be paid. Inside, a state is a frozenset of such pairs, and
    costs are multiplied by its probability, so that no recursion divides.
    """

    def __init__(self, problem):
        self.problem = problem
        self.features = {feature["name"]: feature for feature in problem["features"]}
        total = sum(item["prior"] for item in problem["classes"])
        self.priors = {item["name"]: item["prior"] / total for item in problem["classes"]}
        self.losses = loss_table(problem, list(self.priors))
        self._masses = cache(self._masses)
        self._least = cache(self._least)

    def probability(self, answers):
        return self._mass(_state(answers))

    def posterior(self, answers=None):
        state = _state(answers)
        return {label: mass / self._mass(state) for label, mass in self._masses(state).items()}

    def decision(self, answers=None):
        """The decision of least risk."""
        return cheapest(self._risks(_state(answers)))

    def risk(self, answers=None):
        """The expected loss of stopping now."""
        return self._stop(_state(answers)) / self.probability(answers)

    def optimum(self, answers=None, *, unavailable=(), budget=math.inf):
        """The least expected cost, where no outcome may take the spending past `budget`."""
        least = self._least(_state(answers), math.inf, frozenset(unavailable), budget)
        return least / self.probability(answers)

    def risks(self, answers=None):
        """The expected loss of each decision."""
        risks = self._risks(_state(answers))
        return {decided: risk / self.probability(answers) for decided, risk in risks.items()}

    def actions(self, answers=None):
        """The least expected cost after asking each feature, or deciding, keyed as `(name,)`."""

        def onward(child):
            return self._least(child, math.inf, frozenset(), math.inf)

        state, chance = _state(answers), self.probability(answers)
        asks = {name: self._ask(state, name, onward) / chance for name in self._open(state)}
        return asks | {(decided,): risk for decided, risk in self.risks(answers).items()}

    def lookahead(self, steps, answers=None, *, unavailable=()):
        """The true expected cost of planning `steps` ahead, and again after every answer."""
        unavailable = frozenset(unavailable)

        def plan(state):
            return self._least(state, steps - 1, unavailable, math.inf)

        def follow(state):
            asks = {name: self._ask(state, name, plan) for name in self._open(state, unavailable)}
            name = cheapest({None: self._stop(state)} | asks)
            return self._stop(state) if name is None else self._ask(state, name, follow)

        return follow(_state(answers)) / self.probability(answers)

    def optimum_with_floor(self, label, floor):
        """The least cost of a policy that decides `label` for that share of its cases."""

        def undominated(pairs):
            kept = []
            for cost, found in sorted(pairs):
                if not kept or found > kept[-1][1]:
                    kept.append((cost, found))
            return kept

        @cache
        def choices(state):
            """Pairs of a cost, and the probability of finding the class."""
            here = self._masses(state)[label]
            pairs = [(risk, here * (d == label)) for d, risk in self._risks(state).items()]
            for name in self._open(state):
                sums = [(0, 0)]
                for child, bill in self._bills(state, name).items():
                    paid = bill * self._mass(child)
                    sums = undominated(
                        (c + paid + more, f + also)
                        for c, f in sums
                        for more, also in choices(child)
                    )
                pairs += sums
            return undominated(pairs)

        needed = floor * self.priors[label] - TOLERANCE
        return min(cost for cost, found in choices(frozenset()) if found >= needed)

    def fixed_order(self):
        """The cost of the best single order of features, stopping optimally along it."""

        def follow(state, order):
            if not order or order[0] not in self._open(state):
                return self._stop(state)
            onward = self._ask(state, order[0], lambda child: follow(child, order[1:]))
            return min(self._stop(state), onward)

        return min(follow(frozenset(), order) for order in permutations(self.features))

    def all_features(self):
        """The cost of measuring everything, earliest declared first, and then deciding."""

        def follow(state):
            left = self._open(state)
            return self._ask(state, left[0], follow) if left else self._stop(state)

        return follow(frozenset())

    def _masses(self, state):
        """P(class, state) for each class."""
        values = dict(state)
        for name in self.features:
            if name not in values:
                parts = [self._masses(child) for child in self._bills(state, name)]
                return {label: sum(part[label] for part in parts) for label in self.priors}
        return {
            label: prior * math.prod(_likelihood(f, label, values) for f in self.features.values())
            for label, prior in self.priors.items()
        }

    def _mass(self, state):
        return sum(self._masses(state).values())

    def _risks(self, state):
        masses = self._masses(state)
        return {
            decided: sum(mass * losses[label] for label, mass in masses.items())
            for decided, losses in self.losses.items()
        }

    def _stop(self, state):
        return min(self._risks(state).values())

    def _open(self, state, unavailable=()):
        known = set(dict(state))
        return [n for n, f in self.features.items() if may_ask(f, known) and n not in unavailable]

    def _bills(self, state, name):
        """Each state that asking leads to, with what the asking then has cost."""
        feature = self.features[name]
        now = price(self.problem, feature, set(dict(state)))
        return {state | {(name, o)}: now + outcome_cost(feature, o) for o in feature["outcomes"]}

    def _ask(self, state, name, then):
        bills = self._bills(state, name)
        return sum(self._mass(child) * bill + then(child) for child, bill in bills.items())

    def _least(self, state, steps, unavailable, budget):
        best = self._stop(state)
        if steps == 0 or best == 0:
            return best
        for name in self._open(state, unavailable):
            bills = self._bills(state, name)
            if max(bills.values()) <= budget + TOLERANCE:
                onward = {
                    child: self._least(child, steps - 1, unavailable, budget - bill)
                    for child, bill in bills.items()
                }
                best = min(best, self._ask(state, name, onward.get))
        return best


def _state(answers):
    return frozenset((answers or {}).items())


def _likelihood(feature, label, values):
    table = feature["likelihood"][label]
    if feature.get("parents"):
        given = [values[parent] for parent in feature["parents"]]
        table = next(row["probabilities"] for row in table if row["given"] == given)
    return table.get(values[feature["name"]], 0) / sum(table.values())
