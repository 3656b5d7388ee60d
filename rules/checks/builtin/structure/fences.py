"""Rules for code fences that are inline, unclosed, or without a language."""

import re
from collections.abc import Iterator

from rules.checks import Context, Fix, Hit, rule
from rules.checks.helpers import code_blocks, line_at, text_blocks, trimmed
from rules.document import Block
from rules.formats.registry import format_of
from rules.spans import Spans

_FENCE = re.compile(r"[ \t]*(`{3,}|~{3,})")
_OPENING = re.compile(r"[\r\n]([ \t>]*)(`{3,}|~{3,}) ?[A-Za-z][\w+-]*(?=[ \t]*[\r\n])")
_SHOWS_MARKDOWN = frozenset({"md", "markdown", "mdx", "diff"})


@rule(
    "structure.inline_fence",
    summary="Triple backticks are used inline",
    why="They are for blocks. Within a line they are fragile: rewrapping can turn them into a fence.",
    bad="Export the ⟦```PATH```⟧ variable.",
    good="Export the `PATH` variable.",
)
def inline_fence(context: Context) -> Iterator[Hit]:
    document = context.document
    markup = format_of(document)
    ticks = markup.inline_code_delimiter
    source = document.source
    fenced = [m for m in document.markup if m.kind == "code" and source.startswith("```", m.start)]
    prose = Spans((block.start, block.end) for block in text_blocks(document)) if fenced else Spans(())
    for code in fenced:
        text = source[code.start : code.end] if code.start in prose else ""
        inner = text.strip("`")
        if not (text.startswith("```") and text.endswith("```")) or "`" in inner or not inner.strip():
            continue
        if not inner.isprintable():
            yield Hit(code.start, code.end, f"This is shown inline. {markup.code_block_advice}.")
        else:
            fix = Fix(ticks + inner + ticks, safe=bool(markup.code_fences))
            yield Hit(code.start, code.end, f"Inline code needs only {ticks} on each side.", (fix,))


@rule(
    "structure.unclosed_fence",
    summary="A code fence is not closed",
    why="The text after it is shown as code.",
    bad="⟦```sh⟧\nmake\n\nThen run it.",
    good="```sh\nmake\n```\n\nThen run it.",
    severity="error",
)
def unclosed_fence(context: Context) -> Iterator[Hit]:
    document = context.document
    for problem in document.problems:
        if problem.code == "unclosed_fence":
            yield Hit(*_first_line(context, problem.start), "This code fence is never closed.")
    for block, fence in _fenced(context):
        if block.language.lower() not in _SHOWS_MARKDOWN and _holds_an_opening(block, fence, context):
            message = "This fence is not closed before the next one opens, so the two blocks run together."
            yield Hit(*_first_line(context, block.start), message, severity="warning")


@rule(
    "structure.fence_language",
    summary="A code fence names no language",
    why="Without one the code is not highlighted, and not checked.",
    bad="⟦```⟧\nmake\n```",
    good="```sh\nmake\n```",
    default=False,
)
def fence_language(context: Context) -> Iterator[Hit]:
    for block, _ in _fenced(context):
        if not block.language:
            yield Hit(*_first_line(context, block.start), "Name this block's language, or “text”.")


def _fenced(context: Context) -> Iterator[tuple[Block, str]]:
    for block, text in code_blocks(context) if format_of(context.document).code_fences else ():
        fence = _FENCE.match(context.document.source, block.start)
        if fence and not text.lstrip().startswith(fence[1]):  # else it is a sample in indented code
            yield block, fence[1]


def _holds_an_opening(block: Block, fence: str, context: Context) -> bool:
    openings = _OPENING.finditer(context.document.source, block.start, block.end)
    if not (indents := [len(inner[1]) for inner in openings if inner[2] == fence]):
        return False
    return min(indents) <= _first_line(context, block.start)[0] - line_at(context, block.start)[0]


def _first_line(context: Context, start: int) -> tuple[int, int]:
    return trimmed(context.document, start, line_at(context, start)[1])
