"""A block's visible text as one string, with a map back to the source."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Self

from msgspec import Struct

from rules.document import Block, Document, Run, Style, styles_with

MASK = "\ufffc"
_NOT_PROSE = styles_with(Style.CODE | Style.URL | Style.LABEL)


class Passage(Struct, frozen=True, eq=False, gc=False):
    """A block's visible text. In prose, a line wrap is a space."""

    block: Block
    text: str
    runs: tuple[Run, ...]  # their texts add up to `text`
    offsets: tuple[int, ...]  # where each run starts in `text`

    @classmethod
    def of(cls, block: Block, runs: tuple[Run, ...]) -> Self:
        texts = [run.text for run in runs]
        return cls(block, "".join(texts), runs, tuple(accumulate(map(len, texts[:-1]), initial=0)))

    def runs_over(self, i: int, j: int) -> tuple[Run, ...]:
        """Return the runs that `text[i:j]` is drawn from."""
        return self.runs[bisect_right(self.offsets, i) - 1 : bisect_left(self.offsets, j)]

    def style_at(self, i: int) -> Style:
        return self.runs[bisect_right(self.offsets, i) - 1].style

    def span(self, i: int, j: int) -> tuple[int, int] | None:
        """Return where `text[i:j]` stands in the source; None if it is empty, or has a generated end."""
        if not 0 <= i < j <= len(self.text):
            return None
        first, last = self._place(i), self._place(j - 1)
        return (first[0], last[1]) if first and last and first[0] < last[1] else None

    def _place(self, i: int) -> tuple[int, int] | None:
        index = bisect_right(self.offsets, i) - 1
        run = self.runs[index]
        if run.start is None or run.end is None:
            return None
        if run.end - run.start != len(run.text):
            return run.start, run.end
        start = run.start + i - self.offsets[index]
        return start, start + 1


def prose_passages(document: Document) -> tuple[Passage, ...]:
    """Return the prose blocks in reading order, with each code span, URL, image or label as one `MASK`."""
    images = sorted((link.start, link.end) for link in document.links if link.is_image)
    found = []
    for block in document.blocks:
        if block.kind not in ("code", "front_matter"):
            index = bisect_left(images, (block.start,))
            has_image = index < len(images) and images[index][0] < block.end
            if runs := _masked(_with_images(block, images) if has_image else block.runs):
                found.append(Passage.of(block, runs))
    return tuple(found)


def _masked(runs: Iterable[Run]) -> tuple[Run, ...]:
    found: list[Run] = []
    follows_mask = False
    for run in runs:
        if run.style in _NOT_PROSE:
            first = found.pop() if follows_mask else run
            found.append(Run(MASK, first.start, run.end, first.style))
            follows_mask = True
        elif run.text:
            found.append(unwrapped(run) if "\n" in run.text else run)
            follows_mask = False
    return tuple(found)


def _with_images(block: Block, images: Sequence[tuple[int, int]]) -> Iterator[Run]:
    """Yield a block's runs and a mask for each image, which has no run but separates words."""
    index, stop = bisect_left(images, (block.start,)), bisect_left(images, (block.end,))
    for run in block.runs:
        while index < stop and run.start is not None and images[index][0] < run.start:
            yield Run(MASK, *images[index], Style.LABEL)
            index += 1
        yield run
    for start, end in images[index:stop]:
        yield Run(MASK, start, end, Style.LABEL)


def unwrapped(run: Run) -> Run:
    return Run(run.text.replace("\n", " "), run.start, run.end, run.style) if "\n" in run.text else run
