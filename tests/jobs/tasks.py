"""A kind of job that misbehaves as its options say."""

import os
import signal
import time

from asknext.core.effort import Progress
from asknext.errors import Fault, Refusal
from asknext.jobs.task import Product
from asknext.store import jobs


class Scripted:
    def __init__(self, connection, job):
        self.behaviour = job["options"]["behaviour"]
        self.most_seconds = job["options"].get("seconds", 60)
        self.size = job["options"].get("size", 0)
        self.data = jobs.input_of(connection, job)

    def compute(self, allowance):
        return Product(bytes(self.size), getattr(self, self.behaviour)(allowance))

    def record(self, connection, facts, blob_id):
        return {"facts": facts}

    def succeed(self, allowance):
        return None

    def read_the_clock(self, allowance):
        return time.monotonic() - allowance.started

    def use_what_is_left(self, allowance):
        return len(bytearray(allowance.memory_left()))

    def use_too_much(self, allowance):
        return len(bytearray(2 * allowance.memory_left()))

    def hang(self, allowance):
        allowance.on_progress(Progress("hanging", 0.5, os.getpid(), None))
        time.sleep(600)

    def die(self, allowance):
        os.kill(os.getpid(), signal.SIGKILL)

    def refuse(self, allowance):
        raise Refusal("no", "Not this.", [Fault(("problem", "a/b"), "Nor that.")])

    def break_down(self, allowance):
        raise ValueError(self.data)
