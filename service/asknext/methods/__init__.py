"""The registry. A method listed here gets its request schema, its docs row and the shared tests."""

from typing import Any

from asknext.methods.auto import AUTO
from asknext.methods.exact import EXACT
from asknext.methods.lookahead import LOOKAHEAD
from asknext.methods.method import Method

METHODS: dict[str, Method[Any]] = {method.name: method for method in (AUTO, EXACT, LOOKAHEAD)}

__all__ = ["METHODS", "Method"]
