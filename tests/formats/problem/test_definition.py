import pytest

from tests.formats.editing import GONE, assert_one_fault, check, edited, faults
from tests.formats.samples import DEFINITION, normal
from tests.oracles.generate import random_definition
from tests.problems import EXPECTED, example

RASH, FEVER, CRP, DAYS = (f"/features/{place}" for place in (0, 1, 2, 5))
ENTRY = DEFINITION["loss"]["entries"][0]
ROW = DEFINITION["features"][1]["likelihood"]["sick"][0]


def checked(problem):
    return check({"problem": problem})["problem"]


def test_complete_definitions_come_back_unchanged():
    for problem in [DEFINITION, *map(example, EXPECTED), *map(random_definition, range(50))]:
        assert checked(problem) == problem


def test_kind_and_outcomes_are_read_off_the_likelihood():
    keys = [f"{RASH}/kind", f"{RASH}/outcomes", f"{FEVER}/kind", f"{FEVER}/outcomes", f"{CRP}/kind"]
    bare = edited(DEFINITION, dict.fromkeys(keys, GONE) | {f"{RASH}/parents": []})
    assert checked(bare) == DEFINITION
    assert "kind" not in bare["features"][0]


@pytest.mark.parametrize("share", [0.33, 0.333, 0.336])
def test_rounded_probabilities_are_accepted_as_they_are(share):
    table = dict.fromkeys(["distribution", "mean", "sd"], share)
    feature = {"name": "f", "cost": 1, "likelihood": {"well": table, "sick": table}}
    problem = edited(DEFINITION, {"/features": [feature], "/correlations": GONE})
    assert checked(problem)["features"] == [
        feature | {"kind": "categorical", "outcomes": list(table)}
    ]


@pytest.mark.parametrize(
    ("pointer", "value", "words"),
    [
        ("/loss", GONE, "required"),
        ("/classes", GONE, "priors"),
        ("/classes", [], "2 to 2,000"),
        ("/classes/0", "well", "object"),
        ("/classes/0/name", 0, "string"),
        ("/classes/0/prior", GONE, "needs a prior"),
        ("/classes/1/name", "well", "already item 0"),
        ("/extra_decisions/0/name", "sick", "is a class"),
        ("/loss/default", -1, "from 0"),
        ("/loss/entries/0/actual", "refer", "Unknown class 'refer'"),
        ("/loss/entries/0/decided", "Refer", "Did you mean 'refer'?"),
        ("/groups", {}, "list"),
        ("/features", [{}] * 2001, "1 to 2,000"),
        ("/target", "state", "for datasets"),
        (RASH, None, "null"),
        (f"{RASH}/name", "", "1 to 500"),
        (f"{RASH}/kind", "ordinal", "categorical, numeric"),
        (f"{RASH}/cost", "1", "Feature 'rash': Must be a number"),
        (f"{RASH}/cost", 1e16, "1e+15"),
        (f"{RASH}/questoin", "?", "Did you mean 'question'?"),
        (f"{RASH}/min", 0, "for numeric"),
        (f"{RASH}/missing_outcome", "no", "for datasets"),
        (f"{RASH}/outcomes/1", "no", "already item 0"),
        (f"{RASH}/outcome_costs/maybe", 1, "Allowed: 'no', 'yes'"),
        (f"{RASH}/outcome_costs/yes", None, "null"),
        (f"{RASH}/requires", ["fever"], "cycle among 'rash', 'fever'"),
        (f"{RASH}/likelihood", GONE, "under each class"),
        (f"{RASH}/likelihood/sick", {"no": 30, "yes": 70}, "Class 'sick': The probabilities sum"),
        (f"{RASH}/likelihood/sick", {"no": 0.3, "yes": 0.68}, "sum to 0.98"),
        (f"{RASH}/likelihood/sick", [ROW], "`parents`"),
        (f"{RASH}/likelihood/sick/no", -0.5, "from 0 to 1"),
        (f"{RASH}/likelihood/sick/no", True, "from 0 to 1"),
        (f"{RASH}/likelihood/sick/No", 0, "Did you mean 'no'?"),
        (f"{FEVER}/requires/0", "fever", "its own"),
        (f"{FEVER}/requires/0", "rahs", "Did you mean 'rash'?"),
        (f"{FEVER}/parents/0", "fever", "its own"),
        (f"{FEVER}/parents/0", "crp", "must be categorical"),
        (f"{FEVER}/parents/0", "cough", "Unknown feature"),
        (f"{FEVER}/likelihood/sick", {"low": 1}, "list of rows"),
        (f"{FEVER}/likelihood/sick", [ROW], "No row is given 'yes'"),
        (f"{FEVER}/likelihood/sick/1/given", ["no"], "Row 0 is already"),
        (f"{FEVER}/likelihood/sick/1/given", [], "each of `parents`"),
        (f"{FEVER}/likelihood/sick/1/given/0", "maybe", "Unknown outcome"),
        (f"{FEVER}/likelihood/sick/1/probabilities", GONE, "required"),
        (f"{CRP}/groups/0", "blod", "Did you mean 'blood'?"),
        (f"{CRP}/cost_after/crp", 1, "after itself"),
        (f"{CRP}/cost_after/cough", 1, "Unknown feature"),
        (f"{CRP}/outcomes", ["high"], "for categorical"),
        (f"{CRP}/max", -1, "below `min`"),
        (f"{CRP}/likelihood/sick", {"high": 1}, "`distribution` is one of"),
        (f"{CRP}/likelihood/sick/distribution", "Normal", "Did you mean 'normal'?"),
        (f"{CRP}/likelihood/sick/sd", 0, "positive"),
        (f"{CRP}/likelihood/sick/mean", float("nan"), "number"),
        (f"{CRP}/likelihood/sick/mean", GONE, "required"),
        (f"{CRP}/likelihood/sick/variance", 1, "Unknown field"),
        (f"{DAYS}/likelihood/well/high", 0, "above `low`"),
        ("/correlations/0/features/0", "days", "must be normal"),
        ("/correlations/0/features/0", "rash", "must be normal"),
        ("/correlations/0/by_class/sick", 1, "less than 1"),
        ("/correlations/0/by_class/ill", 0.1, "Unknown class"),
        ("/correlations/1/by_class/sick", 0.8, "not positive definite"),
        ("/correlations/1/features", ["pulse", "crp"], "Entry 0 already"),
    ],
)
def test_one_mistake_is_one_fault_at_its_own_place(pointer, value, words):
    assert_one_fault({"problem": DEFINITION}, {pointer: value}, pointer, words)


@pytest.mark.parametrize(
    ("edits", "pointer", "words"),
    [
        ({"/classes/0/prior": 0.3}, "/classes", "sum to 0.5"),
        ({"/loss/entries": [ENTRY, ENTRY]}, "/loss/entries/1", "Entry 0 already"),
        ({f"{CRP}/likelihood/sick": GONE}, f"{CRP}/likelihood", "Missing: 'sick'"),
        (
            {f"{CRP}/likelihood": {"well": normal(0), "sik": normal(1)}},
            f"{CRP}/likelihood/sik",
            "Did you mean 'sick'?",
        ),
        ({f"{DAYS}/kind": "categorical"}, f"{DAYS}/likelihood", "must be 'numeric'"),
        (
            {f"{FEVER}/outcomes": GONE, f"{FEVER}/likelihood/sick/1/probabilities": {"": 1}},
            f"{FEVER}/likelihood",
            "1 to 500",
        ),
        (
            {
                "/correlations": [
                    {"features": ["crp", "pulse", "pressure"], "by_class": {"well": -0.5}}
                ]
            },
            "/correlations/0/by_class/well",
            "not positive definite",
        ),
    ],
)
def test_a_conflict_between_fields_is_one_fault(edits, pointer, words):
    assert_one_fault({"problem": DEFINITION}, edits, pointer, words)


def test_parents_may_not_form_a_cycle():
    rows = [{"given": [given], "probabilities": {"no": 1}} for given in ("low", "high")]
    edits = {f"{RASH}/parents": ["fever"], f"{RASH}/likelihood": {"well": rows, "sick": rows}}
    assert_one_fault({"problem": DEFINITION}, edits, f"{RASH}/parents", "cycle")


def chain_of(features, classes, outcomes):
    labels = [f"c{n}" for n in range(classes)]
    return {
        "classes": [{"name": label, "prior": 1 / classes} for label in labels],
        "loss": {"default": 1},
        "features": [
            {
                "name": f"f{n}",
                "cost": 1,
                "requires": [f"f{n + 1}"] if n + 1 < features else [],
                "outcomes": [str(outcome) for outcome in range(outcomes)],
                "likelihood": {label: {"0": 1} for label in labels},
            }
            for n in range(features)
        ],
    }


def test_the_longest_chain_of_prerequisites_is_accepted():
    assert len(checked(chain_of(2000, 2, 2))["features"]) == 2000


def test_sparse_tables_cannot_stand_for_huge_arrays():
    assert "20,000,000" in faults({"problem": chain_of(11, 2000, 1000)})["/problem/features"]
