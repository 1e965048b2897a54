"""Cases: one row each, changed only if nobody else has changed it since it was read."""

from collections.abc import Callable
from typing import NamedTuple

import orjson
from sqlalchemy import Connection, Engine, bindparam, insert, select, update

from asknext.formats.cases.conversation import Conversation
from asknext.formats.versions import Model
from asknext.store import audit, case_holds
from asknext.store.case_erasure import padded
from asknext.store.case_lists import reference_hash
from asknext.store.database import Database, Now
from asknext.store.direct import Direct, directly
from asknext.store.paging import Page, Record, Window, page_from
from asknext.store.refusals import Conflict, NotFound
from asknext.store.tables.cases import cases

MAX_EVENTS = 10_000

_ADD = insert(cases)
_GET = select(cases, Now().label("now")).where(cases.c.id == bindparam("id"))
_NAMES = _GET.selected_columns.keys()
_REPLACE = update(cases).where(
    cases.c.id == bindparam("its_id"), cases.c.revision == bindparam("its_revision")
)


class Change(NamedTuple):
    model: Model
    conversation: Conversation
    events: list[Record]


def add(
    connection: Connection, case_id: str, model: str, number: int, change: Change, key_id: str
) -> Record:
    case_holds.hold(connection, model, number)
    now, reference = connection.scalar(select(Now())), change.conversation.reference
    case = {"id": case_id, "model": model, "version": number, "created_at": now}
    case["reference_hash"] = None if reference is None else reference_hash(reference)
    case |= _columns(connection, {"now": now, "revision": 0, "history": b""}, change, key_id)
    connection.execute(_ADD, case)
    audit.record(connection, key_id, "case.open", model, {"case": case_id, "version": number})
    return case


def get(database: Database, case_id: str) -> Record:
    with directly(database) as direct:
        return _read(direct, case_id)


def revise(
    database: Database, case_id: str, key_id: str, make: Callable[[Record], Change]
) -> tuple[Record, Change]:
    """Stores what `make` makes of the case. If another change gets in first, it is called again.

    No lock is held meanwhile, since planning a step can take a while.
    """
    while True:
        with directly(database) as direct:
            case = _read(direct, case_id)
            change = make(case)
            if not change.events:
                return case, change
            columns = _columns(database.engine, case, change, key_id)
            # Setting a column rewrites its indexes, even to the value that it has.
            changed = {name: value for name, value in columns.items() if value != case[name]}
            values = changed | {"its_id": case_id, "its_revision": case["revision"]}
            judges = change.events[0]["type"] == "actual"
            # The usual step is one statement. Its history stands in for an audit entry.
            if not judges and changed.get("status") != case_holds.OPEN:
                if direct.commit(_REPLACE, values):
                    return case | changed, change
                continue
        with database.write() as connection:
            case_holds.hold(connection, case["model"], case["version"])
            if connection.execute(_REPLACE, values).rowcount:
                if judges:
                    details = {"case": case_id}
                    audit.record(connection, key_id, "case.actual", case["model"], details)
                return case | changed, change


def events(case: Record, window: Window) -> Page:
    lines = enumerate(case["history"].rstrip().split(b"\n"), 1)
    return page_from([{"number": number, **orjson.loads(line)} for number, line in lines], window)


def _read(direct: Direct, case_id: str) -> Record:
    row = direct.first(_GET, {"id": case_id})
    if row is None:
        raise NotFound("case_not_found", "There is no case with this id, or it has been erased.")
    return dict(zip(_NAMES, row, strict=True))


def _columns(bind: Connection | Engine, case: Record, change: Change, key_id: str) -> Record:
    """Those that a change may alter."""
    model, conversation, new_events = change
    revision = case["revision"] + len(new_events)
    if revision > MAX_EVENTS:
        raise Conflict(
            "too_many_events",
            f"A case keeps at most {MAX_EVENTS:,} events. Open a new one with its answers.",
        )
    stamp = {"at": case["now"], "key": key_id}
    lines = (orjson.dumps(event | stamp, option=orjson.OPT_APPEND_NEWLINE) for event in new_events)
    history = case["history"][: case["history"].rfind(b"\n") + 1] + b"".join(lines)
    decisions, step, actual = model.policy.problem.decisions, conversation.step, conversation.actual
    return {
        "updated_at": case["now"],
        "revision": revision,
        "status": step["status"],
        "spent": conversation.ledger.owed,
        "decision": None if step["decision"] is None else decisions.index(step["decision"]),
        "actual": None if actual is None else decisions.index(actual),
        **padded(bind, conversation.pack(), history),
    }
