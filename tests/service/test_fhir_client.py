import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.client import eventually
from tests.keys import new_key

pytestmark = [pytest.mark.service, pytest.mark.node]

PATIENT = {"fever": "yes", "crackles": "yes", "swab": "negative", "x-ray": "shadow"}


@pytest.mark.settings(database_url=None)
def test_fhir_kit_client_fills_in_a_form(start, tmp_path):
    service = start("serve", "--example")
    folder = shutil.copytree(Path(__file__).parents[1] / "fhir", tmp_path / "client")
    install = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"]
    subprocess.run(install, cwd=folder, check=True, timeout=300)
    api = service.client()
    eventually(lambda: api.classify("triage").is_success)

    printed = subprocess.check_output(
        ["node", "interview.js", str(api.base_url.join("/fhir")), "triage", json.dumps(PATIENT)],
        cwd=folder,
        env=os.environ | {"ASKNEXT_KEY": new_key(api, "classify")["secret"]},
        timeout=60,
    )
    asked, decision = api.walk("triage", PATIENT)
    assert decision == "pneumonia"
    assert json.loads(printed) == {
        "fhirVersion": "4.0.1",
        "asked": asked,
        "decision": decision,
        "refusal": [404, "OperationOutcome"],
    }
