"""Rules for raw HTML that does not do what was intended."""

import re
from collections.abc import Iterator

from rules.checks import Context, Fix, Hit, per_document, rule
from rules.checks.helpers import (
    code_spans,
    is_raw_html,
    line_at,
    paragraphs,
    quoted,
    source_lines,
    trimmed,
)
from rules.formats.registry import format_of
from rules.spans import Spans
from rules.text import Span

_MARGIN = re.compile(r"[\s>]*")
_CLOSING = re.compile(r"</([A-Za-z][\w:-]*)\s*>")
_BARE_TAG = re.compile(r"<[A-Za-z][\w -]*>")
_NEVER_CLOSED = frozenset(
    "area base br col colgroup dd dt embed hr img input li link meta option p source tbody td tfoot th "  # noqa: SIM905
    "thead tr track wbr".split()
)
_MUST_BE_CLOSED = frozenset(
    "a b center code details div em i kbd pre strong sub summary sup table".split()  # noqa: SIM905
)


@rule(
    "structure.spacing_break",
    summary="A line break is used for spacing",
    why="The theme sets the space between blocks. An extra break makes it uneven, and is read out as blank.",
    bad="Run the installer.\n\n⟦<br/>⟧\n\nThen restart.",
    good="Run the installer.\n\nThen restart.",
)
def spacing_break(context: Context) -> Iterator[Hit]:
    document, source = context.document, context.document.source
    pattern = format_of(document).line_break_pattern
    if not pattern:
        return
    lines = dict.fromkeys(source_lines(context).index(found.start()) for found in pattern.finditer(source))
    breaks = [(line, span) for line in lines if pattern.fullmatch(source, *(span := _filled(context, line)))]
    prose = Spans(
        (block.start, block.end)
        for block in (paragraphs(document) if breaks else ())
        if any(run.text.strip() for run in block.runs) and not is_raw_html(block, document)
    )
    for line, (start, end) in breaks:
        earlier = (_filled(context, each) for each in range(line - 1, -1, -1))
        above = next((span for span in earlier if span[0] < span[1]), None)
        if not above or pattern.fullmatch(source, *above):
            continue
        last = above[1] - 1
        splits_sentence = start in prose and end + 2 in prose and source[last] not in ".:!?"
        is_in_verse = source[above[0]] == "|"
        if last in prose and not (splits_sentence or is_in_verse or start in code_spans(context)):
            yield Hit(start, end, "This break only adds space. Remove it.", (Fix(""),))


def _filled(context: Context, line: int) -> Span:
    """Return a line without its margin and quote marks."""
    start, end = line_at(context, source_lines(context).starts[line])
    margin = _MARGIN.match(context.document.source, start, end)
    return trimmed(context.document, margin.end() if margin else start, end)


@rule(
    "structure.vanishing_tag",
    summary="Text in angle brackets is taken for HTML, and vanishes",
    why="A placeholder or a type parameter outside code is dropped from the page as an unknown tag.",
    bad="Run it with ⟦<filename>⟧ as the argument.",
    good="Run it with `<filename>` as the argument.",
)
def vanishing_tag(context: Context) -> Iterator[Hit]:
    document = context.document
    for tag in (tag for tag in document.tags if tag.kind == "html"):
        text, name = document.source[tag.start : tag.end], tag.name.lower()
        is_element = name in _NEVER_CLOSED or name in _MUST_BE_CLOSED or name in _closings(context)
        if not is_element and _BARE_TAG.fullmatch(text):
            message = f"{quoted(text)} is taken for an HTML tag, and is not shown."
            yield Hit(tag.start, tag.end, message, (Fix(f"`{text}`"), Fix(f"&lt;{text[1:]}")))


@rule(
    "structure.unclosed_tag",
    summary="An HTML element is not closed",
    why="The rest of the page ends up inside it: folded away, centred, bold or linked.",
    bad="⟦<details>⟧\n<summary>Log</summary>\n\nIt failed.\n\n## Usage",
    good="<details>\n<summary>Log</summary>\n\nIt failed.\n\n</details>\n\n## Usage",
)
def unclosed_tag(context: Context) -> Iterator[Hit]:
    document = context.document
    for name in {tag.name.lower() for tag in document.tags if tag.kind == "html"} & _MUST_BE_CLOSED:
        starts = [(tag.start, tag.end) for tag in document.tags if tag.name.lower() == name]
        still_open: list[tuple[int, int]] = []
        for start, end in sorted([*starts, *((at, at) for at in _closings(context).get(name, ()))]):
            if start == end:
                del still_open[-1:]
            elif name != "a" or "href" in document.source[start:end]:  # a bare anchor shows nothing
                still_open.append((start, end))
        for start, end in still_open:
            yield Hit(start, end, f"This <{name}> is never closed.")


@per_document
def _closings(context: Context) -> dict[str, list[int]]:
    """Return where each element is closed, by its name."""
    document = context.document
    found: dict[str, list[int]] = {}
    samples = Spans(
        [
            *((comment.start, comment.end) for comment in document.comments),
            *((code.start, code.end) for code in document.markup if document.source[code.start] == "`"),
            *((b.start, b.end) for b in document.blocks if b.kind == "code" and not is_raw_html(b, document)),
        ]
    )
    for match in _CLOSING.finditer(document.source):
        if match.start() not in samples:
            found.setdefault(match[1].lower(), []).append(match.start())
    return found
