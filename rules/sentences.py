"""The one sentence splitter, for the checks, anchors, siblings and excerpts."""

import re
from collections.abc import Callable, Iterator

from rules.text import Span

# Closing quotes, brackets and emphasis marks belong to the sentence. Chinese and Japanese use no spaces.
_STOP = re.compile(r"""[.!?。！？](?:(?<=[。！？])|["')\]*_”’]*+(?=\s))""")
_ABBREVIATION = re.compile(
    r"(?i)(?<![\w.'’/-])(?:e\.?g|i\.?e|etc|vs|cf|approx|incl|resp|viz|al|no|fig|mrs?|ms|dr|st|inc|ltd)\.\Z"
)


def split_sentences(
    text: str, is_false_stop: Callable[[int], object] = lambda offset: False
) -> Iterator[Span]:
    """Yield the span of each sentence, without the whitespace around it.

    An abbreviation does not end a sentence, nor does a mark at whose offset `is_false_stop` is true.
    """
    ends = [
        stop.end()
        for stop in _STOP.finditer(text)
        if not _ABBREVIATION.search(text, max(0, stop.start() - 6), stop.start() + 1)
        and not is_false_stop(stop.start())
    ]
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        if sentence := text[start:end].lstrip():
            yield end - len(sentence), end - len(sentence) + len(sentence.rstrip())
