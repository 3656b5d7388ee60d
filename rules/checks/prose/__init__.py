"""What the spelling, grammar and style rules share: the document's prose, and ways to report on it."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, cast

from rules.checks.context import Context, per_document
from rules.checks.memory import Notes
from rules.passages import Passage, prose_passages

T = TypeVar("T")

_TOKENS_TAKE = 4  # times the room of what is noted on other text


@per_document
def passages(context: Context) -> tuple[Passage, ...]:
    return prose_passages(context.document)


@per_document
def notes(context: Context) -> dict[Passage, Notes]:
    """Return each passage's notes. They are shared with every passage that reads and is written the same."""
    found = {}
    for passage in passages(context):
        block = passage.block
        written = context.document.source[block.start : block.end]
        styles = tuple([run.style for run in passage.runs])
        content = block.kind, block.within, block.level, written, passage.text, passage.offsets, styles
        found[passage] = context.memory.notes_on(content, len(written))
    return found


def remembered(context: Context, compute: Callable[[str], T], text: str) -> T:
    """Return `compute` of some part of the document, such as all its code, which most edits leave alone."""
    known = context.memory.notes_on(text, len(text) // _TOKENS_TAKE)
    if compute not in known:
        known[compute] = compute(text)
    return cast(T, known[compute])


def per_passage(compute: Callable[[Passage], T]) -> Callable[[Context], list[tuple[Passage, T]]]:
    """Make a function of one passage into one of all passages, which runs only on those not seen before.

    The result outlives the document, so it may hold offsets in the passage's text, but none in the source.
    """

    @wraps(compute)
    def each(context: Context) -> list[tuple[Passage, T]]:
        return [
            (passage, known[compute] if compute in known else known.setdefault(compute, compute(passage)))
            for passage, known in notes(context).items()
        ]

    return each


def passages_where(test: Callable[[Passage], object]) -> Callable[[Context], list[Passage]]:
    """Make a test of one passage into a function that returns those that pass it. See `per_passage`."""
    results = per_passage(test)
    return wraps(test)(lambda context: [passage for passage, result in results(context) if result])
