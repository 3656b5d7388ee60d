"""The `Format` interface: everything that differs from one syntax to another."""

import re
from abc import ABC, abstractmethod
from typing import NamedTuple

from rules.document import Document
from rules.formats.builder import Builder
from rules.formats.editor import Editor
from rules.formats.embedded import Embedded
from rules.formats.excerpt import Excerpt
from rules.formats.slugs import github_slug

# Parts of the patterns for mistyped links. Each has one group.
LINK_TEXT = r"([^\[\]()]{1,200})"
LINK_TARGET = r"((?:https?://|#|\.{0,2}/)[^\s()\[\]]{1,500}|[\w/-]{1,200}\.(?:md|rst|html)(?:#[\w-]{1,200})?)"

_LINE_END = re.compile(r"[\r\n]")
_TITLE = re.compile(r"^(?:# (\w[\w .-]{0,60})\r?$|(\w[\w .-]{0,60})\r?\n===)", re.MULTILINE)


class Mistake(NamedTuple):
    """Mistyped markup, which the page shows as text."""

    pattern: str
    message: str
    fix: str | None = None  # a template over the pattern's groups


class Format(ABC):
    """One syntax, or one flavour of Markdown.

    The defaults describe text with no markup, so a check that depends on some markup runs only for the
    formats that declare it. Import a parser inside `write`: every command loads every format's class.
    """

    name: str  # stored in the database, so it never changes and has at most 10 characters
    language: str  # as messages name it. Formats of one language understand each other's markup.
    flavour_label = ""  # if set, a project can choose `name` as its flavour

    # File names. Those that are matched against a file are in lower case.
    suffixes: tuple[str, ...]  # the usual one first
    bare_names: frozenset[str] = frozenset()  # whole names, such as "readme"
    ambiguous_suffixes: tuple[str, ...] = ()  # also used by files that are not prose
    index_names: tuple[str, ...] = ()  # the files that a link to a folder opens
    page_endings: tuple[str, ...] = ()  # what turns a published page's address into its file's path
    preview_suffix = ""  # of the format that renders a part of its prose, if it cannot itself

    # What the checks need to know about the markup.
    has_markup = False
    has_html_blocks = False
    has_pipe_tables = False
    drops_extra_cells = False  # of a row that is longer than its table's header
    has_fixed_width_tables = False  # so a change of length moves the columns
    underlines_titles = False  # with any punctuation, so `<<<<<<<` need not be a merge conflict
    code_fences: tuple[str, ...] = ()  # the shortest of each kind
    inline_code_delimiter = "`"
    code_block_advice = ""  # for someone who wrote a code block inline
    escape_pattern: re.Pattern[str] | None = None  # a backslash and the character that it escapes
    line_break_pattern: re.Pattern[str] | None = None
    half_directive_pattern: re.Pattern[str] | None = None  # a directive typed so that it is a comment
    inline_mistakes: tuple[Mistake, ...] = ()  # the first that matches at an offset wins
    line_start_mistakes: tuple[Mistake, ...] = ()
    targets: tuple[str, ...] = ()  # the `targets` of galley.toml that can publish such a file
    native_target = ""  # the one of them whose rendering `write` reproduces

    @abstractmethod
    def write(self, builder: Builder) -> None:
        """Parse `builder.source.text`, and write its elements and text to the builder.

        Add the source's comments to `builder.records.comments`, where those that silence rules are found.
        """

    def slug(self, heading: str) -> str:
        """Return the anchor of a heading that `write` gave no id. The builder numbers any repeats."""
        return github_slug(heading)

    def editor(self, document: Document) -> Editor:
        """Return the object that indents, escapes and repairs edits to a document of this format."""
        return Editor(document)

    def embedded(self, document: Document) -> Embedded | None:
        """Return the document's markup on its own, if the file stores it inside another notation."""
        return None

    def decode(self, source: str, start: int = 0) -> Excerpt:
        """Return a part of a file, which stands at `start`, as its writer typed it."""
        return Excerpt([(source, start, start + len(source))])

    def in_its_line(self, source: str, start: int, end: int, reach: int) -> tuple[str, str, str]:
        """Return a span as its writer typed it, with up to `reach` characters of its line on each side.

        A longer line is cut between words, where it has any, and an ellipsis says so.
        """
        before = _LINE_END.split(source[max(0, start - reach - 1) : start])[-1]
        after = _LINE_END.split(source[end : end + reach + 1])[0]
        if len(before) > reach:
            before = "…" + before[max(before.find(" "), 0) + 1 :]
        if len(after) > reach:
            after = after[: after.rfind(" ")] + "…"
        return before, source[start:end], after

    def heading(self, level: int, title: str) -> str | None:
        """Return a heading's source, or None if it cannot be written as one line."""
        return None

    def guess_title(self, text: str) -> str:
        """Return the document's title if it is in plain words, else "". It does not parse, so it is quick."""
        found = _TITLE.search(text[:2000])
        return (found[1] or found[2]) if found else ""

    def is_prose(self, file_name: str) -> bool:
        """Return whether a file that was found in a repository is likely to be documentation."""
        name = file_name.lower()
        return name.startswith("readme") or not name.endswith(self.ambiguous_suffixes)
