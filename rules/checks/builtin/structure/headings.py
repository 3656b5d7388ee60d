"""Rules for headings: their levels and names, and bold text in or in place of them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from operator import itemgetter

from rules.checks import Context, Fix, Hit, per_document, rule
from rules.checks.helpers import quoted, trimmed
from rules.document import Block, Document, Markup, Run, Style, styles_with
from rules.formats.registry import format_of

_HASHES = re.compile(r"#+(?=\s)")
MAX_HEADING_WORDS = 8
MIN_SERIES = 5  # bold lines in one section

# Out of its stars, anything else could turn into markup: "1. Steps" over an underline starts a list.
_PLAIN_TITLE = re.compile(r"[^\W\d_]{2}(?:[^\W_]|[ ,.?!'’&/()-])*")


def outline(document: Document) -> Iterator[tuple[Block, Block | None]]:
    """Yield each section's heading with its parent. A heading in a quote or a list is only a caption."""
    parents: list[Block] = []
    for heading in document.headings:
        if set(heading.within) <= {"html"}:
            while parents and parents[-1].level >= heading.level:
                parents.pop()
            yield heading, parents[-1] if parents else None
            parents.append(heading)


@rule(
    "structure.heading_jump",
    summary="A heading level is skipped",
    why="Screen readers and tables of contents build the outline from the levels, and a gap breaks it.",
    bad="## Tutorials\n⟦#### Naming⟧",
    good="## Tutorials\n### Naming",
)
def heading_jump(context: Context) -> Iterator[Hit]:
    document, previous = context.document, None
    for heading, _ in outline(document):
        if previous and not heading.within and heading.level > previous.level + 1:
            start, end = trimmed(document, heading.start, heading.end)
            text, wanted = document.source[start:end], previous.level + 1
            fixes = (Fix("#" * wanted + text.lstrip("#")),) if _HASHES.match(text) else ()
            message = (
                f"A level {heading.level} heading follows level {previous.level}. Make it level {wanted}."
            )
            yield Hit(start, end, message, fixes)
        previous = heading


@rule(
    "structure.heading_duplicate",
    summary="Two sections under one heading have the same name",
    why="Readers cannot tell them apart, and a link to the second moves when the first is renamed.",
    bad="## Usage\n\nRun it.\n\n⟦## Usage⟧\n\nStop it.",
    good="## Client\n\n### Usage\n\n## Server\n\n### Usage",
)
def heading_duplicate(context: Context) -> Iterator[Hit]:
    seen = set()
    for heading, parent in outline(context.document):
        name = " ".join(heading.text.split())
        place = (parent and parent.start, heading.level, name)
        if name and place in seen:
            message = f"An earlier section here is also called {quoted(name)}."
            yield Hit(*trimmed(context.document, heading.start, heading.end), message)
        seen.add(place)


@rule(
    "structure.heading_empty",
    summary="A heading has no text",
    why="It leaves a blank entry in the outline.",
    bad="Run it.\n\n⟦##⟧\n\nStop it.",
    good="Run it.\n\n## Stopping\n\nStop it.",
)
def heading_empty(context: Context) -> Iterator[Hit]:
    for heading in context.document.headings:
        start, end = trimmed(context.document, heading.start, heading.end)
        if start < end and not context.document.source[start:end].strip("# \t"):
            yield Hit(start, end, "This heading is empty.", (Fix(""),))


@rule(
    "structure.single_title",
    summary="A document has more than one top-level heading",
    why="Site generators take the first as the page's title, and may leave the others out of the contents.",
    bad="# Tool\n\n⟦# Usage⟧",
    good="# Tool\n\n## Usage",
    default=False,
)
def single_title(context: Context) -> Iterator[Hit]:
    titles = [heading for heading, _ in outline(context.document) if heading.level == 1]
    for title in titles[1:]:
        yield Hit(*trimmed(context.document, title.start, title.end), "The document already has a title.")


@rule(
    "structure.heading_bold",
    summary="A whole heading is in bold",
    why="Headings are bold already, so the marks only make this one look different in some themes.",
    bad="## ⟦**Tutorials**⟧",
    good="## Tutorials",
)
def heading_bold(context: Context) -> Iterator[Hit]:
    for heading in context.document.headings:
        if any(run.style for run in heading.runs) and (bold := _all_bold(heading, context)):
            inner = context.document.source[bold.inner_start : bold.inner_end]
            safe = _PLAIN_TITLE.fullmatch(inner) is not None
            yield Hit(bold.start, bold.end, "A heading is bold already.", (Fix(inner, safe),))


@rule(
    "structure.bold_as_heading",
    summary="A bold line stands in for a heading",
    why="It is missing from the outline, and nobody can link to it.",
    bad="## Install\n\nPick one way.\n\n⟦**From source**⟧\n\nClone the repository.",
    good="## Install\n\nPick one way.\n\n### From source\n\nClone the repository.",
)
def bold_as_heading(context: Context) -> Iterator[Hit]:
    """Many in one section are the terms of a list, or one habit, and so are reported once."""
    for _, found in groupby(_bold_lines(context), key=itemgetter(0)):
        hits = [hit for _, hit in found]
        if len(hits) < MIN_SERIES:
            yield from hits
        else:
            message = f"This bold line and {len(hits) - 1} more in its section act as headings."
            yield replace(hits[0], message=message, fixes=())


def _bold_lines(context: Context) -> Iterator[tuple[int, Hit]]:
    """Yield each bold line that acts as a heading, with the start of its section."""
    document, level, section = context.document, 1, -1
    lines = Counter(block.text for block in document.blocks if _could_be_heading(block))
    for index, (block, following) in enumerate(pairwise(document.blocks)):
        if block.kind == "heading":
            level, section = block.level, block.start
        # A file's name stands over code, a tagline under the title, and a label comes again and again.
        if not _could_be_heading(block) or following.kind == "heading":
            continue
        is_tagline = index == 1 and block.text.count(" ") > 2
        if is_tagline or (following.kind == "code" and " " not in block.text):
            continue
        bold = _all_bold(block, context)
        is_whole_line = bold and trimmed(document, block.start, block.end) == (bold.start, bold.end)
        if bold and is_whole_line and lines[block.text] == 1:
            inner = document.source[bold.inner_start : bold.inner_end]
            heading = format_of(document).heading(level + 1, inner)
            fixes = (Fix(heading),) if heading else ()
            yield section, Hit(bold.start, bold.end, "This bold line acts as a heading. Make it one.", fixes)


def _could_be_heading(block: Block) -> bool:
    """Return whether a block is a few bold words, and not a sentence, a field or a link."""
    if block.kind != "paragraph" or block.within or not block.runs or block.runs[0].style != Style.STRONG:
        return False
    if any(run.style != Style.STRONG for run in block.runs):
        return False
    text = block.text.strip()
    return text[-1:].isalnum() and not {"\n", ":"} & set(text) and len(text.split()) <= MAX_HEADING_WORDS


def _all_bold(block: Block, context: Context) -> Markup | None:
    """Return the bold markup that holds all of a block's words. A number or emoji may be outside it."""
    runs = [run for run in block.runs if run.style in styles_with(Style.STRONG) or _has_letters(run)]
    if not runs or runs[0].start is None or runs[-1].end is None:
        return None
    bold = _bold_by_inner_start(context).get(runs[0].start)
    return bold if bold and runs[-1].end <= bold.inner_end else None


def _has_letters(run: Run) -> bool:
    return any(map(str.isalpha, run.text))


@per_document
def _bold_by_inner_start(context: Context) -> dict[int, Markup]:
    return {markup.inner_start: markup for markup in context.document.markup if markup.kind == "strong"}
