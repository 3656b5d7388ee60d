"""What a page shows, reduced to what an edit must keep: its words, blocks, links and emphasis."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from rapidfuzz.distance import Indel

from rules.document import Block, Document, Run, Style

Look = tuple[int, str]  # a style, and the target of a link
Stretch = tuple[str | None, Look | None]  # some text, and how it looks. None stands for any.
Shape = tuple[object, ...]  # a block's kind, containers and level
Shown = tuple[Shape, tuple[Stretch, ...]]

_OBJECT = "\ufffc"  # stands for a footnote mark, whose number may change, or the like
_ANY = "\0"
_AROUND_ANY = re.compile(r" ?\0[ \0]*")
_START = attrgetter("start")


@dataclass(frozen=True, slots=True)
class Rewording:
    """A span, and the words that the page should show in its place."""

    start: int
    end: int
    words: str | None  # None if they hold markup, and so may show as anything


class Page:
    """The mapped text of a document. Generated text, such as a table of contents, follows from that."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._links = [link for link in document.links if not link.is_image]

    def blocks(self) -> list[Shown]:
        return self.reworded((), collapse=False)

    def reworded(self, rewordings: Sequence[Rewording], *, collapse: bool) -> list[Shown]:
        """Return the blocks with other words in some spans, which must be in order.

        With `collapse`, the blocks in which a span starts and ends are joined, and an emptied cell goes.
        """
        result: list[Shown] = []
        unplaced = set(rewordings)
        for block, near in zip(self.document.blocks, self._by_block(rewordings), strict=True):
            runs = mapped_runs(block)
            stretches = tuple(self._reworded(runs, near, unplaced) if near else map(self.stretch, runs))
            is_joined = any(each.start < block.start < each.end for each in near) and block.kind != "cell"
            if collapse and is_joined and result:
                result[-1] = result[-1][0], result[-1][1] + stretches
            elif not (collapse and near) or any(words is None or words.strip() for words, _ in stretches):
                result.append((shape_of(block), stretches))
        return result

    def images(self, left_out: Sequence[Rewording] = ()) -> list[str]:
        return [
            image.target
            for image in self.document.links
            if image.is_image and not any(r.start <= image.start and image.end <= r.end for r in left_out)
        ]

    def _by_block(self, rewordings: Sequence[Rewording]) -> list[list[Rewording]]:
        """Return the rewordings in each block. The spans of blocks can overlap, so their text decides."""
        blocks = self.document.blocks
        found: list[list[Rewording]] = [[] for _ in blocks]
        for each in rewordings:
            around = [
                at for at, block in enumerate(blocks) if each.start <= block.end and block.start <= each.end
            ]
            touched = [
                at
                for at in around
                if any(
                    each.start <= end and start <= each.end
                    for start, end in map(span_of, blocks[at].runs)
                    if end
                )
            ]
            for at in touched or around:
                found[at].append(each)
        return found

    def _reworded(
        self, runs: list[Run], near: list[Rewording], unplaced: set[Rewording]
    ) -> Iterator[Stretch]:
        def place(before: int, look_within: tuple[int, int, Look | None] = (0, 0, None)) -> Iterator[Stretch]:
            first, last, look = look_within
            for each in near:
                if each.start < before and each in unplaced:
                    unplaced.remove(each)
                    yield each.words, look if first <= each.start < each.end <= last else None

        for run in runs:
            start, end = span_of(run)
            text, look = self.stretch(run)
            within = [each for each in near if each.start < end and start < each.end]
            if within and (run.style & Style.URL or text.isspace()):
                look = None  # an address that is edited may lead elsewhere, or be one no longer
            if len(text) != end - start or text == _OBJECT:
                yield from place(end)
                yield "" if within else text, look
                continue
            at = start
            for each in within:
                yield from place(start + 1, (start, end, look))
                yield text[at - start : max(each.start, at) - start], look
                yield from place(each.start + 1, (start, end, look))
                at = min(each.end, end)
            yield from place(end)
            yield text[at - start :], look
        yield from place(len(self.document.source) + 1)

    def stretch(self, run: Run) -> tuple[str, Look | None]:
        target = ""
        if run.style & Style.LABEL:
            return _OBJECT, (run.style, target)
        if run.style & Style.LINK:
            start = span_of(run)[0]
            index = bisect_right(self._links, start, key=_START) - 1
            target = self._links[index].target if index >= 0 and start < self._links[index].end else ""
        return run.text, (run.style, target)


def shape_of(block: Block) -> Shape:
    """Some formats put a cell's text in a paragraph, which makes no difference to a reader."""
    is_cell = block.kind == "paragraph" and block.within[-1:] in (("table",), ("table_head",))
    return "cell" if is_cell else block.kind, block.within, block.level


def span_of(run: Run) -> tuple[int, int]:
    return run.start or 0, run.end or 0


def difference(expected: list[Shown], actual: list[Shown]) -> int:
    """Return 0 if the pages agree, and else roughly the number of characters in which they do not."""
    wanted: list[Shown] = []
    got: list[Shown] = []
    for step in Indel.opcodes(list(map(hash, expected)), list(map(hash, actual))):
        if step.tag != "equal":
            wanted += expected[step.src_start : step.src_end]
            got += actual[step.dest_start : step.dest_end]
    codes: dict[Hashable, str] = {}
    pattern, text = _encoded(wanted, codes), _encoded(got, codes)
    has_any_words = any(words is None for _, stretches in wanted for words, _ in stretches)
    words = 0 if has_any_words else Indel.distance(*(_encoded(_plain(s), codes) for s in (wanted, got)))
    return words + (0 if _matches(pattern, text) else Indel.distance(pattern, text))


def mapped_runs(block: Block) -> list[Run]:
    """Return the runs that come from the source. In a cell all do, even where the map has lost them."""
    return [run for run in block.runs if run.start is not None or run.text.isspace() or block.kind == "cell"]


def _plain(blocks: Iterable[Shown]) -> list[Shown]:
    return [(shape, tuple((words, (0, "")) for words, _ in stretches)) for shape, stretches in blocks]


def _encoded(blocks: Iterable[Shown], codes: dict[Hashable, str]) -> str:
    """Return one character for each block and each letter in each look, with white space collapsed."""

    def code(key: Hashable) -> str:
        return codes.get(key) or codes.setdefault(key, chr(0x10000 + len(codes)))

    parts = []
    for shape, stretches in blocks:
        letters = [
            " " if letter.isspace() else code((letter, look)) if look and words else _ANY
            for words, look in stretches
            for letter in (_ANY if words is None else words)
        ]
        text = _AROUND_ANY.sub(_ANY, " ".join("".join(letters).split()))
        if text == _ANY:
            parts.append(text)
        elif text or shape[0] == "cell":  # an empty cell keeps the others in their columns
            parts += [code(shape), text]
    return "".join(parts)


def _matches(pattern: str, text: str) -> bool:
    first, *others = pattern.split(_ANY)
    if not others:
        return pattern == text
    at = len(first)
    for part in others[:-1]:
        if (found := text.find(part, at)) < 0:
            return False
        at = found + len(part)
    return text.startswith(first) and text.endswith(others[-1], at)
