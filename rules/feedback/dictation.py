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
        is_asked_for = (
            bool(_ASKS.search(lead)) or len(comment) - len(match[0]) < 3
        )  # or it is all that is said
        if bare(wording) and not _REJECTS.search(lead) and _is_new(bare(wording), passage, is_asked_for):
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


def _is_new(wording: str, passage: Passage, is_asked_for: bool) -> bool:
    """Words that the sentence already has are dictated only if they are asked for, as in: just say "fast"."""
    sentence, words = unmarked(passage.text), bare(passage.words)
    if occurrences(wording, sentence):
        return is_asked_for and not (words and occurrences(words, wording))
    return is_asked_for or not occurrences(wording[0].swapcase() + wording[1:], sentence)
