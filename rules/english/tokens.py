"""The sentences of a passage, as tokens."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from rules.english.lexicon import MAX_WORD_LENGTH
from rules.passages import MASK, Passage
from rules.sentences import split_sentences

# A literal is what a writer did not mark as code but is no word either: a path, a flag, a version.
_TOKEN = re.compile(
    rf"""\s*+ ( [A-Za-z]++ (?=[ ])
         | (?: (?<![^\s(\["'“‘]) [-@$#./~%\\:&*+]{{1,3}} )?
           [\w{MASK}\u0300-\u036f]++ (?: (?:[-'’./\\:@=+#&*|]{{1,3}}|,(?=\d)) [\w{MASK}\u0300-\u036f]++ )*+
           (?: \(\) | \(e?s\) | \+\+ )?
         | \.{{2,}} | -{{2,}} | \S )""",
    re.VERBOSE,
)
_NO_MARK = re.compile(rf"[\w{MASK}\u0300-\u036f]")
_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")
_INITIAL_OR_ELLIPSIS = re.compile(r"(?:(?<![\w./\\+-])[A-Z]|\.)\.\Z")
_NUMBER = re.compile(r"\d[\d.,]*")
_REMEMBERED = 16384  # different tokens

Kind = Literal["word", "number", "literal", "mark"]


class Token(Struct, frozen=True, gc=False):
    kind: Kind
    text: str
    key: str  # in lower case, with a straight apostrophe
    start: int  # in the passage's text
    end: int

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


class Sentence(Struct, frozen=True, gc=False):
    passage: Passage
    tokens: tuple[Token, ...]

    @property
    def span(self) -> tuple[int, int]:
        return self.tokens[0].start, self.tokens[-1].end

    @property
    def words(self) -> list[Token]:
        return [token for token in self.tokens if token.kind == "word"]


class _Classes(dict[str, tuple[Kind, str, str]]):
    """The kind, text and key of each token. Most have been seen before."""

    def __missing__(self, text: str) -> tuple[Kind, str, str]:
        kind: Kind = "literal"
        is_short = len(text) <= MAX_WORD_LENGTH
        if is_short and (text.isalpha() or _WORD.fullmatch(text)):
            kind = "word"
        elif not _NO_MARK.search(text):
            kind = "mark"
        elif _NUMBER.fullmatch(text):
            kind = "number"
        found = kind, text, text.lower().replace("’", "'")
        if len(self) == _REMEMBERED:
            self.clear()
        if is_short:
            self[text] = found
        return found


_classes = _Classes()


def tokenize(passage: Passage) -> Iterator[Sentence]:
    """Yield a passage's sentences. Grammar carries on over an initial ("J. Smith") or an ellipsis."""
    text = passage.text
    for span in split_sentences(text, lambda at: _INITIAL_OR_ELLIPSIS.search(text, max(0, at - 1), at + 1)):
        tokens = []
        for match in _TOKEN.finditer(text, *span):
            (kind, typed, key), end = _classes[match[1]], match.end()
            tokens.append(Token(kind, typed, key, end - len(typed), end))
        yield Sentence(passage, tuple(tokens))
