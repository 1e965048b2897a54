"""How large a problem may be. docs/problems.md states each of these."""

from asknext.formats.tables import table

MAX_CLASSES = 2_000
MAX_FEATURES = 2_000
MAX_OUTCOMES = table.MAX_OUTCOMES
MAX_GROUPS = 2_000
MAX_EXTRA_DECISIONS = 1_000
MAX_LOSS_ENTRIES = 250_000
MAX_PARENTS = 20
MAX_CORRELATED = 200
# Tables may leave their zeros out, so a small request can stand for very large arrays.
MAX_PROBABILITIES = 20_000_000
MAX_TEXT = 10_000
MAX_AMOUNT = 1e15
# The square of a distance in standard deviations must stay finite.
MAX_MAGNITUDE = 1e50
SUM_TOLERANCE = 0.01
