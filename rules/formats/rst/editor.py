"""Edits to reStructuredText: indentation under directives, and where a line may not be broken."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from string import punctuation
from typing import ClassVar, get_args

from rules.document import Block, Document, Markup, MarkupKind, Tag
from rules.edit_batch import Edit, EditBatch
from rules.formats.editor import BLANK_LINE, Delimiters, Editor, Repair, blank_line_error, single_line_error
from rules.formats.rst.csv_cells import repair_csv_cells
from rules.formats.rst.numbering import renumber_lists
from rules.formats.rst.references import keep_targets
from rules.formats.rst.tables import repair_tables
from rules.formats.rst.titles import repair_titles
from rules.spans import Spans

_BODY_INDENT = "   "
_LIST_MARKER = r"(?:[-*+•]|\(?(?:\d+|#|[a-zA-Z]|[ivxlcdm]+|[IVXLCDM]+)[.)])"
_OPTION = re.compile(r"[ \t]*+:[\w-]+:(?: |$)")
_PROMPT = re.compile(r"[ \t]*+(?:>>>|\.\.\.) ")
_LINE_BLOCK = re.compile(r"[ \t]*+\| ")
# Directives whose content may begin on the marker's line, where others have a title.
_BEGIN_WITH_TEXT = {
    *("attention", "caution", "danger", "error", "hint", "important", "note", "seealso", "tip", "todo"),
    *("warning", "deprecated", "versionadded", "versionchanged", "versionremoved"),
    *("compound", "epigraph", "footer", "header", "highlights", "parsed-literal", "pull-quote"),
}


class RstEditor(Editor):
    container_markers = re.compile(rf"(?:[ \t]*+(?:{_LIST_MARKER}|\|)(?=[ \t]))*+[ \t]*")
    tight_markup = get_args(MarkupKind)
    special_characters = "\\`*_|"
    separator = "\\ "
    delimiters: ClassVar[Delimiters] = {
        "strong": (("**", "**"),),
        "emphasis": (("*", "*"),),
        "code": (("``", "``"),),
        "link": (("`", " <TARGET>`__"),),
    }

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._directives = [tag for tag in document.tags if tag.kind == "directive"]
        self._csv_tables = [tag for tag in self._directives if tag.name == "csv-table"]
        self._csv_spans = Spans((tag.start, tag.end + 1) for tag in self._csv_tables)

    def check_line_breaks(self, start: int, end: int, typed: str) -> None:
        block, further_lines = self.block_at(start), typed.split("\n")[1:]
        before = self.source[self.line_start(start) : start]
        has_text_after, has_blank_line = self.has_text_after(end), BLANK_LINE.search(typed)
        if directive := self._directive_head_at(start):
            adds_options = not has_text_after and all(map(_OPTION.match, further_lines))
            if _OPTION.match(before) and not adds_options:
                raise single_line_error("option")
            if has_blank_line and directive.name not in _BEGIN_WITH_TEXT:
                raise blank_line_error("directive")
        elif block is None:
            return
        elif block.kind == "term" and (has_text_after or start > block.start):
            raise single_line_error("term")
        elif block.kind == "code" and start > block.start:
            if has_text_after and _PROMPT.match(before) and not _PROMPT.match(further_lines[-1]):
                raise single_line_error("doctest statement")
            if has_blank_line and end < block.end and self._is_bare_doctest(block):
                raise blank_line_error("doctest")
        elif has_blank_line and _LINE_BLOCK.match(before) and "table" not in block.within:
            raise blank_line_error("line block")

    def indentation(self, start: int, end: int) -> str:
        """Return the prefix for new lines. A directive's head and a CSV row have no block to take it from."""
        line, line_end = self.lines.spans[self.lines.index(start)]
        directive = self._directive_head_at(start)
        if end > line_end or not (directive or start in self._csv_spans):
            return super().indentation(start, end)
        margin = self.margin(line, start)
        return self._body_indentation(start, margin) if directive and directive.start >= line else margin

    def continuation(self, block: Block, margin: str) -> str:
        opens_line = self.line_start(block.start) + len(margin) == block.start
        return margin if opens_line else self._body_indentation(block.start, margin)

    def padding(self, at: int) -> tuple[str, int]:
        return " " * (self.source[at - 1] != " "), 0

    def spellings(self, character: str) -> tuple[str, ...]:
        return ("\\" + character,) if character in punctuation else ()

    def keep_targets(self, edit: Edit) -> Iterator[Repair]:
        return keep_targets(self, edit)

    def other_delimiters(self, edit: Edit) -> Iterator[Repair]:
        """Yield a colon for a `::` that a space now hides, and the role for a literal with a backtick."""
        if self.source.startswith("::", edit.end):
            yield [Edit(edit.end, edit.end + 2, ": ::")]
        for markup in self.markup_near(edit):
            if self.source.startswith("``", markup.start) and "`" in edit.text:
                escaped = edit.text.replace("\\", "\\\\").replace("`", "\\`")
                opening, closing = (markup.start, markup.inner_start), (markup.inner_end, markup.end)
                yield [Edit(*opening, ":literal:`"), Edit(edit.start, edit.end, escaped), Edit(*closing, "`")]

    def is_markup(self, edit: Edit) -> bool:
        return edit.start in self._csv_spans and '"' in edit.text

    def repair_inline(self, batch: EditBatch, markup: Markup, inner: str) -> None:
        """Also keep a reworded `:term:` on its entry, which no parse of this file alone can check."""
        term = self.source[markup.start : markup.end].removeprefix(":term:`").removesuffix("`")
        is_bare_term = term == self.source[markup.inner_start : markup.inner_end] and markup.kind == "role"
        if (
            is_bare_term
            and inner == inner.strip() != ""
            and "<" not in inner
            and inner.lower() != term.lower()
        ):
            batch.add(markup.inner_end, markup.end, f" <{' '.join(term.split())}>`")
        else:
            super().repair_inline(batch, markup, inner)

    def repair(self, batch: EditBatch) -> None:
        super().repair(batch)
        self._keep_margins(batch)
        renumber_lists(self, batch)
        repair_titles(self, batch)
        repair_csv_cells(self._csv_tables, batch)
        repair_tables(self, batch)

    def _directive_head_at(self, offset: int) -> Tag | None:
        """Return the directive whose argument or options hold an offset."""
        index = bisect_right(self._directives, offset, key=lambda tag: tag.start) - 1
        if index < 0 or offset > (directive := self._directives[index]).end:
            return None
        head = self.source[directive.start : offset]
        return directive if "::" in head and not BLANK_LINE.search(head) else None

    def _body_indentation(self, start: int, margin: str) -> str:
        """Return the indentation for text that starts on the line of its field, footnote or directive."""
        spans = self.lines.spans
        for index in range(self.lines.index(start) + 1, len(spans)):
            if line := self.source[slice(*spans[index])].rstrip():
                indent = line.removesuffix(line.lstrip())
                return indent if len(indent) > len(margin) else margin + _BODY_INDENT
        return margin + _BODY_INDENT

    def _is_bare_doctest(self, block: Block) -> bool:
        """Return whether a block is a doctest that a blank line would end: one with no `::` before it."""
        is_literal = self.source[max(block.start - 200, 0) : block.start].rstrip().endswith("::")
        return self.source.startswith(">>>", block.start) and not is_literal

    def _keep_margins(self, batch: EditBatch) -> None:
        """Delete the space after a deleted first word, which would otherwise indent the line."""
        for edit in list(batch.edits):
            block = self.block_at(edit.start)
            if edit.text or not block or block.kind in ("code", "cell") or edit.end >= block.end:
                continue
            before = self.source[self.line_start(edit.start) : edit.start]
            is_first = edit.start == block.start or not before.strip()
            if is_first and self.source[edit.end] == " " and not self.source[edit.start].isspace():
                batch.add(edit.end, edit.end + 1, "")
