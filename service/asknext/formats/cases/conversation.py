"""How a case moves on, and the events that say so."""

from dataclasses import dataclass, field

import orjson

from asknext.errors import Fault
from asknext.formats.cases.ledger import Ledger
from asknext.formats.classify import classify
from asknext.formats.evidence import read_evidence
from asknext.formats.schema import Json, refusal
from asknext.formats.versions import Model
from asknext.formats.wording import unknown

_LEDGER_FIELDS = ("budget", "costs")
_OWN_FIELDS = ("model", "version", "reference", "answers", "unavailable", *_LEDGER_FIELDS)


@dataclass
class Conversation:
    """Each change returns its events, and none if it changed nothing. A refusal may leave it
    half changed, so it is then not stored."""

    reference: str | None
    options: Json  # the classify fields that hold for every step
    ledger: Ledger
    answers: Json = field(default_factory=dict)
    unavailable: list[str] = field(default_factory=list)
    step: Json = field(default_factory=dict)  # the last reply of classify
    actual: str | None = None

    @classmethod
    def begin(cls, model: Model, request: Json) -> tuple["Conversation", list[Json]]:
        read_evidence(model, request)
        terms = {name: request[name] for name in _LEDGER_FIELDS if name in request}
        options = {name: value for name, value in request.items() if name not in _OWN_FIELDS}
        self = cls(request.get("reference"), options, Ledger(**terms))
        opened = {"type": "opened", "options": options | terms}
        return self, [opened, *self._take(model, request), *self._move_on(model)]

    @classmethod
    def unpack(cls, packed: bytes) -> "Conversation":
        state = orjson.loads(packed)
        return cls(**state | {"ledger": Ledger(**state["ledger"])})

    def pack(self) -> bytes:
        return orjson.dumps(self, option=orjson.OPT_SERIALIZE_NUMPY)

    def update(self, model: Model, request: Json) -> list[Json]:
        events = self._take(model, request)
        return events and events + self._move_on(model)

    def set_actual(self, model: Model, name: str | None) -> list[Json]:
        classes = model.policy.problem.classes
        if name is not None and name not in classes:
            raise refusal([Fault(("class",), unknown("class", name, classes))])
        previous, self.actual = self.actual, name
        return [] if name == previous else [{"type": "actual", "value": name, "previous": previous}]

    def classify(self, model: Model, **options: object) -> Json:
        known = {"answers": self.answers, "unavailable": self.unavailable}
        step = classify(model, self.options | options | known | self.ledger.terms(self.answers))
        if ask := step["ask"]:
            ask["cost"] = self.ledger.quote(model, self.answers, ask["feature"], ask["cost"])
        return step

    def _take(self, model: Model, request: Json) -> list[Json]:
        values = _values(model, request)
        asked = (self.step.get("ask") or {}).get("feature")
        events = []
        # The standing question goes first, so that it is billed just as it was quoted.
        for name in sorted(values, key=lambda name: name != asked):
            if values[name] != self.answers.get(name):
                events.append(self._answer(model, name, values[name], name == asked))
        for name in request.get("available", ()):
            if name in self.unavailable:
                self.unavailable.remove(name)
                events.append({"type": "available", "feature": name})
        for name in request.get("unavailable", ()):
            if name not in self.unavailable:
                self.unavailable.append(name)
                events.append({"type": "unavailable", "feature": name})
        return events

    def _answer(self, model: Model, name: str, value: object, fresh: bool) -> Json:
        previous = self.answers.pop(name, None)
        if value is None:
            return {"type": "retracted", "feature": name, "previous": previous}
        event = {"type": "answered", "feature": name, "value": value}
        event |= self.ledger.bill(model, self.answers, name, value, fresh)
        self.answers[name] = value
        if previous is not None:
            return event | {"type": "corrected", "previous": previous}
        if name in self.unavailable:
            self.unavailable.remove(name)
        return event

    def _move_on(self, model: Model) -> list[Json]:
        before, self.step = self.step, self.classify(model)
        event = _announcing(self.step)
        return [] if before and event == _announcing(before) else [event]


def _announcing(step: Json) -> Json:
    if ask := step["ask"]:
        return {"type": "asked", "feature": ask["feature"], "cost": ask["cost"]}
    return {"type": "decided", "decision": step["decision"], "reason": step["reason"]}


def _values(model: Model, request: Json) -> Json:
    """Checks every name and answer. An outcome gets its own spelling, so that a repeat is seen."""
    evidence, barred = read_evidence(model, request), set(request.get("unavailable", ()))
    for place, name in enumerate(request.get("available", ())):
        if name not in model.feature_at:
            raise refusal([Fault(("available", place), unknown("feature", name, model.feature_at))])
        if name in barred:
            raise refusal([Fault(("available", place), "It is in `unavailable` too. Keep one.")])
    values = {}
    for name, answer in request.get("answers", {}).items():
        place = model.feature_at[name]
        outcomes = model.policy.problem.features[place].outcomes
        spelt = outcomes and answer is not None
        values[name] = outcomes[int(evidence.values[place])] if spelt else answer
    return values
