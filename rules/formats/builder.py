"""The one way to write a Document, so that its page, runs and blocks cannot disagree.

A parser opens and closes elements and writes text between. Blocks follow from that: one ends wherever a
block-level element opens or closes.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TypedDict, Unpack

from rules.document import Block, BlockKind, Container, Document, Link, Run, Settings, Style
from rules.errors import RulesError
from rules.formats.elements import BLOCKS, HEADINGS, ID_PREFIX, LEAVES, MEANINGS
from rules.formats.excerpt import Piece, by_line, unclaimed
from rules.formats.page import Attributes, Page
from rules.formats.slugs import Slugs
from rules.formats.source import Records, Source, as_saved
from rules.text import Span

MAX_NESTING = 100

_NO_ATTRIBUTES: Attributes = {}
_ELEMENTS_A_LEVEL = 5  # at most: table, tbody, tr, td, p


@dataclass(slots=True, eq=False)
class Element:
    tag: str
    style: Style = Style.NONE
    within: tuple[Container, ...] = ()
    kind: BlockKind = "paragraph"
    depth: int = 0
    span: Span | None = None  # if the parser knows it; else its block spans what it holds
    anchor: str = ""
    slot: int = 0
    first_run: int = 0
    first_block: int = 0
    end_run: int | None = None  # set when it closes


class _ElementOptions(TypedDict, total=False):
    span: Span | None
    within: Container | None  # these three override what the tag implies
    style: Style | None
    kind: BlockKind


def too_deep(max_nesting: int) -> RulesError:
    return RulesError("nesting_too_deep", f"The document is nested more than {max_nesting} levels deep.")


@cache  # an operation on flags costs more than the look-up
def _with_code(style: Style) -> Style:
    return style | Style.CODE


class Builder:
    def __init__(
        self,
        source: Source,
        page: Page,
        slugify: Callable[[str], str],
        max_nesting: int = MAX_NESTING,
        settings: Settings | None = None,
    ) -> None:
        self.source = source
        self.settings = settings or {}  # empty when the site is not known
        self.max_nesting = max_nesting
        self.records = Records()
        self.stack = [Element("")]
        self.claimed: bytearray | None = None  # set by a parser that may be led to one place twice
        self.unmask: Callable[[Iterable[Piece]], Iterable[Piece]] | None = None  # see github.extensions
        # Set by a parser whose files hold their images. It gives the `data:` address for an image's `src`.
        self.stored_image: Callable[[str], str | None] | None = None
        self.second_slug: Callable[[str], str] | None = None  # if a heading has two anchors
        self._page = page
        self._max_elements = (max_nesting + 1) * _ELEMENTS_A_LEVEL
        self._slugs = Slugs(slugify)
        self._runs: list[Run] = []
        self._blocks: list[Block] = []
        self._first_run = 0  # of the current block
        self._start: int | None = None  # of the current block, once it holds something mapped
        self._end = 0
        self._space: Piece | None = None

    def open(
        self, tag: str, attributes: Attributes = _NO_ATTRIBUTES, **options: Unpack[_ElementOptions]
    ) -> Element:
        """Start an element. Raise RulesError if it nests too deep."""
        parent = self.stack[-1]
        is_block, levels, own_style, container, kind = MEANINGS[tag]
        depth = parent.depth + levels
        if depth > self.max_nesting or len(self.stack) > self._max_elements:
            raise too_deep(self.max_nesting)
        span = options.get("span")
        style, within = options.get("style") or own_style, options.get("within") or container
        slot = self.void(tag, attributes, span)
        element = Element(
            tag,
            parent.style | style if style and parent.style else style or parent.style,
            (*parent.within, within) if within else parent.within,
            options.get("kind", kind) if is_block and parent.kind != "code" else parent.kind,
            depth,
            span,
            attributes.get("id", ""),
            slot,
            len(self._runs),
            len(self._blocks),
        )
        self.stack.append(element)
        return element

    def close(self, element: Element) -> None:
        """Close an element and all that is open within it, unless a document's own HTML has done so."""
        while element.end_run is None:
            last = self.stack[-1]
            if last.tag in BLOCKS:
                if last.span and last.first_block == len(self._blocks) and last.tag in LEAVES:
                    if last.kind == "cell" and self._start is None and self.is_empty(last):
                        self._mark_empty_cell(*last.span)
                    self.cover(*last.span)
                self.end_block()
            self._page.end(last.tag)
            self.stack.pop().end_run = len(self._runs)

    @contextmanager
    def element(
        self, tag: str, attributes: Attributes = _NO_ATTRIBUTES, **options: Unpack[_ElementOptions]
    ) -> Iterator[Element]:
        """Open an element for the length of a `with` block."""
        opened = self.open(tag, attributes, **options)
        yield opened
        self.close(opened)

    def void(self, tag: str, attributes: Attributes = _NO_ATTRIBUTES, span: Span | None = None) -> int:
        """Write a start tag alone."""
        if tag in BLOCKS:
            self.end_block()
        else:
            if self._space:
                self.text(())
            if span:
                self.cover(*span)
        if "id" in attributes or "name" in attributes:
            anchors = (attributes.get("id"), attributes.get("name"))
            self.records.anchors.update(anchor.removeprefix(ID_PREFIX) for anchor in anchors if anchor)
        return self._page.start(tag, attributes)

    def text(self, pieces: Iterable[Piece], style: Style | None = None) -> None:
        inherited = self.stack[-1].style
        if self._space:
            self._page.text(self._add_runs([self._space], inherited))
            self._space = None
        self._page.text(self._add_runs(pieces, inherited | style if style else inherited))

    def code_span(self, pieces: Iterable[Piece], span: Span) -> None:
        """The commonest element of all, which holds no other and so need not be opened."""
        self.void("code", span=span)
        self._page.text(self._add_runs(pieces, _with_code(self.stack[-1].style)))
        self._page.end("code")

    def generated(self, text: str, style: Style | None = None) -> None:
        self.text([(text, 0, 0)], style)

    def space(self, piece: Piece) -> None:
        """White space that counts only between two things in one block, as in HTML."""
        if self._space is None and (self._start is not None or self._first_run < len(self._runs)):
            self._space = piece

    def image(self, link: Link, attributes: Attributes) -> None:
        self.picture((link.start, link.end), attributes)
        self.records.links.append(link)

    def picture(self, span: Span, attributes: Attributes) -> None:
        """Write an image that stands for a span, and record no link."""
        if self.stored_image and (data := self.stored_image(attributes.get("src", ""))):
            attributes = {**attributes, "src": self._page.embed(data)}
        start, end = self.source.span(*span)
        self.void("img", {**attributes, "data-s": str(start), "data-e": str(end)}, span)

    def checkbox(self, checked: bool) -> None:
        if item := next((element for element in reversed(self.stack) if element.tag == "li"), None):
            self._page.amend(item.slot, "class", "task")
        self.void("input", {"aria-label": "Done", "checked": ""} if checked else {"aria-label": "To do"})

    def code(self, pieces: Iterable[Piece], language: str, span: Span, kind: BlockKind = "code") -> None:
        self.end_block()
        runs = self._add_runs(by_line(pieces), Style.CODE)
        self._page.code(runs, language)
        self.cover(*span)
        span = self.source.span(self._start or 0, self._end)
        self._add_block(Block(kind, *span, tuple(runs), self.stack[-1].within, language=language))

    def end_block(self) -> None:
        self._space = None
        if self._start is None and self._first_run == len(self._runs):
            return
        start, end = self.source.span(self._end if self._start is None else self._start, self._end)
        runs = tuple(self._runs[self._first_run :])
        top = self.stack[-1]
        level, anchor = self._name_heading(runs) if top.kind == "heading" else (0, "")
        self._add_block(Block(top.kind, start, end, runs, top.within, level, anchor))

    def cover(self, start: int, end: int) -> None:
        """Widen the current block to take in some markup."""
        if self._start is None:
            self._start, self._end = start, end
        if start < self._start:
            self._start = start
        if end > self._end:
            self._end = end

    def name(self, anchor: str) -> None:
        """Give the open heading an id of the author's choice. Outside one, mark this place with it."""
        heading = next((element for element in reversed(self.stack) if element.tag in HEADINGS), None)
        if heading and not heading.anchor:
            heading.anchor = anchor
            self._page.amend(heading.slot, "id", anchor)
            self.records.anchors.add(anchor)
        else:
            self.close(self.open("span", {"id": anchor}))

    def is_empty(self, element: Element) -> bool:
        return element.first_run == len(self._runs)

    def text_of(self, element: Element) -> str:
        """What an element holds so far."""
        return "".join([run.text for run in self._runs[element.first_run : element.end_run]])

    def finish(self, syntax: str) -> Document:
        if len(self.stack) > 1:
            self.close(self.stack[1])
        self.end_block()
        source, records = self.source, self.records
        anchors = frozenset(records.anchors)
        return Document(
            source.saved,
            syntax,
            self._page.html(anchors),
            tuple(self._blocks),
            markup=as_saved(records.markup, source),
            links=as_saved(records.links, source),
            anchors=anchors,
            tags=as_saved(records.tags, source),
            comments=as_saved(records.comments, source),
            problems=as_saved(records.problems, source),
            references=as_saved(records.references, source),
            includes=as_saved(records.includes, source),
            labels=records.labels,
            settings=self.settings,
        )

    def _mark_empty_cell(self, start: int, end: int) -> None:
        """Show where a cell's text would go. One that a short row leaves out has no place of its own."""
        at = self.source.offset(start)
        is_taken = self._blocks and self._blocks[-1].end == at
        if start == end and self.source.text[start - 1] != "\n" and not is_taken:
            self._page.text([Run("", at, at)])

    def _add_runs(self, pieces: Iterable[Piece], style: Style) -> list[Run]:
        runs = []
        first, last = None, 0
        if self.unmask:
            pieces = self.unmask(pieces)
        for text, start, end in pieces if self.claimed is None else unclaimed(pieces, self.claimed):
            if not text:
                continue
            if start >= end:
                runs.append(Run(text, None, None, style))
                continue
            first, last = start if first is None else first, end
            if self.source.is_shifted:
                runs.extend(Run(*piece, style) for piece in self.source.pieces(text, start, end))
            else:
                runs.append(Run(text, start, end, style))
        if first is not None:
            self.cover(first, last)
        self._runs.extend(runs)
        return runs

    def _add_block(self, block: Block) -> None:
        self._blocks.append(block)
        self._first_run, self._start = len(self._runs), None

    def _name_heading(self, runs: tuple[Run, ...]) -> tuple[int, str]:
        heading = next(element for element in reversed(self.stack) if element.tag in HEADINGS)
        if not heading.anchor:
            saved = self.source.saved  # an emoji counts as its short code
            words = (saved[r.start : r.end] if r.style & Style.LABEL and r.end else r.text for r in runs)
            heading.anchor = self._slugs.take("".join(words))
            if heading.anchor:
                self._page.amend(heading.slot, "id", heading.anchor)
                self.records.anchors.add(heading.anchor)
            second = self.second_slug and self.second_slug("".join(run.text for run in runs))
            if second and second not in self.records.anchors:
                self.records.anchors.add(second)
                self._page.start("span", {"id": second})
                self._page.end("span")
        return int(heading.tag[1]), heading.anchor.removeprefix(ID_PREFIX)
