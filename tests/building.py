"""Build and serve in this process, by the same calls that the service makes."""

import time
from dataclasses import dataclass

from asknext.formats.builds import check_build
from asknext.formats.classify import classify, read_request
from asknext.formats.tables import read_table, summarise
from asknext.formats.versions import FORMAT, Model, make_version, open_version
from tests.clock import counting_cpu_time
from tests.oracles.generate import to_csv


@dataclass
class Version:
    problem: dict
    report: dict
    model: Model
    progress: list

    @property
    def total(self):
        return self.report["expected"]["total"]

    @property
    def objective(self):
        return self.report["objective"]

    def classify(self, answers=None, **fields):
        return classify(self.model, read_request({"answers": answers or {}, **fields}))

    def interview(self, case, **fields):
        """Answer from `case` until it decides. Returns the last reply and the questions asked."""
        answers, unavailable, asked = {}, [], []
        while (reply := self.classify(answers, unavailable=unavailable, **fields))["ask"]:
            name = reply["ask"]["feature"]
            assert name not in answers
            assert name not in unavailable
            asked.append(reply["ask"])
            if case[name] is None:
                unavailable.append(name)
            else:
                answers[name] = case[name]
        return reply, asked


def build(problem, rows=None, *, memory=2**31, threads=1, **method):
    """`rows` is a list of dicts, or the bytes of a file."""
    table = (
        None if rows is None else read_table(rows if isinstance(rows, bytes) else to_csv(rows), {})
    )
    document = {"problem": problem, "method": method} | ({} if table is None else {"dataset": "d"})
    request = check_build(document, lambda _: summarise(table))
    return version_of(request["problem"], request["method"], table, memory, threads)


def version_of(problem, method, table=None, memory=2**31, threads=1):
    """Of a problem and a method that have been checked."""
    progress = []
    with counting_cpu_time():
        report, payload = make_version(
            problem,
            method,
            table,
            memory=memory,
            threads=threads,
            on_progress=progress.append,
            started=time.monotonic(),
        )
    return Version(problem, report, open_version(FORMAT, problem, payload), progress)
