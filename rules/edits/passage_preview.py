"""Previews a change of plain words in a long document by parsing only the passage round them.

A preview otherwise parses the whole document twice. Anything but the plain case is left to that, and
applying a suggestion always verifies the whole.
"""

import re
from dataclasses import dataclass

from msgspec.structs import replace

from rules.document import Block, Document
from rules.edit_batch import Edit
from rules.edits.intent import reparse
from rules.edits.preview import Preview, preview
from rules.edits.verifying import plan
from rules.errors import RulesError

LONG_DOCUMENT = 50_000  # characters

_PLAIN = re.compile(r"(?:[^\W_]|[ ,.;?!'’\"“”()–—-])*")


@dataclass(frozen=True)
class Passage:
    """A change, with offsets from the start of the passage."""

    expected: Document  # its source, and the changed block as the whole document has it
    edit: Edit


def passage_of(document: Document, start: int, end: int, text: str) -> Passage | None:
    """Cut the passage out without parsing. Return None if the change may reach further."""
    source = document.source
    if len(source) < LONG_DOCUMENT or not _PLAIN.fullmatch(source[start:end] + text):
        return None
    block = next((each for each in document.blocks if each.start <= start and end <= each.end), None)
    if block is None or block.kind not in ("paragraph", "cell", "term"):  # links name a heading by its words
        return None
    outermost = [each for each in document.blocks if not each.within]
    before = max((each.start for each in outermost if each.start < block.start), default=0)
    after = min((each.end for each in outermost if each.end > block.end), default=len(source))
    first = source.rfind("\n", 0, before) + 1
    last = source.find("\n", after - 1) + 1 or len(source)
    expected = Document(
        source[first:last], document.syntax, "", (_moved(block, -first),), settings=document.settings
    )
    return Passage(expected, Edit(start - first, end - first, text))


def _moved(block: Block, by: int) -> Block:
    runs = tuple(
        run if run.start is None or run.end is None else replace(run, start=run.start + by, end=run.end + by)
        for run in block.runs
    )
    return replace(block, start=block.start + by, end=block.end + by, runs=runs)


def preview_passage(passage: Passage, *, html: bool = False) -> Preview | None:
    """Return None if the block reads differently out of its document, or if the change needs a repair."""
    edit = passage.edit
    try:
        alone = reparse(passage.expected, passage.expected.source)
        if passage.expected.blocks[0] in alone.blocks and plan(alone, edit.start, edit.end, edit.text) == [
            edit
        ]:
            return preview(alone, edit.start, edit.end, edit.text, html=html)
    except RulesError:
        pass
    return None
