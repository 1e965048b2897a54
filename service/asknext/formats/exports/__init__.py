"""A version's tree in each format that it can be taken away in."""

from collections.abc import Callable
from typing import NamedTuple

from asknext.formats.exports import limits
from asknext.formats.exports.dot import dot
from asknext.formats.exports.key import key
from asknext.formats.exports.mermaid import mermaid
from asknext.formats.exports.selection import select
from asknext.formats.exports.svg import diagram, svg
from asknext.formats.exports.tree_json import json_text
from asknext.formats.exports.view import View
from asknext.formats.versions import Model

JSON, SVG = "application/json", "image/svg+xml"


class Format(NamedTuple):
    write: Callable[[View], str]
    media_type: str
    file_ending: str
    most_nodes: int


FORMATS = {
    "json": Format(json_text, JSON, ".json", limits.MAX_JSON_NODES),
    "dot": Format(dot, "text/vnd.graphviz", ".dot", limits.MAX_TEXT_NODES),
    "svg": Format(svg, SVG, ".svg", limits.MAX_DRAWN_NODES),
    "mermaid": Format(mermaid, "text/plain", ".mmd", limits.MAX_MERMAID_NODES),
    "key": Format(key, "text/plain", "-key.txt", limits.MAX_TEXT_NODES),
    "diagram": Format(diagram, SVG, "-diagram.svg", limits.MAX_TEXT_NODES),
}


def export(
    model: Model, format: str, title: str = "Tree", node: int = 0, depth: int | None = None
) -> str:
    chosen = FORMATS[format]
    return chosen.write(select(model, title, node, depth, chosen.most_nodes, format == "json"))
