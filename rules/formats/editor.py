"""The `Editor` base class: how edits are indented, escaped and repaired so that the markup stays valid."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter
from os.path import commonprefix
from typing import ClassVar

from rules.document import Block, Document, Markup, MarkupKind, Run, Style
from rules.edit_batch import Edit, EditBatch
from rules.errors import RulesError
from rules.spans import Spans
from rules.text import Lines, Span

Repair = list[Edit]  # made beside an edit, or in its place if they overlap it
Delimiters = dict[MarkupKind, tuple[tuple[str, str], ...]]

BLANK_LINE = re.compile(r"(?>\r\n?|\n)[ \t>]*+(?>\r\n?|\n)")

_NOT_INDENTATION = re.compile(r"[^>\t]")
_MARKUP_NAMES = {"strong": "bold text", "strike": "struck text", "code": "code span"}
_START = attrgetter("start")


def blank_line_error(construct: str) -> RulesError:
    message = f"A blank line would break this {construct}. Leave it out, or select the whole {construct}."
    return RulesError("blank_line", message)


def single_line_error(construct: str) -> RulesError:
    message = f"This {construct} must stay on one line. To write more, select the whole line."
    return RulesError("single_line", message)


class Editor:
    """The editing rules for one document. `rules.edits` calls it, and a format overrides what it needs."""

    container_markers = re.compile("")  # the indentation, quote markers and list markers that open a line
    tight_markup: tuple[str, ...] = ("emphasis", "strong", "strike")  # no space may be inside the delimiters
    item_opening = re.compile("")  # what may stand between an item's marker and its text, such as a checkbox
    special_characters = ""  # the signs that most often are markup
    separator = ""  # shows nothing, and keeps the text on its two sides from being read together
    # The ways to open and close new inline markup, the plainest first. TARGET stands for a link's address.
    delimiters: ClassVar[Delimiters] = {}

    def __init__(self, document: Document) -> None:
        self.document, self.source = document, document.source
        self.lines = Lines(self.source)
        placed = (block for block in document.blocks if block.end > block.start or block.kind == "cell")
        fences = Spans((block.start + 1, block.end) for block in document.blocks if block.kind == "code")
        # A title on a fence's line is a block within the code's span, and would hide the code from a search.
        self.blocks = sorted((b for b in placed if b.kind != "term" or b.start not in fences), key=_START)

    def escape(self, start: int, end: int, typed: str) -> str | None:
        """Return the exact source for typed text if this span needs escaping, or else None."""
        return None

    def unescape(self, start: int, end: int) -> str:
        """Return a span's source as a person edits it."""
        return self.source[start:end]

    def check_line_breaks(self, start: int, end: int, typed: str) -> None:
        """Raise RulesError if this part of one line cannot take the several lines of `typed`."""

    def indentation(self, start: int, end: int) -> str:
        """Return the prefix that keeps a new line of this span inside the lists and quotes that hold it."""
        block, line = self.block_at(start), self.line_start(start)
        prefix = self._block_margin(block, start) if block else self.margin(line, start)
        is_lazy = block is not None and block.kind != "code" and line > block.start
        starts_with_text = self.source[start : start + 1] not in " \t>"
        if len(self.margin(line, start)) == start - line and not (is_lazy and starts_with_text):
            prefix = prefix[: start - line]  # the span itself holds the rest
        openings = (self.source[self.line_start(b.start) : b.start] for b in self.blocks_from(start + 1, end))
        return commonprefix([prefix, *openings])  # noqa: RUF071 (they are not paths)

    def continuation(self, block: Block, margin: str) -> str:
        """Return the prefix of a block's later lines, given the margin of its first."""
        return margin

    def paragraph_indentation(self, block: Block, prefix: str) -> str:
        """Return the prefix for text that adds a paragraph to a block whose lines start with `prefix`."""
        return prefix

    def padding(self, at: int) -> tuple[str, int]:
        """Return the spaces to write before the first text of an empty cell, and how many may make way."""
        return "", 0

    def repair(self, batch: EditBatch) -> None:
        """Add the edits that keep the markup valid to a batch, or raise RulesError if none can."""
        edited = [m for m in self.document.markup if batch.is_edited_within(m.inner_start, m.inner_end)]
        for markup in sorted(edited, key=lambda markup: markup.end - markup.start):
            inner = markup.inner_start, markup.inner_end
            is_delimited = markup.kind != "html" and markup.start <= inner[0] < inner[1] < markup.end
            only_inside = batch.touching(markup.start, markup.end) == batch.touching(*inner)
            if is_delimited and only_inside and batch.is_edited_within(*inner):
                text = batch.text(*inner)
                self._check_blank_line(markup, text)
                if markup.kind != "image":
                    self.repair_inline(batch, markup, text)

    def repair_inline(self, batch: EditBatch, markup: Markup, inner: str) -> None:
        """Repair markup whose content has become `inner`: drop it if empty, and move spaces outside."""
        core = inner.strip()
        if not core:
            batch.rewrite(markup.start, markup.end, inner)
        elif core != inner and markup.kind in self.tight_markup:
            before, _, after = inner.partition(core)
            opening = self.source[markup.start : markup.inner_start]
            closing = self.source[markup.inner_end : markup.end]
            batch.rewrite(markup.start, markup.end, before + opening + core + closing + after)

    # The next four supply candidates to `rules.formats.repairs`. Each is checked by parsing its result.

    def spellings(self, character: str) -> tuple[str, ...]:
        """Return up to two ways to write a character so that it is not markup, the plainer first."""
        return ()

    def keep_targets(self, edit: Edit) -> Iterator[Repair]:
        """Yield ways to keep the links that depend on the words that an edit changes."""
        return iter(())

    def other_delimiters(self, edit: Edit) -> Iterator[Repair]:
        """Yield other ways to write the inline markup round an edit or beside it."""
        return iter(())

    def is_markup(self, edit: Edit) -> bool:
        """Return whether an edit's text holds markup of a kind that a `Document` does not record."""
        return False

    def markup_near(self, edit: Edit) -> list[Markup]:
        """Return the inline markup that an edit is in or touches, the smallest first."""
        start, end = (
            self.with_emptied_markup(edit.start, edit.end) if not edit.text else (edit.start, edit.end)
        )
        near = [m for m in self.document.markup if m.start <= end and start <= m.end]
        return sorted((m for m in near if m.start < start or end < m.end), key=lambda m: m.end - m.start)

    def with_emptied_markup(self, start: int, end: int) -> Span:
        """Widen a span over the delimiters that hold nothing else."""
        for markup in reversed(self.document.markup):
            if (markup.inner_start, markup.inner_end) == (start, end) and markup.kind not in (
                "image",
                "html",
            ):
                start, end = markup.start, markup.end
        return start, end

    def runs_touching(self, start: int, end: int) -> list[Run]:
        """Return the mapped runs that overlap a span or touch its ends, in the source's order."""
        first = max(bisect_right(self.blocks, start, key=_START) - 1, 0)
        blocks = self.blocks[first : bisect_right(self.blocks, end, key=_START)]
        if any("table" in block.within for block in blocks):  # the lines of several cells may alternate
            blocks = [block for block in self.blocks if block.start <= end and start <= block.end]
        runs = (run for block in blocks for run in block.runs)
        return sorted(
            (r for r in runs if r.start is not None and r.start <= end and start <= (r.end or 0)), key=_START
        )

    def hidden(self, start: int, end: int) -> list[Span]:
        """Return the parts of a span that the page does not show as they are written."""
        gaps, at = [], start
        for run in self.runs_touching(start, end):
            first, last = run.start or 0, run.end or 0
            is_wrap = run.text == "\n" and "<" not in self.source[first:last]
            if is_wrap or (len(run.text) == last - first and not run.style & Style.LABEL):
                gaps.append((at, min(first, end)))
                at = max(at, last)
        return [(first, last) for first, last in (*gaps, (at, end)) if first < last]

    def block_at(self, offset: int) -> Block | None:
        index = bisect_right(self.blocks, offset, key=_START) - 1
        return self.blocks[index] if index >= 0 and offset <= self.blocks[index].end else None

    def blocks_from(self, start: int, end: int) -> list[Block]:
        """Return the blocks that begin within a span."""
        first, last = (bisect_left(self.blocks, at, key=_START) for at in (start, end))
        return self.blocks[first:last]

    def line_start(self, offset: int) -> int:
        return self.lines.starts[self.lines.index(offset)]

    def line_end_near(self, index: int) -> str:
        """Return the characters that end a line. For the last line, those of the one before."""
        index = min(index, len(self.lines.starts) - 2)
        return self.source[self.lines.spans[index][1] : self.lines.starts[index + 1]] if index >= 0 else "\n"

    def has_text_after(self, offset: int) -> bool:
        """Return whether anything but white space follows an offset on its line."""
        return bool(self.source[offset : self.lines.spans[self.lines.index(offset)][1]].strip())

    def margin(self, line_start: int, limit: int) -> str:
        """Return the container markers that open a line, with list markers turned into spaces."""
        match = self.container_markers.match(self.source, line_start, limit)
        return _NOT_INDENTATION.sub(" ", match[0]) if match else ""

    def _block_margin(self, block: Block, offset: int) -> str:
        if block.kind == "code" and not self.source.startswith(("```", "~~~", "<"), block.start):
            first = next((run.start for run in block.runs if run.start is not None), block.start)
            if first <= offset:
                return self.margin(self.line_start(first), first)
        return self.continuation(block, self.margin(self.line_start(block.start), block.start))

    def _check_blank_line(self, markup: Markup, inner: str) -> None:
        """Refuse a blank line inside inline markup, unless the writer has closed the markup themselves."""
        is_closed = self.source[markup.inner_end : markup.end].strip()[:1] in inner
        if BLANK_LINE.search(inner.strip() if markup.kind in self.tight_markup else inner) and not is_closed:
            raise blank_line_error(_MARKUP_NAMES.get(markup.kind, markup.kind))
