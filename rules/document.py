"""What every parser yields: the page, and where each piece of it stands in the source.

Offsets count code points in `Document.source`, and ends are exclusive.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntFlag
from functools import cache
from typing import Any, Literal

from msgspec import Struct

# What a site's own files say about how its pages are read, as JSON values. `rules.sites` lists the keys.
Settings = Mapping[str, Any]


class Style(IntFlag):
    """The inline markup that a run stands in."""

    NONE = 0
    CODE = 1  # also kbd, samp, math, and roles that name code or a target
    EMPHASIS = 2
    STRONG = 4
    STRIKE = 8
    LINK = 16
    URL = 32  # an address shown as itself
    LABEL = 64  # not part of the sentence: a footnote mark, an emoji short code

    def __and__(self, other: int) -> "Style":
        """Look the result up. Rules test every run, and the flag's own method is five times as slow."""
        return _STYLES[int.__and__(self, other)]


_STYLES = tuple(map(Style, range(2 * max(Style))))


@cache
def styles_with(mask: Style) -> frozenset[Style]:
    """Return every style with one of these flags. A set lookup is ten times as fast as `&` on a flag."""
    return frozenset(style for style in _STYLES if style & mask)


# A page has thousands of runs and blocks, and a struct is made ten times as fast as a frozen dataclass.
class Run(Struct, frozen=True, gc=False, omit_defaults=True):
    """Visible text. It maps letter for letter when the lengths agree, and as a whole otherwise.

    A line wrap is a run of its own, "\\n", over the line end and the next line's indentation.
    """

    text: str
    start: int | None  # None for generated text
    end: int | None
    style: Style = Style.NONE


BlockKind = Literal["paragraph", "heading", "cell", "term", "code", "front_matter"]
Container = Literal["item", "quote", "table", "table_head", "admonition", "footnote", "definition", "html"]


class Block(Struct, frozen=True, gc=False, omit_defaults=True):
    """A leaf of the page. Its span covers its own markup (`## `, fences, an underline)."""

    kind: BlockKind
    start: int
    end: int
    runs: tuple[Run, ...]
    within: tuple[Container, ...] = ()  # outermost first
    level: int = 0  # of a heading
    anchor: str = ""  # of a heading, as links name it
    language: str = ""  # of code, as written

    @property
    def text(self) -> str:
        return "".join([run.text for run in self.runs])


MarkupKind = Literal["emphasis", "strong", "strike", "code", "link", "image", "role", "html"]


@dataclass(frozen=True, slots=True)
class Markup:
    """An inline construct, which an edit must not cut in half."""

    kind: MarkupKind
    start: int
    end: int
    inner_start: int  # between the delimiters
    inner_end: int


@dataclass(frozen=True, slots=True)
class Link:
    """A link or an image, in any notation, HTML included."""

    target: str
    start: int
    end: int
    text: str  # an image's alternative text
    is_image: bool = False
    target_span: tuple[int, int] | None = None  # where the target is written, maybe in a definition


ReferenceKind = Literal[
    "doc",  # Sphinx's `:doc:` and a toctree's entry: a path with no suffix
    "label",  # Sphinx's `:ref:` and `:numref:`
    "any",  # a label or a page, as in Sphinx's `:any:`
    "download",  # any file, as in Sphinx's `:download:`
    "ref",  # Hugo's `ref` and `relref`
    "link",  # Jekyll's `link` tag: a file's path from the top of the site
    "post",  # Jekyll's `post_url` tag
    "xref",  # AsciiDoc's, to another page: a relative path or an Antora resource id, with any `#fragment`
]


@dataclass(frozen=True, slots=True)
class Reference:
    """A link to another page that the site's generator resolves, and so is not an address."""

    kind: ReferenceKind
    target: str
    start: int
    end: int
    target_span: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Include:
    """A place where the site's generator puts another file's text."""

    target: str
    start: int
    end: int
    # "page": beside this file, or from the top of the site if it starts with "/". Antora's ids count as this.
    # "site": where the generator keeps what is included, such as `_includes` or the snippets' `base_path`.
    base: Literal["page", "site"] = "page"
    language: str | None = None  # if the text is shown as code; "" for no language
    lines: tuple[tuple[int, int], ...] = ()  # only these, from 1 and inclusive; an end of 0 is the last line
    start_after: str = ""  # only what follows this text
    end_before: str = ""
    regions: tuple[str, ...] = ()  # only these named parts: `tag::name[]`, `--8<-- [start:name]`
    target_span: tuple[int, int] | None = None

    @property
    def takes_whole_page(self) -> bool:
        """Whether all of the file becomes part of the page, with its own includes."""
        return self.language is None and not (
            self.lines or self.start_after or self.end_before or self.regions
        )


@dataclass(frozen=True, slots=True)
class Tag:
    """A raw HTML start tag, or a reStructuredText directive or role, whether or not it is shown."""

    kind: Literal["html", "directive", "role"]
    name: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Comment:
    """A comment in the source, which the page does not show."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that the parser objected to, and went on from."""

    code: Literal["syntax", "undefined_reference", "unclosed_fence"]
    message: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Document:
    """A parsed file.

    `html` is sanitised. Mapped text stands in elements with `data-s` and `data-e`, which never nest.
    Such an element maps letter for letter if its text has `e - s` code points, and as a whole
    otherwise; so does an `img`. An empty table cell holds an empty one.
    Ids are prefixed with `user-content-`.
    """

    source: str
    syntax: str  # the name of its format
    html: str
    blocks: tuple[Block, ...]  # in reading order
    markup: tuple[Markup, ...] = ()
    links: tuple[Link, ...] = ()
    anchors: frozenset[str] = frozenset()  # without the prefix
    tags: tuple[Tag, ...] = ()
    comments: tuple[Comment, ...] = ()
    problems: tuple[Problem, ...] = ()
    references: tuple[Reference, ...] = ()
    includes: tuple[Include, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict, hash=False)  # known to the whole site: its anchor
    settings: Settings = field(
        default_factory=dict, hash=False
    )  # as parsed with; an edited text needs the same

    @property
    def runs(self) -> list[Run]:
        """The visible text, in reading order."""
        return [run for block in self.blocks for run in block.runs]

    @property
    def headings(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "heading"]
