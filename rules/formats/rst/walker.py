"""From docutils' tree to the page."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial
from itertools import groupby

from docutils import nodes

from rules.document import Comment, Style
from rules.formats.builder import Builder
from rules.formats.cross_page import add_label, write_include
from rules.formats.elements import admonition_class
from rules.formats.excerpt import Excerpt, whole
from rules.formats.html_writer import HtmlWriter
from rules.formats.page import Attributes
from rules.formats.rst.context import ParseContext, problems
from rules.formats.rst.inlines import Inlines
from rules.formats.slugs import Slugs

_ERROR = 3
_LIST_TYPES = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}
_WRAPPERS = {
    **dict.fromkeys(("definition_list", "field_list", "option_list"), "dl"),
    **dict.fromkeys(("definition", "description", "field_body"), "dd"),
    "block_quote": "blockquote",
    "bullet_list": "ul",
    "list_item": "li",
    "row": "tr",
    "tbody": "tbody",
    "thead": "thead",
}
_LEAVES: dict[str, tuple[str, Attributes]] = {
    "attribution": ("p", {"class": "attribution"}),
    "caption": ("figcaption", {}),
    "rubric": ("p", {"class": "rubric"}),
    "subtitle": ("p", {"class": "rubric"}),
    "term": ("dt", {}),
}
_HIDDEN = {"colspec", "label", "pending", "substitution_definition", "target"}


class Walker:
    def __init__(self, builder: Builder, context: ParseContext) -> None:
        self._builder = builder
        self._reading = context
        self._inlines = Inlines(builder, context)
        self._html = HtmlWriter(builder, builder.text)
        self._slugs = Slugs()
        self._view = context.lines.view()
        self._level = 0
        self._ids: list[str] = []  # waiting for an element that may hold them
        self._handlers: dict[str, Callable[[nodes.Element], None]] = {
            **{name: partial(self._wrap, tag, {}) for name, tag in _WRAPPERS.items()},
            **{name: partial(self._leaf, *look) for name, look in _LEAVES.items()},
            **dict.fromkeys(("literal_block", "doctest_block"), self._code),
            **dict.fromkeys(("footnote", "citation"), self._footnote),
            "Box": self._box,
            "Included": self._include,
            "RawHtml": self._raw_html,
            "comment": self._comment,
            "entry": self._cell,
            "enumerated_list": self._numbered_list,
            "field_name": partial(self._leaf, "dt", {}, style=Style.LABEL),
            "figure": partial(self._wrap, "figure", {}),
            "line": self._line,
            "line_block": partial(self._wrap, "div", {"class": "line-block"}),
            "option_group": self._options,
            "paragraph": partial(self._leaf, "p", {}),
            "section": self._section,
            "sidebar": self._topic,
            "system_message": self._rejected,
            "table": partial(self._wrap, "table", {}),
            "title": self._title,
            "topic": self._topic,
            "transition": self._rule,
        }

    def write(self) -> None:
        self._children(self._reading.document.children)
        self._write_ids()
        self._html.finish()
        document = self._reading.document
        for name, id in document.nameids.items():
            if id and document.nametypes.get(name) and "refuri" not in document.ids[id]:
                add_label(self._builder, name, id)
        self._builder.records.references += self._reading.references
        self._builder.records.tags += self._reading.tags
        self._builder.records.problems += problems(self._reading, self._inlines.marks)

    def _children(self, children: Iterable[nodes.Node]) -> None:
        elements = (node for node in children if isinstance(node, nodes.Element))
        for are_images, group in groupby(elements, lambda node: node.tagname in ("image", "reference")):
            if are_images:
                self._images(list(group))
                continue
            for node in group:
                self._block(node)

    def _block(self, node: nodes.Element) -> None:
        if not isinstance(node, nodes.system_message) and "refuri" not in node:
            self._ids += node["ids"]
        if handler := self._handlers.get(node.tagname):
            handler(node)
        elif node.tagname not in _HIDDEN:
            self._children(node.children)

    def _write_ids(self) -> None:
        for name in self._ids:
            self._builder.close(self._builder.open("span", {"id": name}))
        self._ids = []

    def _wrap(self, tag: str, attributes: Attributes, node: nodes.Element) -> None:
        self._html.make_room(tag)
        with self._builder.element(tag, attributes):
            write = self._contents if tag in ("li", "dd") else self._children
            write(node.children)

    def _contents(self, children: list[nodes.Node]) -> None:
        """A lone paragraph needs no element of its own, which keeps lists and tables tight."""
        first = children[0] if children else None
        rest_are_lists = all(
            isinstance(node, (nodes.bullet_list, nodes.enumerated_list)) for node in children[1:]
        )
        if isinstance(first, nodes.paragraph) and rest_are_lists:
            self._ids += first["ids"]
            self._write_ids()
            self._inlines.write(first.children)
            children = children[1:]
        self._children(children)

    def _leaf(
        self, tag: str, attributes: Attributes, node: nodes.Element, style: Style | None = None
    ) -> None:
        self._html.make_room(tag)
        with self._builder.element(tag, attributes, span=node.get("span"), style=style):
            self._write_ids()
            self._inlines.write(node.children)

    def _section(self, node: nodes.Element) -> None:
        self._level += 1
        self._children(node.children)
        self._level -= 1

    def _title(self, node: nodes.Element) -> None:
        section = node.parent
        if not isinstance(section, nodes.section):
            self._leaf("caption", {}, node)
            return
        slug = self._slugs.take(node.astext())  # GitHub gives its own anchor as well
        if slug and slug not in self._reading.document.ids:
            self._ids.append(slug)
        own = section["ids"][:1]
        self._ids = [name for name in self._ids if name not in own]
        self._leaf(f"h{min(self._level, 6)}", {"id": own[0]} if own else {}, node)

    def _numbered_list(self, node: nodes.Element) -> None:
        attributes = {
            "type": _LIST_TYPES.get(node.get("enumtype", ""), ""),
            "start": str(node.get("start", "")),
        }
        self._wrap("ol", {name: value for name, value in attributes.items() if value}, node)

    def _cell(self, node: nodes.Element) -> None:
        spans = {"colspan": node.get("morecols", 0), "rowspan": node.get("morerows", 0)}
        attributes = {name: str(more + 1) for name, more in spans.items() if more}
        tag = "th" if isinstance(node.parent.parent, nodes.thead) else "td"
        first = node.children[0] if node.children else None
        at = first.get("empty_at") if isinstance(first, nodes.container) else None
        with self._builder.element(tag, attributes, span=None if at is None else (at, at)):
            self._contents(node.children)

    def _line(self, node: nodes.Element) -> None:
        with self._builder.element("div"):
            self._inlines.write(node.children)
            if not node.children:
                self._builder.void("br")

    def _rule(self, node: nodes.Element) -> None:
        self._html.make_room("hr")
        self._builder.void("hr")

    def _options(self, node: nodes.Element) -> None:
        with self._builder.element("dt"), self._builder.element("code"):
            self._builder.text(node["excerpt"].pieces)

    def _code(self, node: nodes.Element) -> None:
        if "excerpt" not in node:  # a parsed literal
            self._leaf("pre", {"class": "highlight"}, node)
            return
        language = "pycon" if isinstance(node, nodes.doctest_block) else node.get("language", "")
        self._verbatim(node["excerpt"], language, node)

    def _verbatim(self, excerpt: Excerpt, language: str, node: nodes.Element) -> None:
        self._html.make_room("pre")
        self._write_ids()
        self._builder.code(excerpt.pieces, language, node.get("span") or excerpt.span(0, len(excerpt.text)))

    def _rejected(self, node: nodes.Element) -> None:
        """docutils drops the source that an error is about. It is shown as typed, to be reviewed."""
        if node["level"] >= _ERROR and (literal := node.next_node(nodes.literal_block)):
            text, row = literal.astext().rstrip(), (node.get("line") or 1) - 1
            self._verbatim(self._reading.lines.map_quoted(text, self._view, row), "", node)

    def _include(self, node: nodes.Element) -> None:
        self._html.make_room("div")
        self._write_ids()
        write_include(self._builder, node["include"])

    def _raw_html(self, node: nodes.Element) -> None:
        self._builder.end_block()
        self._html.write_hiding_code(node["excerpt"])
        self._builder.end_block()

    def _comment(self, node: nodes.Element) -> None:
        if "span" in node and node.children:
            self._builder.records.comments.append(Comment(node.astext(), *node["span"]))

    def _images(self, row: list[nodes.Element]) -> None:
        """Images that follow one another stand side by side, as badges do. Each may be in a link."""
        pairs = [(node, image) for node in row if (image := node.next_node(nodes.image, include_self=True))]
        is_centred = all(image.get("align") == "center" for _, image in pairs)
        self._html.make_room("p")
        with self._builder.element("p", {"align": "center"} if is_centred else {}):
            for node, image in pairs:
                self._ids += image["ids"]
                self._write_ids()
                span = image.get("span", (0, 0))
                with nullcontext() if node is image else self._inlines.link(node, span):
                    self._inlines.image(image, span)
                self._builder.space((" ", 0, 0))

    def _box(self, node: nodes.Element) -> None:
        kind = node.get("kind")
        look = admonition_class(kind) if kind else "directive"
        self._html.make_room("div")
        with self._builder.element("div", {"class": look}, within="admonition" if kind else None):
            title = node.next_node(nodes.Element)
            if isinstance(title, (nodes.paragraph, nodes.title)):
                self._leaf("p", {"class": "admonition-title" if kind else "directive-title"}, title)
            self._children(child for child in node.children if child is not title)

    def _topic(self, node: nodes.Element) -> None:
        if "contents" not in node["classes"]:
            self._box(node)
            return
        with self._builder.element("div", {"class": "directive"}, style=Style.LABEL):
            self._write_ids()
            for child in node.children:
                if isinstance(child, nodes.title):
                    self._leaf("p", {"class": "directive-title"}, child)
                elif isinstance(child, nodes.bullet_list):
                    self._table_of_contents(child)

    def _table_of_contents(self, entries: nodes.Element) -> None:
        builder = self._builder
        with builder.element("ul"):
            for entry in entries.children:
                with builder.element("li"):
                    if link := entry.next_node(nodes.reference):
                        with builder.element("a", {"href": f"#{link.get('refid', '')}"}):
                            builder.generated(link.astext())
                    if inner := entry.next_node(nodes.bullet_list):
                        self._table_of_contents(inner)

    def _footnote(self, node: nodes.Element) -> None:
        builder, source = self._builder, self._builder.source.text
        label = f"[{node[0].astext() if node.children and isinstance(node[0], nodes.label) else ''}]"
        start, end = node.get("span", (0, 0))
        at = max(source.find("[", start, end), start)
        span = at, max(source.find("]", at, end) + 1, at)
        with builder.element("section", {"class": "footnotes"}), builder.element("dl"):
            with builder.element("dt"):
                self._write_ids()
                builder.text(
                    [(label, *span)] if source.startswith(label, at) else whole(label, *span), Style.LABEL
                )
            with builder.element("dd", within="footnote"):
                self._children(node.children)
