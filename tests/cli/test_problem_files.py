import json
from pathlib import Path

import pytest
import yaml
from marshmallow import fields

from asknext.cli import yaml_values
from asknext.cli.problem_file import ProblemFile
from asknext.cli.remote import Failure
from asknext.formats.builds import BuildRequestSchema
from asknext.formats.methods import MethodSchema
from asknext.formats.problem import ProblemSchema

PROBLEMS = sorted((Path(__file__).parents[1] / "problems").glob("*-*.json"))
TREACHEROUS = (
    "yes no on OFF y true False 010 0o7 0x1F 1e3 1.10 1_000 12:30 2024-01-02 .inf .nan +1 ="
)
AWKWARD = [
    *TREACHEROUS.split(),
    *("null", "~", "<<", "a: b", "a #b", " a ", "*a", "&a", "!a", "- a", "[a]", "a,b", '"', "\\"),
    *("a\nb", "\x1b[2J", "\x85", "\u2028", "\ufeff", "é 😀", "long " * 100, "..."),
]


def file(tmp_path, text, name="p.yaml", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return ProblemFile(tmp_path / name)


@pytest.mark.parametrize("name", TREACHEROUS.split())
def test_a_name_is_what_was_typed(name):
    text = f"""
        target: {name}
        tags: {{ward: {name} }}
        features:
          - name: {name}
            outcomes: [{name}, x]
            likelihood:
              {name}:
                - given: [{name} ]
                  probabilities:
                    {name}: 1
    """
    likelihood = {name: [{"given": [name], "probabilities": {name: 1}}]}
    feature = {"name": name, "outcomes": [name, "x"], "likelihood": likelihood}
    assert yaml_values.read(text) == {"target": name, "tags": {"ward": name}, "features": [feature]}


def test_a_number_is_decimal_or_else_stays_text():
    numbers = {"1e3": 1000, "1E-2": 0.01, ".5": 0.5, "+2": 2, "-0.10": -0.1, "7.": 7, "0": 0}
    others = ("010", "0x10", "12:30", "1_000", "1,5", ".inf", "1e999", "yes", "٣")
    for text, value in (numbers | {text: text for text in others}).items():
        assert yaml_values.read(f"cost: {text}") == {"cost": value}
    assert yaml_values.read("cost: '5'\nunit:\nname: !!str null") == {
        "cost": "5",
        "unit": None,
        "name": "null",
    }


def test_a_users_name_is_not_taken_for_a_field():
    text = "likelihood: {name: {unit: 0.5, tags: 0.5}}\ncost_after: {weight: 2}"
    assert yaml_values.read(text) == yaml.safe_load(text)


def scalar_fields(schema, path=()):
    for name, field in schema.load_fields.items():
        here = (*path, field.data_key or name)
        while isinstance(field, fields.List | fields.Mapping):
            listed = isinstance(field, fields.List)
            here, field = (
                (*here, 0 if listed else "name"),
                field.inner if listed else field.value_field,
            )
        if isinstance(field, fields.Nested):
            yield from scalar_fields(field.schema, here)
        elif isinstance(field, fields.String | fields.Number):
            yield here, isinstance(field, fields.String)


def test_every_field_of_a_build_is_read_as_its_schema_wants():
    found = [*scalar_fields(BuildRequestSchema()), *scalar_fields(ProblemSchema())]
    for method in MethodSchema.type_schemas.values():
        found += scalar_fields(method(), ("method",))
    assert len(found) > 100
    for path, is_text in found:
        text = "12"
        for step in reversed(path):
            text = f"[{text}]" if step == 0 else f"{{{step}: {text}}}"
        value = yaml_values.read(text)
        for step in path:
            value = value[step]
        assert value == ("12" if is_text else 12), path


@pytest.mark.parametrize("path", PROBLEMS, ids=lambda path: path.name)
def test_every_form_of_a_file_gives_the_same_problem(path, tmp_path):
    problem = json.loads(path.read_text())
    as_json, as_yaml = json.dumps(problem, indent="\t"), yaml.safe_dump(problem)
    for text, name in ((as_json, "p.JSON"), (as_json, "p.txt"), (as_json, "p.yml"), (as_yaml, "p")):
        for encoding in ("utf-8-sig", "utf-16"):
            assert file(tmp_path, text.replace("\n", "\r\n"), name, encoding).problem == problem


@pytest.mark.parametrize("name", AWKWARD)
def test_a_written_name_is_read_back_by_any_reader(name):
    text = f"name: {yaml_values.written(name)}  # remark\n"
    assert len(text.splitlines()) == 1
    assert yaml_values.read(text) == yaml.safe_load(text) == {"name": name}


def test_anchors_and_merges_are_followed():
    text = "a: &cheap {cost: 1, unit: kg}\nb: {<<: *cheap, cost: 2}\nc: [*cheap]\n---\n"
    assert yaml_values.read(text) == next(yaml.safe_load_all(text))


DOUBLING = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
DEEPENING = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000))


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("p.yaml", "loss: 1\nfeatures: []\nloss: 2", 3, "'loss' is given twice"),
        ("p.json", '{"a": {"cost": 1},\n"b": {"cost": 1,\n"cost": 2}}', 3, "'cost' is given twice"),
        ("p.json", '{"a": 1,\n"b" 2}', 2, "not JSON"),
        ("p.yaml", "a: 1\n\tb: 2", 2, "not tabs"),
        ("p.yaml", "a: 1\nname: é 😀 #2", 2, "use quotes"),
        ("p.yaml", "é: 1\nb: \x1b", 2, "control character"),
        ("p.yaml", "a: 1\n---\nb: 2", 3, "second document"),
        ("p.yaml", "a: !!python/name:os.getcwd x", 1, "Tags"),
        ("p.yaml", "a: &a [*a]", 1, "anchor"),
        ("p.yaml", "[a]: 1", 1, "must be text"),
        ("p.yaml", "a: {<<: 1}", 1, "merged"),
        ("p.yaml", "", 1, "asknext init"),
        ("p.csv", "a,b\n1,2\n", 1, "asknext init"),
        pytest.param("p.yaml", "a: " + "[" * 100_000, 1, "nest", id="deep YAML"),
        pytest.param("p.json", '{"a": ' + "[" * 1_000_000, 1, "nests", id="deep JSON"),
        pytest.param("p.yaml", DEEPENING, 50, "nests", id="deep aliases"),
        pytest.param("p.yaml", DOUBLING, 17, "expands", id="doubling aliases"),
        pytest.param(
            "p.yaml", f"a: &a {'x' * 10**5}\nb: [{'*a,' * 2000}]", 2, "expands", id="long"
        ),
    ],
)
def test_an_unreadable_file_is_refused_at_its_place(tmp_path, name, text, line, cause):
    with pytest.raises(Failure, match=cause) as failure:
        file(tmp_path, text, name)
    assert failure.value.errors[0]["line"] == line


def test_a_file_that_is_not_unicode_is_not_guessed_at(tmp_path):
    with pytest.raises(Failure, match=r"line 2\. Save the problem as UTF-8"):
        file(tmp_path, "a: 1\nunit: °C", encoding="cp1252")
