"""What the flavours of Markdown share."""

import re

from rules.document import Document
from rules.formats.base import LINK_TARGET, LINK_TEXT, Format, Mistake
from rules.formats.editor import Editor
from rules.formats.markdown.editor import MarkdownEditor
from rules.formats.markdown.front_matter import find_front_matter
from rules.formats.source import Source

_PLAIN_TITLE = re.compile(r"\w[\w .,:?-]{0,60}")

_BREAK = r"(?:<(?i:/?br ?/?>)[ \t]*|&(?i:nbsp;)[ \t]*)"  # a search skips to a plain first character


class Markdown(Format):
    """The base class of every Markdown flavour."""

    language = "Markdown"
    suffixes: tuple[str, ...] = (".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdwn")
    index_names: tuple[str, ...] = ("README.md", "index.md")
    page_endings: tuple[str, ...] = (".md", "/index.md")

    has_markup = has_html_blocks = has_pipe_tables = True
    code_fences: tuple[str, ...] = ("```", "~~~")
    code_block_advice = "A fence needs a line of its own"
    escape_pattern = re.compile(r"\\[^\w\s]|\\_")
    line_break_pattern = re.compile(rf"{_BREAK}{_BREAK}*")
    inline_mistakes: tuple[Mistake, ...] = (
        Mistake(
            rf"\[{LINK_TEXT}\] +\({LINK_TARGET}\)",
            "A space parts this link's text from its address.",
            r"[\1](\2)",
        ),
        Mistake(
            rf"\({LINK_TEXT}\)\[{LINK_TARGET}\]", "This link's brackets are the wrong way round.", r"[\1](\2)"
        ),
        Mistake(
            rf"\[{LINK_TEXT}\]\((?=\S)",
            "This link is shown as typed. Check its address for spaces and brackets.",
        ),
        Mistake(
            r"(?<![\w*])\*\* *([^\s*](?:[^*]{0,200}[^\s*])?)(?: +\*\*|(?<=\S)\*\*)(?![\w*])",
            "This is not shown in bold. Remove the spaces inside the stars.",
            r"**\1**",
        ),
        Mistake(
            r"(?<![\w*/.(])\*\*(?=[A-Z][a-z])|(?<=[a-z][a-z:.!?])\*\*(?=\s|$)",
            "These stars are shown as typed.",
        ),
        Mistake(
            r"(?<![`\"'(])`+(?=[^\s`\"')])|(?<=[^\s`\"'(])`+(?![`\"')])", "This backtick has no partner."
        ),
    )
    line_start_mistakes: tuple[Mistake, ...] = (
        Mistake(
            r"(#{2,6}|#(?=[A-Z][a-z]+(?: |$)))[\xa0\u3000]?(?=[^\W\d_])",
            "A heading needs a space here.",
            r"\1 ",
        ),
        Mistake(r"#{2,6}(?= \S)", "This heading is shown as typed. Put a blank line before it."),
        Mistake(r"\.\. [a-z-]+::", "This is a reStructuredText directive, which Markdown shows as typed."),
    )
    targets: tuple[str, ...] = ("github", "pypi", "mkdocs")

    def editor(self, document: Document) -> Editor:
        return MarkdownEditor(document)

    def guess_title(self, text: str) -> str:
        start = Source(text[:2000]).text
        found = find_front_matter(start)
        title = start[slice(*found.fields["title"].value)] if found and "title" in found.fields else ""
        return title if _PLAIN_TITLE.fullmatch(title) else super().guess_title(text)

    def heading(self, level: int, title: str) -> str:
        return f"{'#' * min(level, 6)} {title}"
