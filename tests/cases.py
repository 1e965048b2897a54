"""Stored cases for tests."""

from tests.client import RASH


def _test(name, cost, **more):
    return RASH["features"][0] | {"name": name, "cost": cost, **more}


# Mistakes are dear, so it asks for one test after another.
BLOOD = RASH | {
    "loss": {"default": 10_000},
    "groups": [{"name": "draw", "cost": 2}],
    "features": [
        _test("a", 1, groups=["draw"], outcome_costs={"yes": 4}),
        _test("b", 30, groups=["draw"]),
        _test("c", 50, groups=["draw"]),
    ],
}


class Case:
    """`now` is the last reply."""

    def __init__(self, api, model="m", **request):
        response = api.post("/v1/cases", json={"model": model, **request})
        assert response.status_code == 201, response.text
        self.api, self.path, self.now = api, response.headers["location"], response.json()

    @property
    def asks(self):
        return self.now["ask"] and (self.now["ask"]["feature"], self.now["ask"]["cost"])

    def send(self, **request):
        return self.api.patch(self.path, json=request)

    def update(self, **request):
        response = self.send(**request)
        assert response.status_code == 200, response.text
        self.now = response.json()
        return self.now

    def answer(self, **answers):
        """Returns what the case has spent."""
        return self.update(answers=answers)["spent"]

    def finish(self, values, actual=None):
        while self.asks:
            self.update(answers={self.asks[0]: values[self.asks[0]]})
        if actual:
            self.now = self.turn_out(actual).raise_for_status().json()
        return self.now

    def turn_out(self, actual):
        return self.api.put(f"{self.path}/actual", json={"class": actual})

    def events(self):
        """Without who and when."""
        events = self.api.fetch(f"{self.path}/events", limit=1000)["items"]
        return [{k: v for k, v in e.items() if k not in ("number", "at", "key")} for e in events]
