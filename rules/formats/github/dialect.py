"""Characters to insert so that pulldown-cmark reads a text as GitHub's own parser, cmark-gfm, does.

They go only into the copy that is parsed, and stand for no part of the source.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import punctuation
from typing import Any

from rules.spans import Spans

Insertion = tuple[int, str]
_Events = Sequence[tuple[str, Any, int, int]]

# One rare character of each class that decides whether a delimiter can open or close.
LETTER, PUNCTUATION, SPACE = FILLERS = "\ue000", "\u2e00", "\u2008"

_DELIMITER_ROW = re.compile(
    r"\n[ \t>]*+(?=[-:| \t]*[|:])\|?(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++[ \t]*+$", re.MULTILINE
)
_LONE_TAG = re.compile(r"\n</?[A-Za-z][^<>\n]*+>[ \t]*+$", re.MULTILINE)
_DISPUTED = re.compile(r"[~*_](?:(?<=~)~*+|(?<=[^\0-\x7f][*_])[*_]*+|(?<![*_].)(?<!~)[*_]*+(?=[^\0-\x7f]))")
_NAMED_BY_ITS_TEXT = ("Shortcut", "Collapsed", "Autolink", "Email")


def block_openings(text: str, events: _Events) -> Iterator[Insertion]:
    """Yield what makes a block start where cmark-gfm starts one, and pulldown-cmark goes on with a paragraph.

    That is at a table with no outer pipes, and at a lone tag straight after a list, quote or table.
    """
    if not (_DELIMITER_ROW.search(text) or _LONE_TAG.search(text) or "]\n" in text or text.endswith("]")):
        return
    line = container_end = 0
    for (kind, _, start, end), following in pairwise(events):
        if kind == "TaskListMarker" and text[end : end + 1] in "\n":  # with no space after it, it is text
            yield end, LETTER
        elif kind in ("SoftBreak", "HardBreak"):
            row = _DELIMITER_ROW.match(text, end - 1)
            if row and text.find("\n", line) == end - 1:
                yield from ((at, "|") for at in (line, following[2]) if text[at] != "|")
            elif following[0] == "InlineHtml" and end < container_end and _LONE_TAG.match(text, end - 1):
                yield end, "\n"
        elif kind == "TableRow" and _LONE_TAG.match(text, start - 1):
            yield start, "\n"
        elif kind in ("Item", "BlockQuote"):
            container_end = max(container_end, end)
        if kind in ("SoftBreak", "HardBreak", "Paragraph", "Item"):
            line = following[2] - (text[following[2] - 1 : following[2]] == "\\")


def effective(insertions: list[Insertion], events: _Events) -> list[Insertion]:
    """Return the insertions without the pipes that opened no table, and would be shown."""
    tables = Spans((start, end) for kind, _, start, end in events if kind == "Table")
    return [(at, inserted) for at, inserted in insertions if inserted != "|" or at in tables]


def delimiter_fillers(text: str, events: _Events) -> Iterator[Insertion]:
    """Yield what makes each `*`, `_` and `~` open and close as in cmark-gfm.

    There a symbol such as `€` or an emoji counts as a letter, and tildes follow the same rule as stars.
    """
    runs = [(run.span(), list(_fillers(text, *run.span()))) for run in _DISPUTED.finditer(text)]
    if runs := [run for run in runs if run[1]]:
        is_prose = _prose(len(text), events)
        for (start, _), fillers in runs:
            if is_prose[start] and text[start - 1] != "\\":
                yield from fillers


def _fillers(text: str, start: int, end: int) -> Iterator[Insertion]:
    before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
    classes = _class_of(before), _class_of(after)
    if text[start] == "~" and classes == (LETTER, LETTER) and end - start == 1:
        yield from ((start, PUNCTUATION), (end, PUNCTUATION))
    elif text[start] == "~" and classes == (PUNCTUATION, LETTER) and end - start == 2 and before not in "*_":
        yield start, SPACE
    elif text[start] == "~" and classes == (LETTER, PUNCTUATION) and end - start == 2 and after not in "*_":
        yield end, SPACE
    else:
        for at, neighbour in ((start, before), (end, after)):
            if not neighbour.isascii() and unicodedata.category(neighbour).startswith("S"):
                yield at, LETTER


def _class_of(character: str) -> str:
    if character.isspace():
        return SPACE
    return PUNCTUATION if character in punctuation or unicodedata.category(character)[0] == "P" else LETTER


def _prose(length: int, events: _Events) -> bytearray:
    """Mark the text and its delimiters, but no code, tag, address or label."""
    marks, skip_to = bytearray(length), 0
    for kind, data, start, end in events:
        if kind == "CodeBlock" or (kind in ("Link", "Image") and data["link_type"] in _NAMED_BY_ITS_TEXT):
            skip_to = max(skip_to, end)
        elif start < skip_to:
            continue
        elif kind == "Text":
            marks[start:end] = b"\1" * (end - start)
        elif kind in ("Emphasis", "Strong", "Strikethrough"):
            marks[start] = marks[end - 2] = marks[end - 1] = 1
    return marks
