"""Takes out what two long pages share before they are compared, so that only the changes cost time."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rules.diff.html_blocks import HtmlBlock, blocks_in
from rules.diff.sequences import common

_KEPT = 3  # unchanged blocks beside a change, which may have been joined to it or split from it
_POSITIONS = re.compile(r' data-s="\d+" data-e="\d+"')
_STAND_INS = {"tr": "<tr><td>{}</td></tr>", "li": "<li>{}</li>"}


class WithoutUnchanged:
    """`old` and `new` have one short stand-in for each long run of blocks that both pages have."""

    def __init__(self, old: str, new: str) -> None:
        before, after = (list(_flattened(html, 0, len(html))) for html in (old, new))
        self._taken: dict[str, str] = {}
        cuts: tuple[list[tuple[int, int, str]], ...] = ([], [])
        for match in common(_keys(old, before), _keys(new, after)):
            steps = [step for step, _ in after[match.new : match.new_end]]
            for run in _whole_elements(steps, _KEPT, match.size - _KEPT):
                if len(run) < _KEPT:
                    continue
                name = f"\ufdd0{len(self._taken)}\ufdd0"  # a noncharacter, which text has no use for
                stand_in = _STAND_INS.get(after[match.new + run[0]][1].tag, "<p>{}</p>").format(name)
                for cut, parts, first in zip(cuts, (before, after), (match.old, match.new), strict=True):
                    cut.append((parts[first + run[0]][1].start, parts[first + run[-1]][1].end, stand_in))
                self._taken[stand_in] = new[slice(*cuts[1][-1][:2])]
        self.old, self.new = _replaced(old, cuts[0]), _replaced(new, cuts[1])

    def restored(self, marked: str) -> str | None:
        """Put the blocks back in the diff of `old` and `new`. None if a stand-in was itself marked."""
        cuts, at = [], 0
        for stand_in, html in self._taken.items():
            if (at := marked.find(stand_in, at)) < 0:
                return None
            cuts.append((at, at + len(stand_in), html))
        return _replaced(marked, cuts) if marked.count("\ufdd0") == 2 * len(cuts) else None


def _flattened(html: str, start: int, end: int) -> Iterator[tuple[int, HtmlBlock]]:
    """Yield the blocks that are not divided further with 0, and the others' tags with 1 and -1."""
    for block in blocks_in(html, start, end):
        if block.is_divisible:
            yield 1, block._replace(end=block.inner_start)
            yield from _flattened(html, block.inner_start, block.inner_end)
            yield -1, block._replace(start=block.inner_end)
        else:
            yield 0, block


def _whole_elements(steps: list[int], start: int, stop: int) -> Iterator[range]:
    """Split a stretch of flattened blocks at each tag whose other half is outside it."""
    opened, closed = [], []
    for at in range(start, stop):
        if steps[at] > 0:
            opened.append(at)
        elif steps[at] < 0 and opened:
            opened.pop()
        elif steps[at] < 0:
            closed.append(at)
    for before, after in pairwise([start - 1, *closed, *opened, stop]):
        yield range(before + 1, after)


def _keys(html: str, blocks: list[tuple[int, HtmlBlock]]) -> list[str]:
    return [_POSITIONS.sub("", html[block.start : block.end]) for _, block in blocks]


def _replaced(html: str, cuts: list[tuple[int, int, str]]) -> str:
    parts, at = [], 0
    for start, end, replacement in cuts:
        parts += [html[at:start], replacement]
        at = end
    return "".join([*parts, html[at:]])
