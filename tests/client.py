"""An HTTP client for tests, and the inputs that they send."""

import random
import time

import httpx
from prometheus_client.parser import text_string_to_metric_families

KEY = "key-for-tests"


def eventually(condition, seconds=60):
    """The first true value of `condition()`."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, "it never happened"
        # Asking often takes processor time from what is waited for.
        time.sleep(min(0.02 + waited / 10, 0.2))
    return value


def refused(response, status, code):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert (problem["status"], problem["code"]) == (status, code), problem
    return problem


def metrics_of(api):
    """Each sample's value, by its name and the values of its labels."""
    families = text_string_to_metric_families(api.get("/v1/metrics").raise_for_status().text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


class Client(httpx.Client):
    def __init__(self, base_url, key=KEY, run_job=lambda _: None, **options):
        headers = {"Authorization": f"Bearer {key}"}
        super().__init__(base_url=base_url, headers=headers, timeout=60, trust_env=False, **options)
        self.run_job = run_job

    @classmethod
    def in_process(cls, app, run_job=lambda _: None):
        return cls("http://asknext.test", run_job=run_job, transport=httpx.WSGITransport(app))

    def fetch(self, path, **query):
        return self.get(path, params=query).raise_for_status().json()

    def submit(self, model="m", **request):
        response = self.post(f"/v1/models/{model}/builds", json={"problem": RASH} | request)
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def wait(self, job_id, resource="builds"):
        def ended():
            job = self.fetch(f"/v1/{resource}/{job_id}")
            return job["finished_at"] and job

        self.run_job(job_id)
        return eventually(ended)

    def build(self, model="m", **request):
        """Returns the new version's number."""
        build = self.wait(self.submit(model, **request))
        assert build["status"] == "succeeded", build
        return build["version"]

    def upload(self, data):
        return self.post("/v1/datasets", content=data).raise_for_status().json()["id"]

    def ask_to_evaluate(self, dataset, model="m", version="live", **request):
        path = f"/v1/models/{model}/versions/{version}/evaluations"
        return self.post(path, json={"dataset": dataset} | request)

    def evaluate(self, dataset, **request):
        """Returns the evaluation once it has ended."""
        response = self.ask_to_evaluate(dataset, **request)
        assert response.status_code == 202, response.text
        return self.wait(response.json()["id"], "evaluations")

    def classify(self, model="m", **request):
        return self.post(f"/v1/models/{model}/classify", json=request)

    def walk(self, model, case):
        """Answers from `case` until a decision. Returns what was asked, and the decision."""
        answers = {}
        while True:
            step = self.classify(model, answers=answers).raise_for_status().json()
            if step["status"] == "decided":
                return list(answers), step["decision"]
            feature = step["ask"]["feature"]
            assert feature not in answers
            answers[feature] = case[feature]


RASH = {
    "classes": [{"name": "well", "prior": 0.5}, {"name": "sick", "prior": 0.5}],
    "loss": {"default": 100},
    "features": [
        {
            "name": "rash",
            "kind": "categorical",
            "cost": 1,
            "outcomes": ["no", "yes"],
            "likelihood": {"well": {"no": 0.9, "yes": 0.1}, "sick": {"no": 0.2, "yes": 0.8}},
        }
    ],
}

GLUCOSE = {
    "target": "diagnosis",
    "loss": {"default": 100},
    "features": [{"name": "glucose", "cost": 2}, {"name": "scan", "cost": 500}],
}


def glucose_csv(rows=200):
    """Sick exactly when glucose is 110 or more."""
    levels = (50 + row * 37 % 120 for row in range(rows))
    lines = (f"{g},{('clear', 'dark')[g % 2]},{'sick' if g >= 110 else 'well'}\n" for g in levels)
    return ("glucose,scan,diagnosis\n" + "".join(lines)).encode()


def noisy_tests(features, classes=4):
    """A definition in which every test is cheap and weak, so that no search can skip much."""
    generator = random.Random(0)
    names = [f"c{number}" for number in range(classes)]

    def feature(number):
        shares = {name: round(generator.uniform(0.3, 0.7), 3) for name in names}
        likelihood = {name: {"no": round(1 - p, 3), "yes": p} for name, p in shares.items()}
        return {"name": f"f{number}", "cost": 1, "likelihood": likelihood}

    return {
        "classes": [{"name": name, "prior": 1 / classes} for name in names],
        "loss": {"default": 1000},
        "features": [feature(number) for number in range(features)],
    }
