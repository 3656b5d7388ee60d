"""Finds the blocks of a sanitised page without reading their contents, far faster than an outline."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rules.formats.elements import BLOCKS

LARGE = 2500  # characters of HTML. A smaller container is taken whole.

_START = re.compile(rf"<({'|'.join(sorted(BLOCKS))})(?: [^>]*)?>")
_EDGES = {tag: re.compile(rf"<(/?){tag}[ >]") for tag in BLOCKS}
_CONTAINERS = {"table", "tbody", "ul", "ol", "dl", "div", "section", "blockquote"}


class HtmlBlock(NamedTuple):
    """An element, with any loose text before it. `tag` is "" for loose text at the end."""

    tag: str
    start: int
    end: int
    start_tag: str = ""
    inner_start: int = 0
    inner_end: int = 0

    @property
    def is_divisible(self) -> bool:
        """Whether it is a large container, whose children make sense apart. A set of tabs is not."""
        is_tabs = self.tag == "div" and "tab" in self.start_tag
        return self.tag in _CONTAINERS and self.end - self.start > LARGE and not is_tabs


def blocks_in(html: str, start: int, end: int) -> Iterator[HtmlBlock]:
    """Yield the outermost blocks between two offsets."""
    while found := _START.search(html, start, end):
        tag = found[1]
        inner_end, after = _end_tag(html, tag, found.end(), end)
        yield HtmlBlock(tag, start, after, found[0], found.end(), inner_end)
        start = after
    if html[start:end].strip():
        yield HtmlBlock("", start, end)


def _end_tag(html: str, tag: str, start: int, end: int) -> tuple[int, int]:
    """Return the span of an element's end tag, or an empty one at `start` if it has none."""
    closing = f"</{tag}>"
    at = -1 if tag == "hr" else html.find(closing, start, end)
    if at < 0:
        return start, start
    if html.find(f"<{tag}", start, at) < 0:  # as nearly always, so there is nothing to count
        return at, at + len(closing)
    depth = 1
    for edge in _EDGES[tag].finditer(html, start, end):
        depth += -1 if edge[1] else 1
        if not depth:
            return edge.span()
    return start, start
