"""The directives that give their body's indentation a meaning: list tables and glossaries."""

import re
from functools import partial

from rules.formats.builder import Builder, Element
from rules.formats.myst.fences import Fence
from rules.formats.myst.page import MystPage
from rules.text import Span

_ROW = re.compile(r"( *)([*+-] +[*+-])(?: +|$)")
_CELL = re.compile(r"( *)([*+-])(?: +|$)")


def add_glossary(page: MystPage, fence: Fence) -> None:
    """Make each outermost line a term, and what is indented under it ordinary Markdown."""
    lines = [line for line in page.lines[fence.body.start : fence.body.stop] if not page.is_blank(line)]
    if any(page.margin(line).strip() == ":" for line in lines):  # it is a definition list already
        return
    width = 0
    for line in lines:
        extra = page.depth(line) - page.depth(lines[0])
        if extra > 0:
            width = width or extra
            page.dedent(line.start, min(width, extra))
        elif not page.words(line).startswith(("%", "(", "```", "~~~", ":::", "{")):
            page.title(line.text_start, line.end, "box-title")
            width = 0


def is_list_table(page: MystPage, fence: Fence) -> bool:
    first = next(
        (line for line in page.lines[fence.body.start : fence.body.stop] if not page.is_blank(line)), None
    )
    return first is not None and _ROW.match(page.text, first.start, first.end) is not None


def add_list_table(page: MystPage, fence: Fence) -> None:
    """Make a list of lists a table. Its markers open the rows and cells, and are hidden."""
    heads = fence.option(page, "header-rows")
    table = _Table(page.builder, int(heads) if heads.isdecimal() and len(heads) < 4 else 0)
    row_column = cell_column = width = -1
    for line in page.lines[fence.body.start : fence.body.stop]:
        row, cell = (pattern.match(page.text, line.start, line.end) for pattern in (_ROW, _CELL))
        if row and row_column in (-1, len(row[1])):
            row_column, cell_column, marker = len(row[1]), row.end(2) - 1 - line.start, row
        elif cell and len(cell[1]) == cell_column:
            marker = cell
        else:
            page.dedent(line.start, min(page.depth(line), width) - fence.width)
            continue
        width = max(marker.end() - line.start, cell_column + 2)
        page.dedent(line.start, len(marker[1]) - fence.width)
        span = (marker.end(2), marker.end(2)) if marker.end() == line.end else None
        page.block(*marker.span(2), partial(table.open_cell, span, starts_row=marker is row))


class _Table:
    """Its elements close with the directive's own."""

    def __init__(self, builder: Builder, header_rows: int) -> None:
        self._builder, self._header_rows, self._rows = builder, header_rows, 0
        self._open: dict[str, Element] = {}

    def open_cell(self, span: Span | None, *, starts_row: bool) -> None:
        """Start a cell. `span` is where its text would go, if none follows its marker."""
        if starts_row or not self._rows:
            if not self._rows:
                self._builder.open("table")
            if self._rows in (0, self._header_rows):
                self._reopen("section", "thead" if self._rows < self._header_rows else "tbody")
            self._rows += 1
            self._reopen("row", "tr")
        self._reopen("cell", "th" if self._rows <= self._header_rows else "td", span)

    def _reopen(self, part: str, tag: str, span: Span | None = None) -> None:
        if part in self._open:
            self._builder.close(self._open[part])
        self._open[part] = self._builder.open(tag, span=span)
