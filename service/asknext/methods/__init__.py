"""The registry. A method listed here gets its request schema, its docs row and the shared tests."""

from typing import Any

from asknext.methods.all_features import ALL_FEATURES
from asknext.methods.auto import AUTO
from asknext.methods.elimination import ELIMINATION
from asknext.methods.exact import EXACT
from asknext.methods.fixed_order import FIXED_ORDER
from asknext.methods.lookahead import LOOKAHEAD
from asknext.methods.method import Method
from asknext.methods.nearest_neighbour import NEAREST_NEIGHBOUR
from asknext.methods.one_vs_rest import ONE_VS_REST
from asknext.methods.pairwise import PAIRWISE
from asknext.methods.partition import PARTITION
from asknext.methods.state_space import STATE_SPACE
from asknext.methods.thresholds import THRESHOLDS
from asknext.methods.top_down import TOP_DOWN

_ALL: tuple[Method[Any], ...] = (
    AUTO,
    EXACT,
    LOOKAHEAD,
    FIXED_ORDER,
    ALL_FEATURES,
    THRESHOLDS,
    TOP_DOWN,
    PARTITION,
    STATE_SPACE,
    NEAREST_NEIGHBOUR,
    PAIRWISE,
    ONE_VS_REST,
    ELIMINATION,
)
METHODS = {method.name: method for method in _ALL}

__all__ = ["METHODS", "Method"]
