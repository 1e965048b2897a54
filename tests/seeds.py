"""Seeds for property tests. `ASKNEXT_TEST_SEEDS=20 make test` runs twenty times as many."""

import os


def seeds(count):
    return range(count * int(os.environ.get("ASKNEXT_TEST_SEEDS", "1")))
