"""Drawings as SVG, laid out by Graphviz in a process of its own.

Graphviz keeps global state, holds the GIL while it works, and cannot be interrupted.
"""

import signal
import subprocess
import sys
from itertools import accumulate

import numpy as np

from asknext.formats.exports import limits
from asknext.formats.exports.dot import dot_to_draw
from asknext.formats.exports.merging import merged
from asknext.formats.exports.view import View

# The alarm ends the child even if the process that started it is gone.
_LAY_OUT = """
import signal, sys
signal.setitimer(signal.ITIMER_REAL, float(sys.argv[1]))
import pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.read())
sys.stdout.buffer.write(graph.draw(format="svg", prog="dot"))
"""


def svg(view: View) -> str:
    return _drawn(view.narrowed())


def diagram(view: View) -> str:
    smaller = merged(view)
    if len(smaller.nodes) > limits.MAX_DRAWN_NODES:
        sizes = accumulate(np.bincount([node.level for node in view.nodes.values()]))
        fitting = sum(size <= limits.MAX_DRAWN_NODES for size in sizes) - 1
        raise limits.too_many_nodes(limits.MAX_DRAWN_NODES, fitting)
    return _drawn(smaller)


def _drawn(view: View) -> str:
    child = subprocess.run(
        [sys.executable, "-P", "-X", "utf8", "-c", _LAY_OUT, str(limits.MAX_DRAWING_SECONDS)],
        input=dot_to_draw(view),
        capture_output=True,
        encoding="utf-8",
    )
    if child.returncode == -signal.SIGALRM:
        raise limits.too_large(f"takes more than {limits.MAX_DRAWING_SECONDS} seconds to lay out")
    child.check_returncode()
    # Without the prologue, whose DOCTYPE names an outside address, it can also go into a page.
    return child.stdout[child.stdout.index("<svg") :]
