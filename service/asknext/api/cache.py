"""What a process remembers so that classify needs no SQL, and the lease that keeps it true.

A process trusts what it remembers for LEASE_SECONDS, then reads the change counter once. A reply
that could tell a caller of a change is held back until every lease older than the change has run
out. So a caller who knows of a change is never served the old state, by any process.
"""

import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from cachetools import LRUCache, cached

from asknext.formats.versions import Model, open_version
from asknext.store import changes, keys, versions
from asknext.store.database import Database

LEASE_SECONDS = 0.05
_REPLY_BYTES = 16 * 2**20


@dataclass
class _Epoch:
    """What was looked up while the change counter had one value. Misses are never kept."""

    counter: int | None
    first_seen: float
    trusted_until: float = -math.inf
    keys_by_secret: dict[str, keys.Key] = field(default_factory=dict)
    numbers: dict[tuple[str, int | str], int] = field(default_factory=dict)
    replies: LRUCache[Hashable, bytes] = field(default_factory=lambda: LRUCache(_REPLY_BYTES, len))
    lock: threading.Lock = field(default_factory=threading.Lock)


class Cache:
    def __init__(self, database: Database, most_bytes: int) -> None:
        self._database = database
        self._epoch = _Epoch(None, -math.inf)
        # One that is larger than the whole cache displaces the rest instead of being refused.
        opened: LRUCache[object, Model] = LRUCache(most_bytes, lambda m: min(m.nbytes, most_bytes))
        # The condition makes simultaneous requests for a version open it once.
        self.model = cached(opened, lambda *key: key, condition=threading.Condition())(self._open)

    def key(self, secret: str) -> keys.Key | None:
        known = self._current().keys_by_secret
        key = known.get(secret)
        if key is None or (key.expires_at is not None and key.expires_at <= time.time()):
            with self._database.read() as connection:
                key = keys.find(connection, secret)
            if key is not None:
                known[secret] = key
        return key

    def number(self, model: str, version: int | str) -> int:
        known = self._current().numbers
        number = known.get((model, version))
        if number is None:
            with self._database.read() as connection:
                number = known[model, version] = versions.resolve(connection, model, version)
        return number

    def settled(self, name: Hashable, make: Callable[[], bytes]) -> bytes:
        """A reply that holds until the next change. It is kept only once it is safe to show."""
        epoch = self._current()
        with epoch.lock:
            body = epoch.replies.get(name)
        if body is None:
            try:
                body = make()
            finally:
                self.outwait_older_leases()
            if len(body) <= _REPLY_BYTES:
                with epoch.lock:
                    epoch.replies[name] = body
        return body

    def outwait_older_leases(self) -> None:
        """Returns once no process can be serving a state older than the present one."""
        remaining = self._check().first_seen + LEASE_SECONDS - time.monotonic()
        if remaining > 0:
            time.sleep(remaining)

    def _current(self) -> _Epoch:
        epoch = self._epoch
        return epoch if time.monotonic() < epoch.trusted_until else self._check()

    def _check(self) -> _Epoch:
        # A lease starts before the read and `first_seen` after it: both err on the safe side.
        # That holds for whichever epoch a race between threads leaves in place, so no lock.
        before = time.monotonic()
        with self._database.read() as connection:
            counter = changes.count(connection)
        epoch = self._epoch
        if counter != epoch.counter:
            epoch = self._epoch = _Epoch(counter, time.monotonic())
        epoch.trusted_until = before + LEASE_SECONDS
        return epoch

    def _open(self, model: str, number: int) -> Model:
        with self._database.read() as connection:
            version, payload = versions.get_with_payload(connection, model, number)
        return open_version(version["format"], version["problem"], payload)
