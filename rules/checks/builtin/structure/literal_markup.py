"""Rules for markup that has an error, and so is shown as typed or not at all."""

import re
from collections.abc import Iterator

from rules.checks import Context, Fix, Hit, rule
from rules.checks.helpers import is_raw_html, lines_of, text_blocks, visible_source
from rules.checks.prose import passages_where
from rules.document import Style, styles_with
from rules.formats.base import Mistake
from rules.formats.registry import format_of
from rules.passages import Passage
from rules.spans import Spans


@rule(
    "structure.literal_markup",
    summary="Markup is shown as typed",
    why="A stray space or bracket, or another format's notation, leaves symbols on the page.",
    bad="Read ⟦[the guide] (https://example.com/guide)⟧ first.",
    good="Read [the guide](https://example.com/guide) first.",
)
def literal_markup(context: Context) -> Iterator[Hit]:
    document = context.document
    blocks = list(text_blocks(document, _with_a_mark(context)))
    text = visible_source(document, blocks)
    anywhere = [(mistake, re.compile(mistake.pattern)) for mistake in format_of(document).inline_mistakes]
    starting = [(mistake, re.compile(mistake.pattern)) for mistake in format_of(document).line_start_mistakes]
    reported = Spans((problem.start, problem.end) for problem in document.problems)
    for block in blocks:
        found = []
        if re.search(r"[\]*`<]", text[block.start : block.end]):
            found += [
                (m, mistake) for mistake, rx in anywhere for m in rx.finditer(text, block.start, block.end)
            ]
        for span in lines_of(block, document) if block.kind == "paragraph" else ():
            if text.startswith(("#", ".."), span[0]):
                found += [(m, mistake) for mistake, rx in starting if (m := rx.match(text, *span))]
        end = 0
        for match, mistake in sorted(found, key=lambda pair: pair[0].start()):
            if match.start() >= end and match.start() not in reported:
                end = match.end()
                yield _hit(match, mistake, document.source, is_raw_html(block, document))
                if is_raw_html(block, document) or mistake.fix is None:  # it causes those that follow
                    break


@passages_where
def _with_a_mark(passage: Passage) -> bool:
    hidden = styles_with(Style.CODE)
    text = "".join([run.text for run in passage.block.runs if run.style not in hidden])
    return any(mark in text for mark in ("]", "*", "`", "<", "#", ".."))


def _hit(match: re.Match[str], mistake: Mistake, source: str, in_html: bool) -> Hit:
    if mistake.fix is None:
        fixes: tuple[Fix, ...] = ()
    else:  # from the source, since the match has holes where markup was
        fixes = (
            Fix(re.sub(r"\\(\d)", lambda group: source[slice(*match.span(int(group[1])))], mistake.fix)),
        )
    if in_html and (not fixes or fixes[0].text == source[match.start() : match.end()]):
        return Hit(*match.span(), "Markdown is shown as typed inside HTML. Put a blank line after the tag.")
    return Hit(*match.span(), mistake.message, fixes)


@rule(
    "structure.half_directive",
    summary="A directive has one colon, which makes it a comment",
    why="The directive and all that is indented under it vanish from the page.",
    bad="⟦.. note:⟧ Back up first.",
    good=".. note:: Back up first.",
    example_name="README.rst",
)
def half_directive(context: Context) -> Iterator[Hit]:
    document = context.document
    pattern = format_of(document).half_directive_pattern
    if pattern is None:
        return
    for comment in document.comments:
        if match := pattern.search(document.source, comment.start, min(comment.end, comment.start + 40)):
            message = f"With one colon this is a comment, and is not shown. Write “{match[1]}::”."
            yield Hit(*match.span(), message, (Fix(match[0] + ":"),))


@rule(
    "structure.syntax",
    summary="The markup has an error",
    why="The page shows something other than what was meant, and PyPI refuses reStructuredText with errors.",
    bad="Text with ⟦*⟧an open star.",
    good="Text with *a closed* star.",
    severity="error",
    example_name="README.rst",
)
def syntax(context: Context) -> Iterator[Hit]:
    for problem in context.document.problems:
        if problem.code == "syntax":
            yield Hit(problem.start, problem.end, problem.message)
