"""Rules for Markdown tables that do not render as written."""

import re
from collections.abc import Iterator
from itertools import groupby

from rules.checks import Context, Hit, rule
from rules.checks.helpers import (
    is_raw_html,
    line_at,
    lines_of,
    paragraphs,
    source_lines,
    trimmed,
)
from rules.checks.prose import passages_where
from rules.document import Block, Document
from rules.formats.registry import format_of
from rules.passages import Passage

_PIPE = re.compile(r"(?<!\\)\|")
_DIVIDER = re.compile(r"(?=.*\|)(?=.*--)[-:| \t]+")


@rule(
    "structure.table_broken",
    summary="A table is shown as a paragraph of pipes",
    why="A table needs a row of dashes under its header, with as many cells as the header.",
    bad="| Name | Size |\n⟦| --- |⟧\n| a | 1 |",
    good="| Name | Size |\n| --- | --- |\n| a | 1 |",
    severity="error",
)
def table_broken(context: Context) -> Iterator[Hit]:
    document = context.document
    for block in paragraphs(document, _with_a_pipe(context)) if format_of(document).has_markup else ():
        yield from _broken(block, document)


@passages_where
def _with_a_pipe(passage: Passage) -> bool:
    return "|" in passage.block.text


def _broken(block: Block, document: Document) -> Iterator[Hit]:
    markup, spans = format_of(document), list(lines_of(block, document))
    rows = [document.source[start:end] for start, end in spans]
    divider = next((n for n, row in enumerate(rows) if n and _DIVIDER.fullmatch(row)), None)
    if divider is not None and "|" in rows[divider - 1]:
        header, dashes = len(_cells(rows[divider - 1])), len(_cells(rows[divider]))
        if not markup.has_pipe_tables:
            message = f"This is a Markdown table, which {markup.language} shows as text."
        elif header != dashes:
            message = f"The header has {header} cells and this row has {dashes}, so no table is shown."
        else:
            message = "This table is shown as text. Put a blank line before it, and dashes in every cell."
        yield Hit(*spans[divider], message)
    elif markup.has_pipe_tables and all(row[:1] == row[-1:] == "|" and len(_cells(row)) > 1 for row in rows):
        message = "These rows are shown as text. They need a header and a row of dashes, with no blank line."
        yield Hit(*spans[0], message, severity="warning")


@rule(
    "structure.table_row",
    summary="A table row has more cells than the header, or is not meant as a row",
    why="Extra cells are dropped without a word. A pipe parts cells even inside code, unless it is escaped.",
    bad="| Flag | Values |\n| --- | --- |\n⟦| mode | `on|off` |⟧",
    good="| Flag | Values |\n| --- | --- |\n| mode | `on\\|off` |",
)
def table_row(context: Context) -> Iterator[Hit]:
    document = context.document
    if not format_of(document).drops_extra_cells:
        return
    cells = (block for block in document.blocks if block.kind == "cell" and not is_raw_html(block, document))
    has_borders, width = False, 0
    for _, in_row in groupby(cells, lambda cell: source_lines(context).index(cell.start)):
        first = next(in_row)
        line_start, line_end = line_at(context, first.start)
        pipe = document.source.find("|", line_start, first.start)
        start, end = trimmed(document, pipe if pipe >= 0 else first.start, line_end)
        row = document.source[start:end]
        if "table_head" in first.within:
            has_borders, width = row.startswith("|"), len(_cells(row))
        elif width and any(_cells(row)[width:]):
            yield Hit(start, end, f"Only {width} cells of this row are shown. Write a pipe in a cell as \\|.")
        elif row and has_borders and "|" not in row:
            yield Hit(start, end, "This line has become a row of the table. Put a blank line before it.")


def _cells(row: str) -> list[str]:
    cells = [cell.strip() for cell in _PIPE.split(row.removeprefix("|"))]
    return cells if cells[-1] else cells[:-1]
