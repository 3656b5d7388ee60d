"""The rule for lists that are shown as running text."""

import re
from collections.abc import Iterator

from rules.checks import Context, Fix, Hit, rule
from rules.checks.helpers import is_raw_html, lines_of, paragraphs, visible_source
from rules.checks.prose import passages_where
from rules.formats.registry import format_of
from rules.passages import Passage

_TIGHT = re.compile(r"(?:[-*+]|\d{1,2}\.)(?=[^\W\d_][^\W\d_]|\0\0)")
_STARTS_A_LINE = re.compile(r"\n\s*+[-*+•#\d]")
_OPTION = re.compile(r"[a-z-]+(?:=|  )")
_MARKER = re.compile(r"(?:[-*+]|•(?! +\0)|\d{1,2}[.)]|#\.)(?= +\S)")  # "•" before a link is a separator


@rule(
    "structure.list_broken",
    summary="A list is shown as running text",
    why="A marker needs a space after it. In reStructuredText a list also needs a blank line before it.",
    bad="You need:\n\n⟦-⟧Python\n-Git",
    good="You need:\n\n- Python\n- Git",
)
def list_broken(context: Context) -> Iterator[Hit]:
    document = context.document
    if not format_of(document).has_markup:
        return
    blocks = list(paragraphs(document, _with_a_marker(context)))
    text = visible_source(document, blocks)
    for block in blocks:
        spans = list(lines_of(block, document))
        if len(spans) < 2 or is_raw_html(block, document):
            continue
        tight = [match for span in spans if (match := _TIGHT.match(text, *span))]
        marked = [match for span in spans[1:] if (match := _MARKER.match(text, *span))]
        if len(tight) > 1 and not any(_is_option(match, text) for match in tight):
            message = "These lines are not shown as a list. Put a space after each marker."
            yield Hit(*tight[0].span(), message, (Fix(tight[0][0] + " "),))
        elif marked and (len(marked) > 1 or text[block.start : marked[0].start()].rstrip().endswith(":")):
            yield Hit(*marked[0].span(), _why_run_on(marked[0][0]))


@passages_where
def _with_a_marker(passage: Passage) -> bool:
    return _STARTS_A_LINE.search(passage.block.text) is not None


def _is_option(marker: re.Match[str], text: str) -> bool:
    """Return whether a dash starts a command's option, as in `-verbose  Say more`."""
    return marker[0] == "-" and _OPTION.match(text, marker.end(), marker.endpos) is not None


def _why_run_on(marker: str) -> str:
    if marker == "•":
        return "These lines run together, because “•” is not a list marker. Use “-”."
    return "This list runs on from the text above. Put a blank line before it, and check its indentation."
