"""For tests that call every operation: things to name, and requests that succeed."""

from tests.client import GLUCOSE, RASH, glucose_csv

MODEL = "theirs"
COMPARISON = {"problem": RASH, "methods": [{"name": "auto"}, {"name": "exact"}]}
FORM = {
    "resourceType": "QuestionnaireResponse",
    "contained": [{"resourceType": "Questionnaire", "derivedFrom": [f"Questionnaire/{MODEL}"]}],
}


def one_of_everything(owner, key):
    """By the name of its path parameter. Version 1 is a dataset's, and 2 a definition's."""
    dataset = owner.upload(glucose_csv())
    owner.build(MODEL, problem=GLUCOSE, dataset=dataset, method={"name": "auto", "folds": 0})
    owner.build(MODEL)
    case = owner.post("/v1/cases", json={"model": MODEL}).json()["id"]
    return {
        "model": MODEL,
        "version": "1",
        "alias": "live",
        "key": key["id"],
        "dataset": dataset,
        "case": case,
        "build": owner.submit(MODEL),
        "job": owner.submit(MODEL),
        "comparison": owner.post(f"/v1/models/{MODEL}/comparisons", json=COMPARISON).json()["id"],
        "evaluation": owner.ask_to_evaluate(dataset, MODEL).json()["id"],
    }


def good_requests(api, things):
    """What to send, for each operation but a plain GET, in an order in which all succeed."""
    return {
        "classify_case": {},
        "get_next_question": {"json": FORM},
        "open_case": {"json": {"model": MODEL, "version": 2}},
        "update_case": {"json": {"answers": {"glucose": 150}}},
        "record_actual_class": {"json": {"class": "sick"}},
        "make_case_dataset": {"json": {"model": MODEL}},
        "upload_dataset": {"content": glucose_csv()},
        "create_build": {"json": {"problem": RASH}},
        "create_evaluation": {"json": {"dataset": things["dataset"]}},
        "rebuild_version": {},
        "create_comparison": {"json": COMPARISON},
        "cancel_comparison": {},
        "diff_versions": {"params": {"against": 2}},
        "import_version_file": {
            "content": api.get(f"/v1/models/{MODEL}/versions/2/export").content
        },
        "cancel_build": {},
        "cancel_job": {},
        "cancel_evaluation": {},
        "edit_model": {"json": {"description": "Edited."}},
        "edit_version": {"json": {"description": "Edited."}},
        "set_alias": {"json": {"version": 2}},
        "roll_back_alias": {},
        "delete_alias": {},
        "delete_case": {},
        "delete_version": {},
        "delete_dataset": {},
        "create_key": {"json": {"role": "classify", "models": [MODEL]}},
        "revoke_key": {},
        "revoke_current_key": {},
    }
