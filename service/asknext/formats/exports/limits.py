"""How large an export may be. docs/exports.md states each of these."""

from collections.abc import Iterable

from asknext.errors import Refusal

MAX_JSON_NODES = 250_000
MAX_TEXT_NODES = 100_000
MAX_DRAWN_NODES = 1_000
MAX_DRAWING_SECONDS = 10
MAX_CHARACTERS = 100_000_000
MAX_CELLS = 5_000_000
MAX_DRAWN_CHARACTERS = 1_000_000
# Mermaid itself draws no more than this, unless it is configured to.
MAX_MERMAID_NODES, MAX_MERMAID_CHARACTERS = 500, 50_000

_IN_PARTS = "and then for what lies below a cut with `node`."


def too_large(because: str) -> Refusal:
    return Refusal(
        "export_too_large", f"This export {because}. Ask for a smaller `depth`, {_IN_PARTS}"
    )


def too_many_nodes(most: int, depth_that_fits: int) -> Refusal:
    advice = f"Ask for `depth={depth_that_fits}` or less, {_IN_PARTS}"
    return Refusal(
        "export_too_large",
        f"This export has more than {most:,} nodes, which is the limit of its format. "
        + (advice if depth_that_fits else "Its first question has too many: ask for `format=key`."),
    )


def joined(pieces: Iterable[str], most: int = MAX_CHARACTERS) -> str:
    """Stops taking pieces as soon as they are too many."""
    kept, size = [], 0
    for piece in pieces:
        size += len(piece)
        if size > most:
            raise too_large(f"has more than {most:,} characters")
        kept.append(piece)
    return "".join(kept)
