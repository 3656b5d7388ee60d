"""Rules for invisible characters, and for text that was saved in the wrong encoding."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from rules.checks import Context, Fix, Hit, per_document, rule
from rules.checks.helpers import code_spans, line_at, paragraphs
from rules.spans import Spans

_USUAL = bytes(range(0x20, 0x7F)) + b"\t\n\r"
_BIDI = re.compile("[\u202a-\u202e\u2066-\u2069]+")
_OVERRIDES = frozenset("\u202d\u202e")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_HIDDEN = re.compile(
    "[\x01-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u2060-\u2064\u3164\ufeff\U000e0000-\U000e007f]+"
    "|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{3,}"
)
_SHAPING = frozenset("\u200b\u200c\u200d\u200e\u200f\u2060")  # emoji and many scripts need these
_ZERO_WIDTH = frozenset("\u200b\u2060\ufeff")  # a control character may stand for a lost apostrophe
_FLAG = "\U0001f3f4"  # tag characters after it spell a region
_TRAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_GARBLED = re.compile(f"(?:[ÂÃ]{_TRAIL}|â[€„†‚]{_TRAIL}|ðŸ{_TRAIL}{{2}})+|(?<=\\S)\ufffd+|\ufffd+(?=\\w)")


@rule(
    "hygiene.bidi",
    summary="A control character reverses the text",
    why="What is shown differs from what is copied or run, which can disguise a file name or a command.",
    bad="Open admin⟦\u202e⟧txt.exe now.",
    good="Open admin.txt now.",
    severity="error",
)
def bidi(context: Context) -> Iterator[Hit]:
    after_override = False
    for match in _matches(_BIDI, context):
        overrides = not _OVERRIDES.isdisjoint(match[0])
        closes_reported = after_override and match[0] == "\u202c"
        if overrides or closes_reported or not _is_beside_right_to_left(context, match.start()):
            message = f"{_name(match[0][0])} changes the order in which the text is shown."
            yield Hit(*match.span(), message, (Fix(""),))
        after_override = overrides


@rule(
    "hygiene.hidden_character",
    summary="An invisible character is in the text",
    why="It breaks searches, links and pasted commands, and can carry text that no reviewer sees.",
    bad="Run the in⟦\u200b⟧staller.",
    good="Run the installer.",
)
def hidden_character(context: Context) -> Iterator[Hit]:
    source = context.document.source
    for match in _matches(_HIDDEN, context):
        start, end = match.span()
        before, after = source[max(0, start - 1) : start], source[end : end + 1]
        if (before == _FLAG and len(match[0]) < 8) or match[0] == "\xad":
            continue
        if len(match[0]) < 3 and _SHAPING.issuperset(match[0]) and _may_need_shaping(match, context):
            continue
        # Inside a word of plain text nothing hangs on it. Elsewhere it may be what keeps markup apart.
        is_in_word = all(side.isalpha() and side.isascii() for side in (before, after))
        safe = is_in_word and _ZERO_WIDTH.issuperset(match[0]) and start in _plain_text(context)
        more = f" and {len(match[0]) - 1} more are" if len(match[0]) > 1 else " is"
        yield Hit(start, end, f"{_name(match[0][0])}{more} here, and cannot be seen.", (Fix("", safe),))


@rule(
    "hygiene.garbled",
    summary="Text was saved in the wrong encoding",
    why="UTF-8 was read as Windows-1252 somewhere on its way here, or a character was lost.",
    bad="The caf⟦Ã©⟧ is open.",
    good="The café is open.",
)
def garbled(context: Context) -> Iterator[Hit]:
    source, unusual = context.document.source, _unusual_characters(context)
    for match in _GARBLED.finditer(source) if any(start in unusual for start in "ÂÃâð\ufffd") else ():
        if match.start() in code_spans(context):  # a sample of the very problem, as often as not
            continue
        if match[0].startswith("\ufffd"):
            yield Hit(*match.span(), "A character was lost here when the file was converted.")
        elif meant := _repaired(match[0]):
            yield Hit(*match.span(), f"This is “{meant}”, read in the wrong encoding.", (Fix(meant),))


@per_document
def _unusual_characters(context: Context) -> str:
    """Return the source without its printable ASCII. What is left is mostly short, and quick to search."""
    rest = context.document.source.encode(errors="surrogatepass").translate(None, _USUAL)
    return rest.decode(errors="surrogatepass")


def _matches(pattern: re.Pattern[str], context: Context) -> Iterable[re.Match[str]]:
    return pattern.finditer(context.document.source) if pattern.search(_unusual_characters(context)) else ()


@per_document
def _plain_text(context: Context) -> Spans:
    blocks = (block for block in paragraphs(context.document) if "table" not in block.within)
    runs = (run for block in blocks for run in block.runs if not run.style)
    return Spans((run.start, run.end) for run in runs if run.start is not None and run.end is not None)


def _repaired(text: str) -> str | None:
    data = b"".join(c.encode("latin-1" if c <= "\xff" else "cp1252") for c in text)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def _may_need_shaping(match: re.Match[str], context: Context) -> bool:
    source = context.document.source
    neighbours = source[max(0, match.start() - 1) : match.start()] + source[match.end() : match.end() + 1]
    if match[0][0] in "\u200e\u200f":
        return _is_beside_right_to_left(context, match.start())
    return any(c > "\u058f" and unicodedata.category(c)[0] in "LMS" for c in neighbours)


def _is_beside_right_to_left(context: Context, offset: int) -> bool:
    start, end = line_at(context, offset)
    source = context.document.source
    return _RIGHT_TO_LEFT.search(source, max(start, offset - 300), min(end, offset + 300)) is not None


def _name(character: str) -> str:
    name = unicodedata.name(character, "control character").lower()
    return f"U+{ord(character):04X} ({name})"
