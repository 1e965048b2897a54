"""Check, build and serve a table in this process."""

from io import BytesIO

import orjson
import pytest

from asknext.errors import Refusal
from asknext.formats.builds import check_build
from asknext.formats.tables import pack, summarise
from asknext.formats.tables.storage import Archive
from tests.building import version_of
from tests.formats.tables.samples import read


def problem_of(names, table="diagnostic", **fields):
    """Each feature is a name, or its fields."""
    features = [{"cost": 1} | ({"name": f} if isinstance(f, str) else f) for f in names]
    usual = {"table": table, "target": "fault", "loss": {"default": 1e6}, "features": features}
    return usual | fields


def checked(problem, file, upload=None, **method):
    table = read(file, **upload or {})
    document = {"problem": problem, "dataset": "d", "method": method}
    return check_build(
        document, lambda _: summarise(table), lambda _: Archive(BytesIO(pack(table)))
    )


def faults(problem, file, **options):
    with pytest.raises(Refusal) as caught:
        checked(problem, file, **options)
    return [fault.detail for fault in caught.value.faults]


def built(problem, file, **method):
    request = checked(problem, file, **method)
    return version_of(orjson.loads(orjson.dumps(request["problem"])), request["method"])
