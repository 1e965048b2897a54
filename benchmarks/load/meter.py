"""Send requests over loopback, and read the processor time that the server spent on them (Linux).

The client writes prepared bytes to plain sockets, so that it is never what limits the rate.
"""

import json
import os
import re
import selectors
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

import psutil

from benchmarks.serving import HOST, REPLY_SECONDS, Service

# The kernel adds a thread's latest time to its process's clock only once the thread rests.
SETTLE_SECONDS = 0.001
_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)


class Request(NamedTuple):
    method: str
    path: str
    body: object = None


class Block(NamedTuple):
    cpu: float  # seconds for each request
    rate: float  # requests a second
    latencies: list[float]
    replies: list[bytes]


class Meter:
    """Counts the processes that hold the server's port, which leaves out an idle build worker."""

    def __init__(self, server: Service) -> None:
        self.server = server
        leader = psutil.Process(server.process_group)
        self.processes = []
        for process in [leader, *leader.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):  # a build that has just ended
                if any(each.laddr.port == server.port for each in process.net_connections("tcp")):
                    self.processes.append(process)

    def pin(self, core: int) -> None:
        for process in self.processes:
            for thread in process.threads():
                os.sched_setaffinity(thread.id, {core})

    def cpu_seconds(self) -> float:
        time.sleep(SETTLE_SECONDS)
        # The id that clock_getcpuclockid gives. Unlike /proc, this clock counts nanoseconds.
        return sum(time.clock_gettime(~process.pid << 3 | 2) for process in self.processes)

    def block(self, requests: list[Request], connections: int) -> Block:
        """Each connection sends its next request as soon as it has its reply."""
        waiting = iter([self._encoded(request) for request in requests])
        latencies, replies = [], []
        with self._connected(connections) as callers, selectors.DefaultSelector() as selector:
            used, started = self.cpu_seconds(), time.perf_counter()
            for caller, request in zip(callers, waiting, strict=False):
                selector.register(caller.socket, selectors.EVENT_READ, caller)
                caller.send(request)
            while len(replies) < len(requests):
                if not (ready := selector.select(REPLY_SECONDS)):
                    raise TimeoutError("The server does not answer.")
                for caller in (key.data for key, _ in ready):
                    if (reply := caller.receive()) is not None:
                        latencies.append(time.perf_counter() - caller.sent_at)
                        replies.append(reply)
                        if request := next(waiting, None):
                            caller.send(request)
            rate = len(requests) / (time.perf_counter() - started)
            return Block((self.cpu_seconds() - used) / len(requests), rate, latencies, replies)

    def each(self, requests: list[Request]) -> Iterator[tuple[float, bytes]]:
        """One at a time: its processor seconds, and its reply."""
        with self._connected(1) as [caller]:
            before = self.cpu_seconds()
            for request in requests:
                caller.send(self._encoded(request))
                while (reply := caller.receive()) is None:
                    pass
                after = self.cpu_seconds()
                yield after - before, reply
                before = after

    @contextmanager
    def _connected(self, count: int) -> Iterator[list["_Caller"]]:
        address = HOST, self.server.port
        with ExitStack() as stack:
            yield [
                _Caller(stack.enter_context(socket.create_connection(address, REPLY_SECONDS)))
                for _ in range(count)
            ]

    def _encoded(self, request: Request) -> bytes:
        body = "" if request.body is None else json.dumps(request.body)
        return (
            f"{request.method} {request.path} HTTP/1.1\r\nHost: {HOST}:{self.server.port}\r\n"
            f"Authorization: Bearer {self.server.key}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}"
        ).encode()


class _Caller:
    def __init__(self, connection: socket.socket) -> None:
        self.socket, self.received, self.sent_at = connection, b"", 0.0

    def send(self, request: bytes) -> None:
        self.received, self.sent_at = b"", time.perf_counter()
        self.socket.sendall(request)

    def receive(self) -> bytes | None:
        """The reply's body, once all of it has come. A refusal is never counted as a reply."""
        if not (piece := self.socket.recv(2**16)):
            raise ConnectionError("The server closed the connection.")
        self.received += piece
        head, has_body, body = self.received.partition(b"\r\n\r\n")
        if not has_body or len(body) < int(_LENGTH.search(head)[1]):
            return None
        if not head.startswith(b"HTTP/1.1 2"):
            raise RuntimeError(self.received.decode())
        return body


def send(server: Service, *requests: Request) -> list[dict]:
    return [json.loads(reply) for reply in Meter(server).block(list(requests), 1).replies]
