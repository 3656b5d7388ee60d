"""From the lines that docutils works on back to the source.

docutils cuts lines from the left as it enters lists and quotes, and keeps each line's row. Only a table
also cuts them from the right, and `View` notes by how much. So any line's columns follow from its length.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from docutils.statemachine import StringList

from rules.formats.excerpt import Excerpt, Piece
from rules.text import Span

_TAB_WIDTH = 8
_PADDING = "\0"  # follows each double-width character while a table is cut up
_LOOK_AHEAD = 30  # lines between a directive's marker and the text that it is asked about
_CSV_HEADER = re.compile(r"^([ \t]*+):header:(?P<cells>.*(?:\n\1[ \t]+\S.*)*)", re.MULTILINE)
_CSV_ROWS = re.compile(r"\n[ \t]*\n(?P<cells>.*)", re.DOTALL)
_CSV_GAP = 500  # between the text of one cell and the next
_AS_SPACES = re.compile("[\v\f\x1c\x1d\x1e\x85\u2028\u2029]")  # else docutils ends a line there


class View(StringList):
    """In place of a file name, each line has the number of characters cut from its right end."""

    def get_2D_block(self, top: int, left: int, bottom: int, right: int, strip_indent: bool = True) -> Any:
        block = super().get_2D_block(top, left, bottom, right, strip_indent)
        for n, cell in enumerate(block.data):
            line = self.data[top + n]
            end = max(line.find(cell, left), 0) + len(cell) if cell else min(left, len(line))
            cut, row = block.items[n]
            block.items[n] = str(int(cut) + len(line) - end - line.count(_PADDING, end)), row
        return block


class LineMap:
    def __init__(self, source: str) -> None:
        self._source = source
        self._typed = _AS_SPACES.sub(" ", source.removesuffix("\n")).split("\n")
        self._starts = list(accumulate((len(line) + 1 for line in self._typed), initial=0))
        self._rows = [line.expandtabs(_TAB_WIDTH).rstrip() for line in self._typed]
        self._regions: list[Span] = []

    def view(self) -> View:
        return View(self._rows, items=[("0", row) for row in range(len(self._rows))])

    def row_span(self, row: int) -> Span:
        """A line without its indentation; the nearest line before it, if it is blank."""
        row = min(max(row, 0), len(self._rows) - 1)
        while row and not self._rows[row]:
            row -= 1
        line = self._typed[row]
        end = self._starts[row] + len(line.rstrip())
        return end - len(line.strip()), end

    def span(self, view: StringList, first: int, last: int) -> Span:
        """The extent of `view[first : last + 1]`, without blank lines at its end."""
        if not isinstance(view, View):
            at = self._regions[0][0] if self._regions else 0
            return at, at
        last = min(last, len(view) - 1)
        while last > first and not view[last].strip():
            last -= 1
        ends = [self.map_text(view[n].strip(), view, n) for n in (first, last)]
        start = ends[0].span(0, 0)[0]
        return start, max(start, ends[1].span(0, len(ends[1].text))[1])

    def empty_cell(self, cell: View) -> int:
        """Where the text of a table's empty cell would start, or the end of a line that stops before it."""
        cut, row = cell.items[0]
        return self._expanded(row).span(0, len(self._rows[row]) - int(cut))[1]

    def enter(self, span: Span) -> None:
        """Name the directive that holds lines which docutils makes anew: a CSV table's header and rows."""
        found = (pattern.search(self._source, *span) for pattern in (_CSV_HEADER, _CSV_ROWS))
        self._regions = [match.span("cells") for match in found if match]

    def map_text(self, text: str, view: StringList, index: int) -> Excerpt:
        """Map text whose lines are parts of consecutive lines of a view, from about `index` on."""
        parts = text.split("\n")
        if not isinstance(view, View):
            return Excerpt(self._in_csv(parts))
        index = max(index, 0)
        for first in range(index, min(index + _LOOK_AHEAD, len(view) - len(parts) + 1)):
            if all(part in view.data[first + n] for n, part in enumerate(parts)):
                return Excerpt(self._in_view(parts, view, first))
        at = self.row_span(view.items[min(index, len(view) - 1)][1])[0] if view else 0
        return Excerpt([(text, at, at)])

    def map_quoted(self, text: str, view: View, row: int) -> Excerpt:
        """Map the source that a message quotes, given any one of its rows."""
        parts = text.split("\n")
        for first in range(min(row, len(view) - len(parts)), max(row - len(parts), -1), -1):
            if all(part in view.data[first + n] for n, part in enumerate(parts)):
                return Excerpt(self._in_view(parts, view, first))
        return self.map_text(text, view, row)

    def _in_view(self, parts: list[str], view: View, first: int) -> Iterator[Piece]:
        for n, part in enumerate(parts):
            line, (cut, row) = view.data[first + n], view.items[first + n]
            column = len(self._rows[row]) - int(cut) - len(line) + _column_in(line, part)
            newline = "\n" if n < len(parts) - 1 else ""
            start, line_end = self._starts[row], self._starts[row + 1] - 1
            if column < 0 or not self._rows[row].startswith(part, column):
                yield part + newline, start, start
            elif "\t" not in self._typed[row] and start + column + len(part) == line_end and not int(cut):
                yield (
                    self._source[start + column : line_end] + newline,
                    start + column,
                    line_end + len(newline),
                )
            else:
                pieces = self._expanded(row).cut(column, column + len(part))
                yield from pieces
                end = pieces[-1][2] if pieces else line_end
                # In a table, other cells lie between one line of this one and the next.
                yield (newline, end, end) if int(cut) else (newline, end, line_end + 1)

    def _expanded(self, row: int) -> Excerpt:
        pieces, start, width = [], self._starts[row], 0
        for match in re.finditer(r"\t|[^\t]+", self._typed[row]):
            span = start + match.start(), start + match.end()
            text = " " * (_TAB_WIDTH - width % _TAB_WIDTH) if match[0] == "\t" else self._source[slice(*span)]
            pieces.append((text, *span))
            width += len(text)
        return Excerpt(pieces)

    def _in_csv(self, parts: list[str]) -> Iterator[Piece]:
        """Cells are read in order, with only quotes, commas and white space between them."""
        for chunk in re.findall(r'["\n]|[^"\n]+', "\n".join(parts)):  # CSV doubles its quotes
            yield self._next_in_csv(chunk)

    def _next_in_csv(self, chunk: str) -> Piece:
        for n, (at, end) in enumerate(self._regions):
            found = self._source.find(chunk, at, min(end, at + len(chunk) + _CSV_GAP))
            if found >= 0:
                self._regions[: n + 1] = [(found + len(chunk), end)]
                return chunk, found, found + len(chunk)
        at = self._regions[0][0] if self._regions else 0
        return chunk, at, at


def _column_in(line: str, part: str) -> int:
    if line.startswith(part):
        return 0
    if line.startswith(f":{part}:"):
        return 1
    return len(line) - len(part) if line.endswith(part) else line.find(part)
