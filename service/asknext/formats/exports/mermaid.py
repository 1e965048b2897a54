"""A drawing as a Mermaid flowchart."""

import re
from collections import defaultdict
from collections.abc import Iterator

from asknext.formats.exports import labels, limits
from asknext.formats.exports.labels import INK, Label
from asknext.formats.exports.view import View

_SHAPES = {"ask": '["{}"]', "decide": '(["{}"])', "cut": '[["{}"]]', "plan": '[["{}"]]'}
# Mermaid reads a label as HTML, Markdown, maths and icons, and finds directives and `direction TB`
# even inside quotes. So only what is inert in all of them is left as it is.
_ACTIVE = re.compile(
    r"""[^\w ,./·≤≥%()-] | %(?=%) | (?<=direction)[ ]
    | (?<![^\W_])_ | _(?![^\W_])  # emphasis
    | -(?!\w) | (?<=\d)[.)](?!\d)  # lists""",
    re.VERBOSE,
)


def mermaid(view: View) -> str:
    return limits.joined(
        (line + "\n" for line in _lines(view.narrowed())), limits.MAX_MERMAID_CHARACTERS
    )


def _lines(view: View) -> Iterator[str]:
    yield "flowchart LR"
    yield f'  caption["{_label(labels.caption(view))}"]'
    yield "  style caption fill:none,stroke:none"
    coloured = defaultdict(list)
    for node in view.nodes.values():
        coloured[labels.colours(node)].append(f"n{node.id}")
        yield f"  n{node.id}" + _SHAPES[node.kind].format(_label(labels.node_label(view, node)))
        for branch in node.branches:
            yield f'  n{node.id} -->|"{_text(labels.branch_label(node, branch))}"| n{branch.node}'
    for number, ((fill, border), members) in enumerate(coloured.items()):
        yield f"  classDef c{number} fill:{fill},stroke:{border},color:{INK}"
        yield f"  class {','.join(members)} c{number}"


def _label(label: Label) -> str:
    return _text(label.heading + label.details)


def _text(lines: list[str]) -> str:
    return "<br>".join(_ACTIVE.sub(lambda found: f"#{ord(found[0])};", line) for line in lines)
