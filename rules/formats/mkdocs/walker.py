"""Walking the page that the `markdown` package made, beside the source that it came from."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from rules.document import Container, Style
from rules.formats import boxes
from rules.formats.builder import Builder, Element
from rules.formats.elements import BLOCKS, HEADINGS, INLINES, VOID
from rules.formats.excerpt import Excerpt
from rules.formats.footnotes import write_backlink, write_mark
from rules.formats.html_tokens import Token, decode, markup_at, tokenise
from rules.formats.html_writer import HOLD_CODE, HtmlWriter, allowed_attributes
from rules.formats.mkdocs.containers import Containers
from rules.formats.mkdocs.content import Finish, Inlines, write_code, write_prose
from rules.formats.mkdocs.cursor import Cursor, Definitions
from rules.formats.mkdocs.marks import MARKS, TAG, write_site_mark
from rules.formats.mkdocs.render import Rendered
from rules.formats.mkdocs.settings import Site

_BEFORE = {
    "dd": re.compile(r":"),
    "li": re.compile(r"(?:[*+-]|\d+\.)(?=\s)"),
    "hr": re.compile(r"([*_-])(?:[ \t]*\1){2,}"),
    **dict.fromkeys(("td", "th"), re.compile(r"[ \t]*\|?[ \t]*")),
}
_AFTER = {
    "tr": re.compile(r".*\n?[ \t>]*"),  # cells beyond the last column are dropped
    "thead": re.compile(r"[ \t|:-]*\n?[ \t>]*"),
}
_HASHES = re.compile(r"#{1,6}")
_TEXT = re.compile(r"(?=[^\s>])")
_ATX_END = re.compile(r"[ \t#]*(?:\{.*\})?[ \t#]*?(?=[ \t]*$)", re.MULTILINE)
_SETEXT_END = re.compile(r"[ \t]*(?:\{.*\})?[ \t]*\n[ \t>]*[=-]+")
_CHECKBOX = re.compile(r"\[[ xX]\][ \t]*")
_NOTE_MARK = re.compile(r"\[\^[^\]]*\]")
_TOC = re.compile(r"\[TOC\]")
_ANY_TAG = re.compile(r"<(?:(/?)([A-Za-z][^\s/><]*)|[!?])")


class Walker:
    def __init__(self, builder: Builder, rendered: Rendered, site: Site, start: int) -> None:
        source = builder.source.text
        self._builder = builder
        self._page = rendered.html
        self._tokens = list(tokenise(rendered.html))
        self._next = 0
        self._whole_source = Excerpt([(source, 0, len(source))])
        self._definitions = Definitions(source, start, rendered.references)
        self._cursor = Cursor(source, start, self._definitions)
        self._html = HtmlWriter(builder, partial(write_prose, builder, site))
        self._site = site
        self._containers = Containers(builder, self._cursor)
        self._unfinished: defaultdict[str, list[Finish | None]] = defaultdict(list)  # None: the author's own
        self._in_footnotes = False
        inlines = Inlines(builder, self._cursor, self._definitions)
        self._handlers: dict[str, Callable[[Token], Finish | None]] = {
            **dict.fromkeys(("em", "strong", "del", "code", "ins", "mark", "sub"), inlines.delimited),
            **dict.fromkeys(HEADINGS, self._heading),
            "a": inlines.link,
            "br": self._line_break,
            "details": self._box,
            "div": self._division,
            "img": inlines.image,
            "input": self._checkbox,
            "li": self._item,
            "pre": self._code,
            "sup": lambda token: (
                self._note_mark(token) if "id" in token.attributes else inlines.delimited(token)
            ),
        }

    def write(self) -> None:
        while token := self._take():
            if token.kind == "text":
                self._text(token)
            elif token.kind == "end":
                self._end(token)
            elif not self._write_raw_html(token) and token.kind == "start":
                self._start(token)
        self._html.finish()
        links = self._builder.records.links
        links[:] = [link for link in links if not (self._site.has("macros") and "{{" in link.target)]

    def _take(self) -> Token | None:
        token = self._peek()
        self._next += 1
        return token

    def _peek(self, offset: int = 0) -> Token | None:
        index = self._next + offset
        return self._tokens[index] if 0 <= index < len(self._tokens) else None

    def _text_up_to(self, name: str) -> str:
        """Take tokens up to an end tag, and give their text."""
        parts = []
        while (token := self._take()) and (token.kind, token.name) != ("end", name):
            parts.append(self._page[token.start : token.end] if token.kind == "text" else "")
        return decode("".join(parts))

    def _text(self, token: Token) -> None:
        text, top = decode(self._page[token.start : token.end]), self._builder.stack[-1]
        before, after = self._peek(-2), self._peek()
        if top.kind != "code":
            if not before or before.name in BLOCKS or before.name == "input":
                text = text.lstrip(" \t\n")
            if not after or after.name in BLOCKS:
                text = text.rstrip(" \t\n")
            elif after.attributes.get("class") == "footnote-backref":
                text = text.removesuffix("\xa0")
        is_code_span = top.tag == "code" and bool(self._unfinished["code"]) and self._unfinished["code"][-1]
        if text:
            self._html.text(Excerpt(self._cursor.text(text, verbatim=bool(is_code_span))))

    def _write_raw_html(self, token: Token) -> bool:
        """Write a tag or a comment if the source has it next, as HTML."""
        cursor = self._cursor
        found = cursor.ahead(
            _ANY_TAG, past_markup=token.kind != "start" or token.name not in self._handlers.keys() | BLOCKS
        )
        if not found or (bool(found[1]), (found[2] or "").lower()) != (token.kind == "end", token.name):
            return False
        if not (own := markup_at(cursor.source, found.start())):
            return False
        cursor.at = own.end
        self._html.write(own, self._whole_source)
        if own.kind == "start" and own.name in HOLD_CODE:
            self._text_up_to(own.name)
            ending = re.compile(rf"</{own.name}\s*>|\Z", re.IGNORECASE).search(cursor.source, own.end)
            cursor.at = ending.end() if ending else own.end
        elif own.kind == "start" and own.name not in VOID and not own.closes_itself:
            self._unfinished[own.name].append(None)
        return True

    def _start(self, token: Token) -> None:
        if token.attributes.get("class") == "footnote-backref":
            self._text_up_to("a")
            write_backlink(self._builder, token.attributes.get("href", ""))
        elif token.name == TAG:
            self._site_mark(token)
        elif token.attributes.get("class", "").startswith("critic") and token.name not in BLOCKS:
            self._unfinished[token.name].append(self._element(token))
        elif token.name in HOLD_CODE:
            self._text_up_to(token.name)
        elif token.name in BLOCKS | INLINES | VOID:
            self._html.make_room(token.name)
            if finish := self._handlers.get(token.name, self._element)(token):
                self._unfinished[token.name].append(finish)

    def _end(self, token: Token) -> None:
        unfinished = self._unfinished[token.name]
        if finish := unfinished.pop() if unfinished else None:
            finish()
        elif not self._write_raw_html(token):
            self._html.end(token.name, (self._cursor.at, self._cursor.at))

    def _element(self, token: Token, within: Container | None = None) -> Finish | None:
        builder, cursor, tag = self._builder, self._cursor, token.name
        attributes = allowed_attributes(tag, token.attributes)
        if tag in _BEFORE and within != "footnote" and not (tag == "hr" and self._in_footnotes):
            cursor.take(_BEFORE[tag])
        if tag == "tr" and (row := cursor.ahead(_TEXT)):
            cursor.at = row.start()
        if tag in VOID:
            if not self._in_footnotes:
                builder.void(tag, attributes)
            return None
        span = (cursor.at, cursor.at) if tag in ("td", "th") else None
        element = builder.open(tag, attributes, span=span, within=within)

        def finish() -> None:
            if span and builder.is_empty(element):  # its place is next to its pipe, as in GitHub's tables
                element.span = (builder.source.trimmed(0, span[0])[1],) * 2
            builder.close(element)
            if tag in _AFTER:
                cursor.take_here(_AFTER[tag])

        return finish

    def _heading(self, token: Token) -> Finish:
        builder, cursor = self._builder, self._cursor
        hashes = cursor.ahead(_HASHES, past_markup=False)
        cursor.at = hashes.end() if hashes else cursor.at
        element = builder.open(token.name, allowed_attributes(token.name, token.attributes))

        def finish() -> None:
            ending = cursor.take_here(_ATX_END if hashes else _SETEXT_END)
            if hashes or ending:
                element.span = builder.source.trimmed(hashes.start() if hashes else cursor.at - 1, cursor.at)
            builder.close(element)

        return finish

    def _item(self, token: Token) -> Finish | None:
        note = token.attributes.get("id", "").removeprefix("fn:")
        if self._in_footnotes and note in self._definitions.notes:
            self._cursor.at = self._definitions.notes[note]
            return self._element(token, within="footnote")
        return self._element(token)

    def _checkbox(self, token: Token) -> None:
        if self._cursor.take(_CHECKBOX):
            self._builder.checkbox("checked" in token.attributes)

    def _line_break(self, token: Token) -> None:
        self._builder.void("br")

    def _code(self, token: Token) -> None:
        look = (self._peek() or token).attributes.get("class", "")
        language = look.removeprefix("language-") if look.startswith("language-") else None
        write_code(self._builder, self._cursor, self._site, self._text_up_to("pre"), language)

    def _note_mark(self, token: Token) -> None:
        href = (self._peek() or token).attributes.get("href", "")
        number, mark = self._text_up_to("sup"), self._cursor.take(_NOTE_MARK)
        write_mark(self._builder, number, mark.span() if mark else (0, 0), href, token.attributes.get("id"))

    def _division(self, token: Token) -> Finish | None:
        kind = token.attributes.get("class", "").partition(" ")[0]
        if kind in ("admonition", "tab"):
            return self._box(token)
        if kind == "toc" and self._cursor.take(_TOC):
            self._table_of_contents()
            return None
        if kind == "footnote":
            self._in_footnotes = True
            return partial(self._builder.close, self._builder.open("section", {"class": "footnotes"}))
        return self._element(token)

    def _table_of_contents(self) -> None:
        builder = self._builder
        with builder.element("div", {"class": "directive"}, style=Style.LABEL) as box:
            while (token := self._take()) and token.name != "div":
                if token.kind == "start" and token.name in ("ul", "li", "a"):
                    builder.open(token.name, allowed_attributes(token.name, token.attributes))
                elif (
                    token.kind == "end"
                    and token.name == builder.stack[-1].tag
                    and builder.stack[-1] is not box
                ):
                    builder.close(builder.stack[-1])
                elif token.kind == "text":
                    builder.generated(decode(self._page[token.start : token.end]).strip())

    def _box(self, token: Token) -> Finish | None:
        """An admonition, a folded one, a tab or a `///` block."""
        builder = self._builder
        if not (box := self._containers.open(is_tab=_is_tab(token))):
            return self._element(token)
        title = self._peek(1)
        if title and (title.name == "summary" or title.attributes.get("class") == "admonition-title"):
            self._next += 2
            if box.title_start is None:
                boxes.write_label(builder, box.look, self._text_up_to(title.name), box.marker)
            else:
                element = boxes.open_title(builder, box.look, box.marker)
                self._cursor.at = box.title_start
                self._unfinished[title.name].append(partial(self._end_title, element, box.end))
        elif box.label:
            boxes.write_label(builder, box.look, box.label, box.marker)
        return lambda: self._containers.close(box, before_tab=_is_tab(self._peek(1)))

    def _end_title(self, title: Element, end: int) -> None:
        self._builder.close(title)
        self._cursor.at = max(self._cursor.at, end)

    def _site_mark(self, token: Token) -> None:
        mark = MARKS.get(token.attributes.get("name", ""))
        self._text_up_to(TAG)
        if mark and (match := self._cursor.take(mark.pattern)):
            write_site_mark(self._builder, mark, match)


def _is_tab(token: Token | None) -> bool:
    return (
        token is not None
        and token.kind == "start"
        and token.attributes.get("class", "").split()[:1] == ["tab"]
    )
