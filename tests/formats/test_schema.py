import pytest
from marshmallow import Schema, ValidationError, fields

from asknext.errors import Refusal
from asknext.formats.schema import MAX_FAULTS, Flag, Items, Name, Number, Slug, Text, Whole, load


def faults(field, document):
    with pytest.raises(Refusal) as refused:
        load(Schema.from_dict({"x": field})(), document)
    return {fault.pointer: fault.detail for fault in refused.value.faults}


@pytest.mark.parametrize(
    ("field", "right", "wrong"),
    [
        (Number(), [0, -1.5], ["1", True, float("nan"), float("inf"), 10**400, None]),
        (Whole(), [0, -3], ["1", True, 1.5]),
        (Flag(), [True, False], [1, "true"]),
        (Text(), ["", "A & B <5\n"], [1, "a\0", "\ud800"]),
        (Name(), [" flu ", "é" * 500], ["", "é" * 501]),
        (Slug(), ["a", "heart_2-b", "a" * 63], ["", "Flu", "2a", "flu\n", "flu ", "a" * 64]),
        (Items(Whole(), least=1, most=2), [[1], [1, 2]], [[], ["a", "b", "c"], "ab", {"a": 1}]),
    ],
)
def test_fields_are_strict(field, right, wrong):
    for value in right:
        assert load(Schema.from_dict({"x": field})(), {"x": value}) == {"x": value}
    for value in wrong:
        assert list(faults(field, {"x": value})) == ["/x"]


def test_pointers_hold_the_callers_keys_and_no_others():
    inner = fields.Nested(Schema.from_dict({"value": Number()}))
    given = {"key": {"value": "1"}, "a/b": 5, "": {}, "value": {"_schema": 1}}
    found = faults(fields.Dict(Name(), inner), {"x": given})
    assert set(found) == {"/x/key/value", "/x/a~1b", "/x/", "/x/value/_schema"}


def test_unknown_fields_come_in_the_order_given():
    assert list(faults(Number(), dict.fromkeys("edcba"))) == ["/e", "/d", "/c", "/b", "/a"]


def test_a_list_is_not_read_past_the_faults_that_can_be_reported():
    read = []
    numbers = fields.Dict(values=Number(validate=read.append))
    faulty = dict.fromkeys(map(str, range(MAX_FAULTS)), "x") | {"good": 1}
    with pytest.raises(ValidationError):
        Items(numbers, most=10).deserialize([faulty] * 10)
    assert read == [1]
