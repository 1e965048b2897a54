"""Turning decided cases with an actual class into a dataset."""

import hashlib
from typing import Any

from sqlalchemy import Connection

from asknext.formats.cases.fitting import fit_to_cases
from asknext.formats.cases.table import cases_table
from asknext.formats.tables import pack, summarise
from asknext.jobs.task import Allowance, Product
from asknext.jobs.upload import Upload
from asknext.store import case_results, datasets, jobs, versions
from asknext.store.paging import Record

CASE_DATASET = "case_dataset"


def target_of(connection: Connection, dataset_id: str) -> str | None:
    """Its column of classes, or None unless it was made from cases. It has its job's id."""
    job = jobs.find(connection, dataset_id)
    made = job and job["kind"] == CASE_DATASET and job["result"]
    return made["problem"]["target"] if made else None


class CaseDataset(Upload):
    """An upload whose rows come from the database."""

    def __init__(self, connection: Connection, job: Record) -> None:
        super().__init__(connection, job)
        version = versions.get(connection, job["model"], job["options"]["problem_of"])
        self.problem = version["problem"]

    def compute(self, allowance: Allowance) -> Product:
        states = case_results.judged_states(allowance.database(), **self.job["options"]["cases"])
        table, target = cases_table(self.problem, states)
        blob = pack(table)
        sha256 = hashlib.sha256(blob).hexdigest()
        facts = datasets.Facts(sha256, table.rows, list(table.notes), summarise(table))
        return Product(blob, (facts, fit_to_cases(self.problem, facts.summaries, target)))

    def record(self, connection: Connection, facts: Any, blob_id: str) -> dict[str, Any]:
        dataset, problem = facts
        return super().record(connection, dataset, blob_id) | {"problem": problem}
