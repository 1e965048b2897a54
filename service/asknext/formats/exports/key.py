"""A numbered identification key, to print."""

from collections.abc import Iterator

from asknext.formats.exports import phrases
from asknext.formats.exports.conditions import Condition
from asknext.formats.exports.limits import joined
from asknext.formats.exports.phrases import name, percent
from asknext.formats.exports.view import Node, View

_LEAD_WIDTH = 44  # the column at which a lead's dots end
_INDENT = " " * 6


def key(view: View) -> str:
    return joined(line + "\n" for line in _lines(view.narrowed()))


def _lines(view: View) -> Iterator[str]:
    steps = [node for node in view.nodes.values() if node.kind == "ask"]
    numbers = {node.id: number for number, node in enumerate(steps, 1)}
    came_from = {child: numbers[node.id] for node in steps for _, child, _ in node.branches}

    def outcome(node: Node) -> str:
        if node.kind == "ask":
            return f"go to {numbers[node.id]}"
        share = f"  [{phrases.share_of(node)}]"
        if node.kind == "decide":
            return f"decide {name(view.decisions[node.decision])}{share}"
        if node.kind == "plan":
            return f"cut here: ask the service, which plans the rest{share}"
        return f"cut here: see the key from node {node.id}{share}"

    yield f"Identification key: {view.title}"
    yield from phrases.remarks(view)
    if not steps:
        yield f"\nAsk nothing: {outcome(view.nodes[view.root])}"
        return
    yield "Start at 1, and follow the line that fits. [Brackets] give the share of all cases."
    for number, node in enumerate(steps, 1):
        back = f", from {came_from[node.id]}" if number > 1 else ""
        asked = name(node.feature["name"]) + phrases.unit_of(node.feature)
        yield f"\n{f'{number}.':<3} {asked}  [{phrases.price(node)}, {percent(node.share)}{back}]"
        if node.feature.get("question") and not node.again:
            yield f"    {phrases.visible(node.feature['question'])}"
        for condition, child, _ in node.branches:
            *above, last = _lead(condition) if len(node.branches) > 1 else [phrases.ANY_RESULT]
            yield from (_INDENT + line for line in above)
            yield f"{_INDENT}{f'{last} ...':.<{_LEAD_WIDTH}} {outcome(view.nodes[child])}"


def _lead(condition: Condition) -> list[str]:
    """A long list takes several lines, each but the last ending in a comma."""
    first, *others = phrases.alternatives(condition)
    lines = [first]
    for outcome in others:
        lines[-1] += ","
        if len(lines[-1]) + len(outcome) < _LEAD_WIDTH - 4:
            lines[-1] += f" {outcome}"
        else:
            lines.append(outcome)
    return lines
