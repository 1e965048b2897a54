"""Random diagnostic and decision tables, and their least cost by listing every case."""

import itertools
import math
from collections import defaultdict
from functools import cache

OUTCOMES = ["red", "amber", "green"]
# A number has three bands. Each is tried at both of its ends.
BAND_VALUES = [(-1e9, math.nextafter(3, 0)), (3, 7.5), (math.nextafter(7.5, 9), 1e9)]
_BAND_CELLS = {
    (0,): ["<3", "< 3.0", "below 3"],
    (1,): ["3-7.5", ">= 3 and <= 7.5", "3 to 7.5", "[3, 7.5]"],
    (2,): [">7.5", "over 7.5"],
    (0, 1): ["<=7.5", "\u2264 7.5", "7.5 or less"],
    (1, 2): [">= 3", "at least 3"],
    (0, 2): ["<3 or >7.5", "< 3; > 7.5"],
}


def diagnostic_rows(rng, widths, classes, rows):
    """Each row is its class, the results that it allows for every feature, and a count."""

    def cell(width):
        return tuple(sorted(rng.sample(range(width), rng.choice([1, 1, 2, width]))))

    labels = [*range(classes), *(rng.randrange(classes) for _ in range(rows - classes))]
    rng.shuffle(labels)
    return [(f"c{label}", [cell(w) for w in widths], rng.randint(1, 9)) for label in labels]


def decision_rows(rng, widths, classes, rows):
    """Rules that do not overlap and cover every case."""
    boxes = [[tuple(range(width)) for width in widths]]
    for _ in range(20 * rows):
        box, feature = rng.choice(boxes), rng.randrange(len(widths))
        if len(box[feature]) > 1 and len(boxes) < rows:
            results = rng.sample(box[feature], len(box[feature]))
            boxes.append([*box[:feature], tuple(sorted(results[1:])), *box[feature + 1 :]])
            box[feature] = (results[0],)
    rng.shuffle(boxes)
    return [(f"c{at % classes}", box, rng.randint(1, 9)) for at, box in enumerate(boxes)]


def write(rng, results, width, numeric):
    if len(results) == width:
        return rng.choice(["", "", "-", "*", "any", " Any "])
    if numeric:
        return rng.choice(_BAND_CELLS[results])
    names = [rng.choice([str.lower, str.title, str.upper])(OUTCOMES[z]) for z in results]
    return rng.choice([", ", ",", "/", " or ", "; ", " | "]).join(names)


def cases(rows):
    """The probability of each class, for every combination that a row allows."""
    total, found = sum(count for *_, count in rows), defaultdict(lambda: defaultdict(float))
    for label, cells, count in rows:
        for case in itertools.product(*cells):
            found[case][label] += count / total / math.prod(map(len, cells))
    return found


def least_cost(rows, costs, loss, barred=()):
    """`loss[decision][class]`"""
    everything = cases(rows)

    @cache
    def value(known):
        here = [case for case in everything if all(case[f] == z for f, z in known)]
        masses = [item for case in here for item in everything[case].items()]
        best = min(sum(own[label] * mass for label, mass in masses) for own in loss.values())
        for f in set(range(len(costs))) - {f for f, _ in known} - set(barred):
            onward = sum(value(known | {(f, z)}) for z in {case[f] for case in here})
            best = min(best, costs[f] * sum(mass for _, mass in masses) + onward)
        return best

    return value(frozenset())


def overlapping(rows):
    """The places of rows that differ in class and share a case."""
    return {
        (i, j)
        for (i, one), (j, other) in itertools.combinations(enumerate(rows), 2)
        if one[0] != other[0]
        and set(itertools.product(*one[1])) & set(itertools.product(*other[1]))
    }
