"""The tables as they are now. A change here needs a migration; a test compares the two."""

import importlib
import pkgutil

from asknext.store.tables.base import metadata

# A foreign key names its table as text, so every table must be declared before any is used.
for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

__all__ = ["metadata"]
