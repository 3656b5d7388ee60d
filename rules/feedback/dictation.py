"""The wording that a comment dictates, as opposed to the words that it only quotes."""

import re

from rules.feedback.passages import Passage, folded

MOST = 10

_QUOTED = re.compile(
    r"""
      ^[ ]{0,3}(?P<fence>`{3,9}|~{3,9})[^\n`]*\n(?P<block>.{1,2000}?)\n[ ]{0,3}(?P=fence)
    | (?<!`)(?P<ticks>`{1,3})(?!`)(?P<code>.{1,500}?)(?<!`)(?P=ticks)(?!`)
    | (?<!\w)"(?P<straight>[^"]{1,500})"
    | [“„«「](?P<curly>[^“”«»「」]{1,500})[”“»」]
    | (?<!\w)['‘](?P<single>(?:[^'‘’]|(?<=\w)['’](?=\w)){1,500}+)['’](?!\w)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_ASKS = re.compile(r"(?i)(?:\b(?:say|write|use|put|just|be|read|to|with|try|prefer|about)|->|=>|→)\W*$")
_REJECTS = re.compile(
    r"(?i)(?:\b(?:not|never|avoid|drop|remove|delete|than|instead of)|n['’]t)(?: (?:say|write|use))?[ :]*$"
)


def dictated(comment: str, passage: Passage) -> list[str]:
    """Each wording that `comment` puts in quotes or backticks for `passage`, in order."""
    wordings = []
    for match in _QUOTED.finditer(comment):
        wording = folded(match[match.lastgroup or 0]).strip()
        lead = comment[max(0, match.start() - 30) : match.start()]
        if bare(wording) and not _REJECTS.search(lead) and _is_new(wording, passage, lead):
            wordings.append(wording)
    return list(dict.fromkeys(wordings))[:MOST]


def bare(text: str) -> str:
    """Without emphasis and code marks, which a reader of the page does not see, or the mark that ends it."""
    return unmarked(text).strip().rstrip(".,;:!?")


def unmarked(text: str) -> str:
    return re.sub(r"[*`\\]|(?<!\w)_++|(?<!_)_++(?!\w)", "", text).replace("’", "'")


def occurrences(wording: str, text: str) -> int:
    """As whole words, where the script has any."""
    first, last = (r"\b" if re.fullmatch(r"[0-9A-Za-zÀ-ӿ]", end) else "" for end in (wording[0], wording[-1]))
    return len(re.findall(first + re.escape(wording) + last, text))


def _is_new(wording: str, passage: Passage, lead: str) -> bool:
    """A part of the old words is dictated only if it is asked for, as in: just say "fast"."""
    wanted, sentence = bare(wording), unmarked(passage.text)
    if not occurrences(wanted, sentence):
        is_recased = occurrences(wanted[0].swapcase() + wanted[1:], sentence)
        return not is_recased or bool(_ASKS.search(lead))
    words = bare(passage.words)
    return wanted != words and wanted in words and bool(_ASKS.search(lead))
