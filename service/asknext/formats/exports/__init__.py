"""A version's tree in each format that it can be taken away in."""

from collections.abc import Callable
from typing import NamedTuple

from asknext.errors import Refusal
from asknext.formats.exports import limits
from asknext.formats.exports.dot import dot
from asknext.formats.exports.key import key
from asknext.formats.exports.mermaid import mermaid
from asknext.formats.exports.phrases import percent
from asknext.formats.exports.selection import select
from asknext.formats.exports.svg import diagram, svg
from asknext.formats.exports.table import table
from asknext.formats.exports.tree_json import json_text
from asknext.formats.exports.view import View
from asknext.formats.versions import Model

JSON, SVG = "application/json", "image/svg+xml"


class Format(NamedTuple):
    write: Callable[[View], str]
    media_type: str
    file_ending: str
    most_nodes: int
    stands_alone: bool = False  # It is used without the service, so it cannot hand over to it.


FORMATS = {
    "json": Format(json_text, JSON, ".json", limits.MAX_JSON_NODES),
    "dot": Format(dot, "text/vnd.graphviz", ".dot", limits.MAX_TEXT_NODES),
    "svg": Format(svg, SVG, ".svg", limits.MAX_DRAWN_NODES),
    "mermaid": Format(mermaid, "text/plain", ".mmd", limits.MAX_MERMAID_NODES),
    "key": Format(key, "text/plain", "-key.txt", limits.MAX_TEXT_NODES, stands_alone=True),
    "table": Format(table, "text/csv", ".csv", limits.MAX_TEXT_NODES, stands_alone=True),
    "diagram": Format(diagram, SVG, "-diagram.svg", limits.MAX_TEXT_NODES),
}


def export(
    model: Model, format: str, title: str = "Tree", node: int = 0, depth: int | None = None
) -> str:
    chosen = FORMATS[format]
    view = select(model, title, node, depth, chosen.most_nodes, probabilities=format == "json")
    planned = [each for each in view.nodes.values() if each.kind == "plan"]
    if planned and chosen.stands_alone and depth is None:
        raise Refusal(
            "not_a_tree",
            f"This policy was too large to unroll into a tree, so no {format} can hold all of it: "
            f"{percent(sum(each.share for each in planned))} of cases come to a step that is "
            "planned at request time. Give a `depth` to export the stored part, with those places "
            "marked. For a dataset, `auto` with `tree_only` builds a whole tree.",
        )
    return chosen.write(view)
