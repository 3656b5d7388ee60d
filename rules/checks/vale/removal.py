"""Carrying out Vale's `remove` action, whose alert marks only the words."""

import re

_NEXT_WORD = re.compile(r" ([^\W\d_]+)\b")


def removal(source: str, start: int, end: int) -> tuple[int, int, str]:
    """Return the edit that takes out some words with one space. A capital passes to the next word."""
    words, before = source[start:end], source[max(start - 1, 0) : start]
    if not words or words != words.strip():
        return start, end, ""
    if source.startswith(" ", end) and not before.strip():
        following = _NEXT_WORD.match(source, end)
        if following and following[1].islower() and words.split()[0].istitle():
            return start, following.end(), following[1].capitalize()
        return start, end + 1, ""
    ends_a_clause = before == " " and source[end : end + 1] in ".,;:!?)"
    return start - ends_a_clause, end, ""
