"""A document's own HTML. Each tag is rebuilt from what is allowed, and never copied."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from rules.document import Comment, Container, Link, Markup, Style, Tag
from rules.formats.builder import Builder, Element
from rules.formats.elements import AUTHORS_ATTRIBUTES, BLOCKS, HEADINGS, INLINES, TABLE_PARTS, VOID
from rules.formats.excerpt import Excerpt, Piece, by_line, whole, wrapped
from rules.formats.html_tokens import ENTITY, Token, entity_text, tokenise
from rules.formats.urls import filter_srcset, is_allowed
from rules.text import Span

WriteText = Callable[[list[Piece]], None]

HOLD_CODE = {"script", "style"}

_AS_DIV = {"address", "article", "aside", "center", "footer", "header", "main", "nav", "section"}
_SCOPES = {"table", "td", "th", "caption"}
# What a start tag ends without being told to, and where it stops looking.
_IMPLIED_ENDS: dict[str, tuple[set[str], set[str]]] = {
    "a": ({"a"}, set(BLOCKS)),
    "li": ({"li"}, {"ul", "ol", *_SCOPES}),
    "tr": ({"tr"}, {"table"}),
    **{tag: ({"dd", "dt"}, {"dl", *_SCOPES}) for tag in ("dd", "dt")},
    **{tag: ({"td", "th"}, {"table"}) for tag in ("td", "th")},
    **{tag: ({"thead", "tbody", "tfoot", "caption"}, {"table"}) for tag in ("thead", "tbody", "tfoot")},
    **{tag: (set(HEADINGS), set(BLOCKS)) for tag in HEADINGS},
}


@dataclass(frozen=True, slots=True)
class _Opened:
    name: str  # as written
    span: Span
    href: str | None
    href_span: Span | None


class HtmlWriter:
    """Keeps its state from one fragment to the next, since Markdown may stand between a tag and its end."""

    def __init__(self, builder: Builder, write_text: WriteText) -> None:
        self._builder = builder
        self._write_text = write_text
        self._opened: dict[Element, _Opened] = {}

    def write_hiding_code(self, excerpt: Excerpt) -> None:
        """Write HTML as a browser shows it, which is without the text of scripts and styles."""
        hidden_by = ""
        for token in tokenise(excerpt.text):
            if not hidden_by:
                self.write(token, excerpt)
                hidden_by = token.name if token.kind == "start" and token.name in HOLD_CODE else ""
            elif token.kind == "end" and token.name == hidden_by:
                hidden_by = ""

    def write(self, token: Token, excerpt: Excerpt) -> None:
        """Write one token of `excerpt.text`."""
        if token.kind == "text":
            self.text(Excerpt(decoded(excerpt, token.start, token.end)))
            return
        span = excerpt.span(token.start, token.end)
        if token.kind == "start":
            self._builder.records.tags.append(Tag("html", token.name, *span))
            self.start(token, span, {name: excerpt.span(*at) for name, at in token.value_spans.items()})
        elif token.kind == "end":
            self.end(token.name, span)
        elif token.kind == "comment":
            text = excerpt.text[token.start : token.end].removeprefix("<!--").removesuffix("-->")
            self._builder.records.comments.append(Comment(text.strip(), *span))

    def text(self, excerpt: Excerpt) -> None:
        builder, text = self._builder, excerpt.text
        if builder.stack[-1].kind == "code":
            is_first = builder.stack[-1].tag == "pre" and builder.is_empty(builder.stack[-1])
            start = len(text) - len(text.lstrip("\n")) if is_first else 0  # as browsers drop it
            builder.text(by_line(excerpt.cut(start, len(text))))
            return
        start = len(text) - len(text.lstrip(" \t\n"))
        end = max(start, len(text.rstrip(" \t\n")))
        self._space(excerpt, 0, start)
        if start < end:
            self._write_text(list(wrapped(excerpt, start, end)))
        self._space(excerpt, end, len(text))

    def start(self, token: Token, span: Span, value_spans: dict[str, Span]) -> None:
        builder = self._builder
        tag = "div" if token.name in _AS_DIV else token.name
        if tag not in BLOCKS and tag not in INLINES:
            return
        if tag in TABLE_PARTS and not self._find({"table"}, set()):
            return
        attributes = allowed_attributes(tag, token.attributes)
        if token.name == "center":
            attributes["align"] = "center"
        self.make_room(tag)
        if tag in VOID:
            self._void(token, attributes, span, value_spans)
            return
        href = token.attributes.get("href") if tag == "a" else None
        within: Container | None = (
            "html" if tag in BLOCKS and "html" not in builder.stack[-1].within else None
        )
        element = builder.open(tag, attributes, span=span, within=within, style=Style.LINK if href else None)
        self._opened[element] = _Opened(token.name, span, href, value_spans.get("href"))
        if token.closes_itself and tag not in BLOCKS:
            self._close(element, (span[1], span[1]))

    def end(self, name: str, span: Span) -> None:
        stops = {"table"} if name in TABLE_PARTS else set() if name == "table" else _SCOPES
        for element in reversed(self._builder.stack):
            opened = self._opened.get(element)
            if opened and (opened.name == name or (name in HEADINGS and opened.name in HEADINGS)):
                self._close(element, span)
                return
            if element.tag in stops or (name in INLINES and element.tag in BLOCKS):
                return

    def make_room(self, tag: str) -> None:
        """Close what a browser would close on meeting this start tag."""
        if len(self._builder.stack) == 1:
            return
        if tag in BLOCKS and (paragraph := self._find({"p"}, BLOCKS)):
            self._builder.close(paragraph)
        if tag in _IMPLIED_ENDS and (sibling := self._find(*_IMPLIED_ENDS[tag])):
            self._builder.close(sibling)

    def finish(self) -> None:
        """Note the links whose end tags never came."""
        for element, opened in self._opened.items():
            self._note_link(element, opened, opened.span)

    def _note_link(self, element: Element, opened: _Opened, span: Span) -> None:
        if opened.href is not None:
            text = self._builder.text_of(element).strip()
            self._builder.records.links.append(
                Link(opened.href.strip(), *span, text, False, opened.href_span)
            )

    def _find(self, tags: set[str], stops: Iterable[str]) -> Element | None:
        for element in reversed(self._builder.stack):
            if element.tag in tags:
                return element
            if element.tag in stops:
                break
        return None

    def _close(self, element: Element, end_tag: Span) -> None:
        builder, opened = self._builder, self._opened.pop(element)
        start, end = element.span = opened.span[0], max(opened.span[1], end_tag[1])
        self._note_link(element, opened, (start, end))
        if element.tag not in BLOCKS:
            builder.cover(start, end)
            inner_end = max(opened.span[1], end_tag[0])
            builder.records.markup.append(Markup("html", start, end, opened.span[1], inner_end))
        elif element.kind == "cell" and not builder.source.text[opened.span[1] : end_tag[0]].strip():
            element.span = opened.span[1], opened.span[1]
        builder.close(element)

    def _void(self, token: Token, attributes: dict[str, str], span: Span, spans: dict[str, Span]) -> None:
        builder, written = self._builder, token.attributes
        if token.name == "img":
            link = Link(written.get("src", "").strip(), *span, written.get("alt", ""), True, spans.get("src"))
            builder.image(link, attributes)
        else:
            builder.void(token.name, attributes, span)
        if token.name == "br":
            builder.text([("\n", *span)] if builder.stack[-1].kind != "code" else [])
        if token.name != "hr":
            builder.records.markup.append(Markup("html", *span, span[1], span[1]))

    def _space(self, excerpt: Excerpt, i: int, j: int) -> None:
        if i < j:
            self._builder.space(("\n" if "\n" in excerpt.text[i:j] else " ", *excerpt.span(i, j)))


def allowed_attributes(tag: str, written: dict[str, str]) -> dict[str, str]:
    names = AUTHORS_ATTRIBUTES["*"] | AUTHORS_ATTRIBUTES.get(tag, set())
    kept = {name: value for name, value in written.items() if name in names}
    if "srcset" in kept:  # the sanitiser does not look inside it
        kept["srcset"] = filter_srcset(kept["srcset"], lambda url: url if is_allowed(url) else None)
    if "href" in kept:
        kept = {"href": kept.pop("href").strip(), **kept}
    return kept


def decoded(excerpt: Excerpt, i: int, j: int) -> Iterator[Piece]:
    """The pieces of `text[i:j]`, with each entity as what it stands for."""
    for match in ENTITY.finditer(excerpt.text, i, j):
        if (character := entity_text(match[0])) != match[0]:
            yield from excerpt.cut(i, match.start())
            yield from whole(character, *excerpt.span(*match.span()))
            i = match.end()
    yield from excerpt.cut(i, j)
