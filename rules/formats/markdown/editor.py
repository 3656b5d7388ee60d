"""Edits to Markdown: table cells, headings, code spans and fences."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from string import punctuation
from typing import ClassVar

from rules.document import Block, Markup
from rules.edit_batch import Edit, EditBatch
from rules.formats.editor import Delimiters, Editor, Repair, single_line_error
from rules.formats.markdown.front_matter_edits import repair_front_matter

_BACKTICKS = re.compile(r"`+")
_FENCE = re.compile(r"`{3,}|~{3,}")
_FOOTNOTE = re.compile(r"([ \t>]*)\[\^[^\]]+\]:")
_HTML_TAGS = {"emphasis": "em", "strong": "strong", "strike": "del"}
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_WRAP = re.compile(r"[ \t]*[\r\n][\s>]*")
_SPACES = re.compile(" +")
_PIPE = re.compile(r"(?<!\\)\|")


class MarkdownEditor(Editor):
    container_markers = re.compile(r"(?:[ \t]*+(?:>|(?:[-*+:]|\d{1,9}[.)])(?=[ \t])))*+[ \t]*")
    item_opening = re.compile(r"(?:\[[ xX]\][ \t]+)?")
    special_characters = "\\`*_[]<&~|#${"
    separator = "<!-- -->"
    delimiters: ClassVar[Delimiters] = {
        "strong": (("**", "**"), ("<strong>", "</strong>")),
        "emphasis": (("*", "*"), ("_", "_"), ("<em>", "</em>")),
        "code": (("`", "`"), ("`` ", " ``"), ("``` ", " ```"), ("<code>", "</code>")),
        "link": (("[", "](TARGET)"), ('<a href="TARGET">', "</a>")),
    }

    def escape(self, start: int, end: int, typed: str) -> str | None:
        """Escape text in a table, where a bare pipe would end the cell and a line end the row."""
        index = bisect_right(self.blocks, start, key=lambda block: block.start)
        for cell in self.blocks[max(index - 1, 0) : index + 1]:
            padding = self.source[start : cell.start] + self.source[cell.end : end]
            if cell.kind == "cell" and not padding.strip(" \t"):
                if "html" in cell.within:
                    return None
                is_emptied = not (
                    self.source[cell.start : start] + typed + self.source[end : cell.end]
                ).strip()
                if is_emptied and start < end and "|" not in self.source[self.line_start(start) : start]:
                    return "|"  # or the row's next pipe would become its opening one
                return self.escape_pipes(self.source[cell.start : start], typed).replace("\n", "<br>")
        return None

    def escape_pipes(self, before: str, typed: str) -> str:
        """Escape the pipes in text that follows `before` in its cell."""
        backslash = "\\" * before.endswith("\\")
        return _PIPE.sub(r"\\|", backslash + typed).removeprefix(backslash)

    def check_line_breaks(self, start: int, end: int, typed: str) -> None:
        block = self.block_at(start)
        is_inside = block and block.kind == "heading" and start > block.start and self.has_text_after(end)
        if block and is_inside and self.source.startswith("#", block.start):
            raise single_line_error("heading")

    def continuation(self, block: Block, margin: str) -> str:
        footnote = _FOOTNOTE.match(self.source, self.line_start(block.start), block.start)
        return footnote[1] + "    " if footnote else margin

    def padding(self, at: int) -> tuple[str, int]:
        spaces = len(found[0]) if (found := _SPACES.match(self.source, at)) else 0
        if self.source[at - 1] == "|":
            return " " * bool(spaces), max(spaces - 1, 0)
        return " " * (self.source[at - 1] in "-*+"), spaces  # after the marker of a list table's cell

    def spellings(self, character: str) -> tuple[str, ...]:
        """Return a backslash escape, and an entity for where that does not work, as in HTML."""
        if character not in punctuation:
            return ()
        return "\\" + character, _ENTITIES.get(character, f"&#{ord(character)};")

    def keep_targets(self, edit: Edit) -> Iterator[Repair]:
        """Yield `[new][old]` for a reference whose text is also its label."""
        for markup in self.markup_near(edit):
            closing = self.source[markup.inner_end : markup.end]
            if markup.kind in ("link", "image") and closing in ("]", "][]"):
                label = _WRAP.sub(" ", self.source[markup.inner_start : markup.inner_end])
                yield [Edit(markup.inner_end, markup.end, f"][{label}]")]

    def other_delimiters(self, edit: Edit) -> Iterator[Repair]:
        """Yield stars for underscores, which fail inside a word, and tags, which work anywhere."""
        for markup in self.markup_near(edit):
            opening, closing = (markup.start, markup.inner_start), (markup.inner_end, markup.end)
            if tag := _HTML_TAGS.get(markup.kind):
                if self.source[markup.start] == "_":
                    stars = "*" * (markup.inner_start - markup.start)
                    yield [Edit(*opening, stars), Edit(*closing, stars)]
                yield [Edit(*opening, f"<{tag}>"), Edit(*closing, f"</{tag}>")]
        for link in self.document.links:
            if link.target_span == (link.start, link.end) and (
                link.end <= edit.start or edit.end <= link.start
            ):
                between = self.source[link.end : edit.start] + self.source[edit.end : link.start]
                if len(between) < 4 and not between.count(" "):
                    bare = f"<{link.text}>" if link.text == link.target else f"[{link.text}]({link.target})"
                    yield [Edit(link.start, link.end, bare)]

    def repair(self, batch: EditBatch) -> None:
        super().repair(batch)
        repair_front_matter(batch)
        self._avoid_line_breaks(batch)
        for block in self.document.blocks:
            if block.kind == "code" and batch.is_edited_within(block.start, block.end):
                _repair_fence(batch, block)

    def repair_inline(self, batch: EditBatch, markup: Markup, inner: str) -> None:
        if markup.kind == "code" and inner:
            _repair_code_span(batch, markup, inner)
        else:
            super().repair_inline(batch, markup, inner)

    def _avoid_line_breaks(self, batch: EditBatch) -> None:
        """Delete the spaces that an edit brings together at the end of a line, where two break it."""
        for edit in list(batch.edits):
            block, line_end = self.block_at(edit.start), self.lines.spans[self.lines.index(edit.end)][1]
            if (
                block
                and block.kind == "paragraph"
                and line_end < block.end
                and not self.has_text_after(edit.end)
            ):
                before = self.source[self.line_start(edit.start) : edit.start]
                was_break = self.source.endswith("  ", 0, line_end) or edit.text.endswith("  ")
                if not was_break and (before + edit.text + self.source[edit.end : line_end]).endswith("  "):
                    batch.add(edit.end, line_end, "")


def _repair_code_span(batch: EditBatch, markup: Markup, inner: str) -> None:
    """Lengthen the backticks of a code span whose new code holds backticks."""
    opening = batch.source[markup.start : markup.inner_start]
    runs = set(_BACKTICKS.findall(inner))
    ticks = opening.strip()
    touches = opening == ticks and "`" in (inner[0], inner[-1])
    if ticks.startswith("`") and (ticks in runs or touches):
        while ticks in runs:
            ticks += "`"
        padding = " " * ("`" in (inner[0], inner[-1]))
        batch.rewrite(markup.start, markup.end, ticks + padding + inner + padding + ticks)


def _repair_fence(batch: EditBatch, block: Block) -> None:
    """Lengthen the fences of a block whose new code holds a fence."""
    source = batch.source
    opening = _FENCE.match(source, block.start)
    end = block.start + len(source[block.start : block.end].rstrip())
    if not opening or not source.endswith(opening[0], opening.end(), end):
        return
    mark = opening[0][0]
    closing = block.start + len(source[block.start : end].rstrip(mark))
    if not batch.is_edited_within(opening.end(), closing) or batch.touching(closing + 1, end):
        return
    inner_fence = re.compile(rf"[\r\n][ \t>]*+({mark}{{{len(opening[0])},}}+)[ \t]*+(?=[\r\n])")
    old, new = (
        inner_fence.findall(code)
        for code in (source[opening.end() : closing], batch.text(opening.end(), closing))
    )
    is_split = any(mark * 3 in source[edit.start : edit.end] for edit in batch.touching(block.start, end))
    if len(new) > len(old) and not is_split:
        fence = max(new, key=len) + mark
        batch.add(*opening.span(), fence)
        batch.add(closing, end, fence)
