"""Makes faulty build requests from sound ones."""

import json

import pytest

from asknext.errors import Refusal
from asknext.formats.builds import check_build

GONE = object()


def edited(document, edits):
    """A copy with the value at each pointer replaced, or removed if it is GONE."""
    document = json.loads(json.dumps(document))
    for pointer, value in edits.items():
        *steps, last = pointer.split("/")[1:]
        holder = document
        for step in steps:
            holder = holder[int(step) if isinstance(holder, list) else step]
        key = int(last) if isinstance(holder, list) else last
        if value is GONE:
            del holder[key]
        else:
            holder[key] = value
    return document


def check(request, columns=None):
    return check_build(request, {"d1": columns}.get)


def faults(request, columns=None):
    """The details of the request's refusal, by pointer."""
    with pytest.raises(Refusal) as refused:
        check(request, columns)
    found = {fault.pointer: fault.detail for fault in refused.value.faults}
    assert len(found) == len(refused.value.faults), refused.value.faults
    return found


def assert_one_fault(request, edits, pointer, words, columns=None):
    """`edits` and `pointer` are relative to the request's problem."""
    found = faults(request | {"problem": edited(request["problem"], edits)}, columns)
    assert list(found) == ["/problem" + pointer], found
    assert words in found["/problem" + pointer]
