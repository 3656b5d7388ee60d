"""Stretches of a source that are meant for another program, although the parser may show them as prose."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rules.checks.context import Context, per_document
from rules.checks.helpers import code_spans, line_at
from rules.english.lexicon import word_list
from rules.spans import Spans
from rules.text import Span

_NAME = r"[A-Za-z][\w.:-]{0,60}+"
# Each kind of tag, with the mark that makes it a closing one, its name, and its attributes.
_TAGS = (
    re.compile(rf"<(/?)({_NAME})((?:\s[^<>]{{0,2000}}+)?)(?<!/)>"),  # HTML and JSX
    re.compile(rf"\{{%[-+]?\s{{0,9}}(end)?({_NAME})()"),  # Liquid and Jinja
    re.compile(rf"\{{\{{[<%]\s{{0,9}}(/?)\s{{0,9}}({_NAME})()"),  # Hugo
    re.compile(rf"\\(?:begin|(end))\{{({_NAME})()"),  # LaTeX
)
_CODE_ATTRIBUTE = re.compile(
    r"code|highlight|mermaid|math|term|console|output|lang|translate|mono|\bpre\b", re.I
)
_DELIMITERS = (
    *(("$$", "$$"), ("\\[", "\\]"), ("\\(", "\\)"), ("{{", "}}"), ("{%", "%}"), ("{#", "#}")),
    *(("{/*", "*/}"), ("<%", "%>"), ("<?", "?>"), ("{code", "{code}"), ("#+BEGIN", "#+END")),
    ("++++", "++++"),
)
# A line that opens or closes a block, in a syntax that the parser may not have.
_FENCE = re.compile(r"[ \t>]*+(:{3,}+|/{3,}+|`{3,}+|~{3,}+(?=\w)|\+{3}(?!\S))[ {.]*+([\w-]*+)")
_TILDES = re.compile(r"[ \t>]*+~{3,}+[ \t]*+(?![^\r\n])")
_FENCE_MARKS = [re.compile(re.escape(mark * 3)) for mark in ":/`~+"]
# Each of these starts with a plain character, which a search finds far sooner than a look-behind.
_MARKED = (
    re.compile(r"\*(?<![^\r\n]\*)\[[^\]\r\n]++\]:"),  # an abbreviation, which its uses must match
    re.compile(r"\+(?<![\w+]\+)\+{0,2}+(?![\s+])[^+\r\n]{1,400}+(?<!\s)\+"),  # AsciiDoc's passthroughs
    re.compile(r"pass:(?<!\wpass:)\w*+\[[^\]]{0,400}+\]"),
)
_STYLED_BLOCK = re.compile(r"\[(?<![^\r\n]\[)([\w-]++)[^\]\r\n]*+\]\r?\n(--|={4,}+|\*{4,}+)(?![^\r\n])")
_BRACES = re.compile(r"\{"), re.compile(r"\}")


@per_document
def foreign_regions(context: Context) -> Spans:
    """Return the templates, formulas, components and containers that are not known to hold prose."""
    source, code = context.document.source, code_spans(context)
    finders = (_tagged, _delimited, _braced, _styled)
    found = [span for find in finders for span in find(source, code)]
    found += _fenced(context, code)
    found += [mark.span() for each in _MARKED for mark in each.finditer(source) if mark.start() not in code]
    for tag in context.document.tags:
        if tag.kind == "directive" and not _holds_prose(tag.name.rpartition(":")[2]):
            found.append((tag.start, max(tag.end, _end_of_indented(context, tag.start))))
    return Spans(found)


def _end_of_indented(context: Context, offset: int) -> int:
    """Return the end of the lines below `offset` that are indented further than it is."""
    depth = offset - line_at(context, offset)[0]
    body = re.compile(rf"[^\r\n]*+(?:\s*?[\r\n][ \t]{{{depth + 1}}}[^\r\n]*+)*+")
    found = body.match(context.document.source, offset)
    return found.end() if found else offset


def _holds_prose(name: str) -> bool:
    return name.lower() in word_list("holds_prose")


def _tagged(source: str, code: Spans) -> Iterator[Span]:
    for pattern in _TAGS:
        opened: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
        for tag in (tag for tag in pattern.finditer(source) if tag.start() not in code):
            if not tag[1]:
                opened[tag[2].lower()].append(tag)
            elif stack := opened[tag[2].lower()]:
                opener = stack.pop()
                attributes = re.sub(r"""\b(?:href|src|alt|title)=("[^"]*"|'[^']*')""", "", opener[3])
                if not _holds_prose(tag[2]) or _CODE_ATTRIBUTE.search(attributes):
                    yield opener.start(), tag.end()


def _delimited(source: str, code: Spans) -> Iterator[Span]:
    for opener, closer in _DELIMITERS:
        at = 0
        while (start := source.find(opener, at)) >= 0:
            at = start + len(opener)
            if start in code or (opener == "{#" and not source[at : at + 1].isspace()):  # a heading's id
                continue
            if (end := source.find(closer, at)) < 0:
                break
            at = end + len(closer)
            yield start, at


def _fenced(context: Context, code: Spans) -> Iterator[Span]:
    opened: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    source = context.document.source
    marks = (found.start() for each in _FENCE_MARKS for found in each.finditer(source))
    lines = sorted({line_at(context, at)[0] for at in marks if at not in code})
    for fence in filter(None, (_FENCE.match(source, at) or _TILDES.match(source, at) for at in lines)):
        mark, name = (fence[1][0], fence[2]) if fence.re is _FENCE else ("~", "")
        if fence.end() - 1 in code:
            continue
        if not name and opened[mark]:
            opener = opened[mark].pop()
            if not _holds_prose(opener[2]):
                yield opener.start(), fence.end()
        elif name or (fence.re is _FENCE and len(fence[1]) == 3):  # else it may underline a title
            opened[mark].append(fence)


def _styled(source: str, code: Spans) -> Iterator[Span]:
    """Yield AsciiDoc's blocks that have the style of some extension, such as `[ditaa]`."""
    at = 0
    while block := _STYLED_BLOCK.search(source, at):
        at = block.end()
        if block.start() not in code and not _holds_prose(block[1]):
            closing = re.compile(rf"[\r\n]{re.escape(block[2])}(?![^\r\n])").search(source, at)
            at = closing.end() if closing else len(source)
            yield block.start(), at


def _braced(source: str, code: Spans) -> Iterator[Span]:
    """Yield what stands in braces, such as the body of a function that has blank lines in it."""
    opened = []
    for at in sorted([found.start() for each in _BRACES for found in each.finditer(source)]):
        if at in code:
            continue
        if source[at] == "{":
            opened.append(at)
        elif opened:
            yield opened.pop(), at + 1
