"""Uploads a table, builds a model from it, and takes one case to a decision.

The package `asknext_api` is what openapi-python-client generates from openapi.yaml.
"""

import json
import os
import sys
import time
from pathlib import Path

from asknext_api import AuthenticatedClient, models
from asknext_api.api.builds import create_build, get_build
from asknext_api.api.classify import classify_case
from asknext_api.api.datasets import upload_dataset
from asknext_api.types import File

client = AuthenticatedClient(os.environ["ASKNEXT_URL"], os.environ["ASKNEXT_KEY"])


def call(operation, *path, **arguments):
    reply = operation.sync(*path, client=client, **arguments)
    if isinstance(reply, models.ProblemDetails):
        sys.exit(reply.detail)
    return reply


with Path(sys.argv[1]).open("rb") as table:
    dataset = call(upload_dataset, body=File(table))

problem = models.Problem(
    target="diagnosis",
    loss=models.Loss(default=100),
    features=[models.Feature(name="glucose", cost=2), models.Feature(name="scan", cost=500)],
)
method = models.ExactMethod(name=models.ExactMethodName.EXACT, folds=0)
request = models.BuildRequest(problem=problem, dataset=dataset.id, method=method)
build = call(create_build, "from-python", body=request)
while build.status in (models.BuildStatus.QUEUED, models.BuildStatus.RUNNING):
    time.sleep(0.05)
    build = call(get_build, build.id)
if build.version is None:
    sys.exit(build.error.detail if build.error else build.status)

patient = {"glucose": 150, "scan": "dark"}
answers = models.ClassifyRequestAnswers()
case = models.ClassifyRequest(version=build.version, answers=answers)
while (step := call(classify_case, "from-python", body=case)).ask:
    answers[step.ask.feature] = patient[step.ask.feature]
print(json.dumps({"answers": answers.to_dict(), "decision": step.decision}))
