"""Helpers that rules share: views of the source and the file tree, and wording for messages."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from rules.checks.context import Context, per_document
from rules.checks.secrets import redact
from rules.document import Block, Document, Run, Style, styles_with
from rules.formats.registry import format_of
from rules.passages import Passage
from rules.spans import Spans
from rules.text import LINE_END, Lines, Span

MAX_SUGGESTED = 100  # in one document, since each suggestion reads every name
HIDDEN = "\0"

_NOT_SHOWN_AS_TYPED = Style.CODE | Style.LABEL
_FOR_A_SITE = re.compile(r"""(?:!!!|\?\?\?\+?|===\+?|:::|///) ?[\w"]|\{[%{]|\[\[autodoc""")
_LONE_TAG = re.compile(r"<[A-Za-z][^<>\r\n]*>[ \t]*[\r\n]")


def is_readme(context: Context) -> bool:
    return context.path.rpartition("/")[2].lower().startswith("readme")


def is_raw_html(block: Block, document: Document) -> bool:
    """Return whether a block is raw HTML. Markdown inside an element counts only after a blank line."""
    if "html" not in block.within:
        return (
            format_of(document).has_html_blocks and _LONE_TAG.match(document.source, block.start) is not None
        )
    before = document.source[max(0, block.start - 200) : block.start]
    gap = before[len(before.rstrip()) :]
    follows_tag = before.rstrip().endswith(">") and len(LINE_END.findall(gap)) < 2
    return follows_tag or document.source.startswith("<", block.start)


def quoted(text: str, limit: int = 60) -> str:
    """Quote and shorten text for a message. Secrets are redacted first, as half of one is not detected."""
    text = " ".join(redact(text[:2000]).split())
    return f"“{text if len(text) <= limit else text[: limit - 1] + '…'}”"


def trimmed(document: Document, start: int, end: int) -> Span:
    text = document.source[start:end]
    start += len(text) - len(text.lstrip())
    return start, start + len(text.strip())


@per_document
def source_lines(context: Context) -> Lines:
    return Lines(context.document.source)


def line_at(context: Context, offset: int) -> Span:
    return source_lines(context).span_at(offset)


def text_blocks(document: Document, among: Iterable[Passage] | None = None) -> Iterator[Block]:
    """Yield the prose blocks, except site generators' admonitions and tabs, which GitHub misparses."""
    for block in document.blocks if among is None else (passage.block for passage in among):
        if block.kind not in ("code", "front_matter") and not _FOR_A_SITE.match(document.source, block.start):
            yield block


def paragraphs(document: Document, among: Iterable[Passage] | None = None) -> Iterator[Block]:
    return (block for block in text_blocks(document, among) if block.kind == "paragraph")


def lines_of(block: Block, document: Document) -> Iterator[Span]:
    """Yield each source line of a paragraph, without the indentation and quote marks before it."""
    start = block.start
    for run in block.runs:
        if run.text == "\n" and run.start is not None and run.end is not None and run.start >= start:
            yield trimmed(document, start, run.start)
            start = run.end
    yield trimmed(document, start, max(start, block.end))


def visible_source(document: Document, blocks: Iterable[Block]) -> str:
    """Return the source with `HIDDEN` over all but what `blocks` show as typed: no markup, code or escape.

    What still looks like markup in it has failed to work. Offsets are those of the source.
    """
    source, hidden = document.source, styles_with(_NOT_SHOWN_AS_TYPED)
    if escape := format_of(document).escape_pattern:
        source = escape.sub(HIDDEN * 2, source)
    visible = sorted(
        (run.start, run.end, run.text)
        for block in blocks
        for run in block.runs
        if run.start is not None and run.end is not None and run.style not in hidden
    )
    parts, position = [], 0
    for start, end, text in visible:
        if start >= position and (text.isspace() or len(text) == end - start):
            shown = " " * (end - start) if text.isspace() else source[start:end]
            parts += [HIDDEN * (start - position), shown]
            position = end
    return "".join([*parts, HIDDEN * (len(source) - position)])


@per_document
def inline_code(context: Context) -> list[Run]:
    """Return the runs of code and of addresses, outside code blocks."""
    blocks, styles = context.document.blocks, styles_with(Style.CODE | Style.URL)
    return [run for block in blocks if block.kind != "code" for run in block.runs if run.style in styles]


@per_document
def code_blocks(context: Context) -> list[tuple[Block, str]]:
    """Return each code block with its text."""
    return [(block, block.text) for block in context.document.blocks if block.kind == "code"]


@per_document
def code_spans(context: Context) -> Spans:
    """Return the spans of code blocks and inline code."""
    document = context.document
    blocks = ((block.start, block.end) for block in document.blocks if block.kind == "code")
    inline = ((markup.start, markup.end) for markup in document.markup if markup.kind == "code")
    return Spans([*blocks, *inline])


def closest(name: str, known: Iterable[str], percent_alike: int) -> str | None:
    """Return the known name most like `name`, if one is alike enough."""
    from rapidfuzz import fuzz, process

    best = process.extractOne(name[:200], sorted(known), scorer=fuzz.ratio, score_cutoff=percent_alike)
    return best[0] if best else None


def similar_file_name(path: str, paths: Iterable[str]) -> str | None:
    """Return the name of a file in the same folder as `path` that is spelled much like it."""
    folder, name = posixpath.split(path)
    return closest(name, (posixpath.basename(p) for p in paths if posixpath.dirname(p) == folder), 80)


@per_document
def folders(context: Context) -> frozenset[str]:
    known = {""}
    for path in context.tree.paths:
        while (path := posixpath.dirname(path)) not in known:
            known.add(path)
    return frozenset(known)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
