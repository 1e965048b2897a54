"""A drawing in Graphviz's DOT language."""

from collections.abc import Iterator
from html import escape

from asknext.formats.exports import labels, limits
from asknext.formats.exports.labels import FAINT_INK, INK, Label
from asknext.formats.exports.view import Node, View

_FONT = f'fontname="Arial,Helvetica,sans-serif", fontcolor="{INK}", fontsize=11'
_STYLES = {"ask": "solid", "decide": "rounded", "cut": "dashed", "plan": "dashed"}
_THINNEST, _THICKEST = 0.8, 5


def dot(view: View) -> str:
    """With the answers on the edges, where other programs look for them."""
    return limits.joined(_lines(view.narrowed(), in_boxes=False))


def dot_to_draw(view: View) -> str:
    """With the answers inside each question's box: among many edges, labels get mixed up."""
    return limits.joined(_lines(view, in_boxes=True), limits.MAX_DRAWN_CHARACTERS)


def _lines(view: View, in_boxes: bool) -> Iterator[str]:
    caption = f'<TABLE BORDER="0" CELLPADDING="6">{_head(labels.caption(view))}</TABLE>'
    yield "digraph tree {\n"
    yield f"  graph [{_FONT}, rankdir=LR, nodesep=0.14, ranksep=0.6, pad=0.25];\n"
    yield f"  graph [labelloc=t, labeljust=l, label=<{caption}>];\n"
    yield f"  node [{_FONT}, shape=plain];\n"
    yield f"  edge [{_FONT}, arrowsize=0.5];\n"
    whole = view.nodes[view.root].share or 1
    for node in view.nodes.values():
        answers = [labels.branch_label(node, branch) for branch in node.branches]
        box = _box(view, node, answers if in_boxes else [])
        yield f"  n{node.id} [id=n{node.id}, class={node.kind}, label=<{box}>];\n"
        for place, (_, child, share) in enumerate(node.branches):
            width = _THINNEST + (_THICKEST - _THINNEST) * share / whole
            answer = (
                f'tailport="b{place}:e", headport="head:w"'
                if in_boxes
                else f"label=<{_text(answers[place])}>"
            )
            colour = labels.colours(view.nodes[child]).border
            yield f'  n{node.id} -> n{child} [{answer}, color="{colour}", penwidth={width:.1f}];\n'
    yield "}\n"


def _box(view: View, node: Node, answers: list[list[str]]) -> str:
    fill, border = labels.colours(node)
    rows = "".join(
        f'<HR/><TR><TD PORT="b{place}" ALIGN="RIGHT" BALIGN="RIGHT" BGCOLOR="white"'
        f' CELLPADDING="5">{_text(answer)}</TD></TR>'
        for place, answer in enumerate(answers)
    )
    return (
        f'<TABLE CELLBORDER="0" CELLSPACING="0" CELLPADDING="8" STYLE="{_STYLES[node.kind]}"'
        f' BGCOLOR="{fill}" COLOR="{border}">{_head(labels.node_label(view, node))}{rows}</TABLE>'
    )


def _head(label: Label) -> str:
    """Flush left, which still looks right where the viewer's font is not the one measured."""
    text = f'<FONT POINT-SIZE="13"><B>{_text(label.heading)}</B></FONT>'
    if label.details:
        text += f'<BR/><FONT POINT-SIZE="10" COLOR="{FAINT_INK}">{_text(label.details)}</FONT>'
    return f'<TR><TD PORT="head" ALIGN="LEFT" BALIGN="LEFT">{text}</TD></TR>'


def _text(lines: list[str]) -> str:
    # Even in these labels Graphviz would put the node's name for \N, and so on.
    return "<BR/>".join(escape(line).replace("\\", r"\\").replace("]", "&#93;") for line in lines)
