import pytest

from tests.formats.editing import GONE, assert_one_fault, check, edited, faults
from tests.formats.samples import COLUMNS, LEARNED

REQUEST = {"problem": LEARNED, "dataset": "d1"}
AGE, PAIN, STAGE = (f"/features/{place}" for place in range(3))


def checked(problem):
    return check(REQUEST | {"problem": problem}, COLUMNS)["problem"]


def classes(**priors):
    return [{"name": n} | ({} if p is None else {"prior": p}) for n, p in priors.items()]


def test_the_columns_fill_in_what_is_left_out():
    filled = {
        "/classes": classes(sick=None, well=None),
        f"{AGE}/kind": "numeric",
        f"{PAIN}/kind": "categorical",
        f"{PAIN}/outcomes": ["dull", "sharp", "not asked"],
        f"{STAGE}/outcomes": ["1", "2", "3"],
    }
    assert checked(LEARNED) == edited(LEARNED, filled)
    assert checked(checked(LEARNED)) == checked(LEARNED)


def test_declared_names_keep_their_order_and_need_no_rows():
    declared, outcomes = classes(well=0.9, rare=0, sick=0.1), ["4", "3", "2", "1"]
    edits = {"/classes": declared, f"{STAGE}/outcomes": outcomes, f"{STAGE}/kind": GONE}
    problem = checked(edited(LEARNED, edits))
    assert problem["classes"] == declared
    assert problem["features"][2]["outcomes"] == outcomes
    assert problem["features"][2]["kind"] == "categorical"


@pytest.mark.parametrize(
    ("pointer", "value", "words"),
    [
        ("/target", GONE, "`target`"),
        ("/target", "State", "Did you mean 'state'?"),
        ("/target", "note", "more than 1,000 distinct"),
        ("/weight", "cuont", "Did you mean 'count'?"),
        ("/weight", "state", "cannot also"),
        ("/weight", "site", "row 2 of the column 'site' holds 'north'"),
        ("/weight", "change", "from -1 to 4"),
        ("/weight", "zeros", "not all 0"),
        ("/weight", "patchy", "empty in 7"),
        ("/correlations", [{"features": ["a", "b"], "by_class": {}}], "for definitions"),
        ("/loss/entries/0/actual", "ill", "Allowed: 'sick', 'well'"),
        (f"{AGE}/name", "Age", "Did you mean 'age'?"),
        (f"{AGE}/name", "state", "`target` column"),
        (f"{AGE}/name", "count", "`weight` column"),
        (f"{AGE}/name", "note", "more than 1,000 distinct"),
        (f"{AGE}/name", "blank", "empty in every row"),
        (f"{AGE}/kind", "categorical", "Make the feature numeric"),
        (f"{AGE}/min", 21, "down to 18"),
        (f"{AGE}/max", 80, "up to 90"),
        (f"{AGE}/missing_outcome", "unknown", "for categorical"),
        (f"{AGE}/likelihood", {"sick": {}}, "for definitions"),
        (f"{PAIN}/parents", ["stage"], "for definitions"),
        (f"{PAIN}/outcomes", ["dull"], "also holds 'sharp'"),
        (f"{PAIN}/outcome_costs/mild", 1, "Allowed: 'dull', 'sharp', 'not asked'"),
    ],
)
def test_one_mistake_is_one_fault_at_its_own_place(pointer, value, words):
    assert_one_fault(REQUEST, {pointer: value}, pointer, words, COLUMNS)


@pytest.mark.parametrize(
    ("edits", "pointer", "words"),
    [
        ({"/target": "site"}, "/target", "two classes"),
        ({"/target": "pain", PAIN: GONE}, "/target", "empty in 3"),
        ({"/classes": classes(well=None, ill=None)}, "/classes", "also holds 'sick'"),
        ({"/classes": classes(well=0.5, sick=None)}, "/classes/1/prior", "or for none"),
        ({"/classes": classes(well=0.5, sick=0.4, rare=0.1)}, "/classes/2/prior", "No row"),
        ({f"{AGE}/name": "note", f"{AGE}/kind": "numeric"}, f"{AGE}/kind", "holds 'n/a'"),
        ({f"{AGE}/name": "blank", f"{AGE}/kind": "numeric"}, f"{AGE}/name", "empty in every row"),
    ],
)
def test_a_conflict_with_the_columns_is_one_fault(edits, pointer, words):
    assert_one_fault(REQUEST, {"/loss/entries": GONE} | edits, pointer, words, COLUMNS)


@pytest.mark.parametrize("dataset", ["d2", None, 7])
def test_a_wrong_or_forgotten_dataset_is_one_fault(dataset):
    assert list(faults(REQUEST | {"dataset": dataset}, COLUMNS)) == ["/dataset"]
