"""Language detection. The rules for English read only English sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Literal

from rules.checks.context import Context, per_document
from rules.checks.prose import per_passage
from rules.checks.prose.metadata import metadata_passages
from rules.english.lexicon import data_file, dictionary
from rules.english.tokens import Sentence, Token, tokenize
from rules.english.typos import known_misspellings
from rules.languages.detection import base_of, from_path
from rules.passages import Passage

Language = Literal["english", "foreign", "unsure"]

_BRITISH = ("en-GB", "en-UK", "en-AU", "en-IE", "en-IN", "en-NZ", "en-ZA")
_BEYOND_ASCII = re.compile(r"[^\0-\x7f](?<=[^\W\d_])")  # a letter
_LAST_LATIN = "\u024f"
_FIRST_UNSPACED = "\u2e80"  # from here on, scripts put about two characters to a word, and no spaces


@dataclass(frozen=True, slots=True)
class _Detection:
    sentences: tuple[Sentence, ...]
    is_foreign: bool
    wanted: frozenset[Language] = frozenset()  # the verdicts that count as English here
    foreign: tuple[Sentence, ...] = ()


def english_sentences(context: Context) -> tuple[Sentence, ...]:
    """Return the English sentences of the document; none if the document is in another language."""
    sentences, only = _detect(context).sentences, context.only
    return sentences if only is None else tuple(each for each in sentences if each.passage in only)


def english_passages(context: Context) -> list[Passage]:
    """Return the passages that have an English sentence."""
    return list(dict.fromkeys(sentence.passage for sentence in english_sentences(context)))


def english_metadata(context: Context) -> list[Sentence]:
    """Return the English sentences of alternative text and front matter."""
    found = () if is_foreign(context) else metadata_passages(context.document)
    judged = (pair for passage in found for pair in _sentence_languages(passage))
    return [sentence for sentence, verdict in judged if verdict in _detect(context).wanted]


def is_foreign(context: Context) -> bool:
    return _detect(context).is_foreign


def foreign_sentences(context: Context) -> tuple[Sentence, ...]:
    """Return the sentences of a document in another language, less those that are in English."""
    return _detect(context).foreign


def english_variant(context: Context) -> Literal["American", "British"] | None:
    """Return the spelling that the path, the language or the preset asks for, if any does."""
    tag = next(
        (tag for tag in (from_path(context.path), context.config.language) if tag and "en-" in tag), ""
    )
    is_american = tag == "en-US" or (context.config.preset and not tag)
    return "American" if is_american else "British" if tag in _BRITISH else None


@cache
def _markers(language: str) -> frozenset[str]:
    return frozenset(" ".join(data_file("languages")[language].values()).split())


def _size(tokens: list[Token]) -> int:
    return sum([1 if token.text[-1] < _FIRST_UNSPACED else (len(token.text) + 1) // 2 for token in tokens])


def _is_other_script(text: str) -> bool:
    """Return whether a word is not in Latin script. A lone Greek letter is a symbol, not a word."""
    ends = [letter for letter in (text[0], text[-1]) if letter.isalpha()]
    return max(ends, default="") > (_LAST_LATIN if len(text) > 1 else _FIRST_UNSPACED)


def _is_foreign_word(word: Token, *, opens: bool) -> bool:
    """Return whether a word suggests another language. Names such as "Ramírez" do not."""
    if word.key in _markers("foreign"):
        return word.text.islower() or (opens and word.text.istitle())
    return word.text.islower() and len(word.text) > 2 and not word.text.isascii()


def _language_of(tokens: Sequence[Token]) -> Language:
    words = [token for token in tokens if token.kind == "word"]
    english = sum(word.key in _markers("english") for word in words)
    other_script = _size(
        [token for token in tokens if not token.text.isascii() and _is_other_script(token.text)]
    )
    foreign = other_script + sum(_is_foreign_word(word, opens=word is words[0]) for word in words)
    if english >= max(1, foreign):
        return "english"
    unknown = sum(
        word.key not in dictionary() for word in words if word.text.islower() and word.key.isalpha()
    )
    if foreign >= 2 or (foreign and 2 * (unknown + other_script) >= len(words)):
        return "foreign"
    return "foreign" if unknown >= 4 and 2 * unknown > len(words) else "unsure"


def _has_only_ascii_letters(passage: Passage) -> bool:
    return passage.text.isascii() or not _BEYOND_ASCII.search(passage.text)


def _sentence_languages(passage: Passage) -> list[tuple[Sentence, Language]]:
    """Return each sentence with its language. One too short to tell follows its passage."""
    judged: list[tuple[Sentence, Language]] = []
    english, foreign, is_ascii = _markers("english"), _markers("foreign"), _has_only_ascii_letters(passage)
    for sentence in tokenize(passage):
        keys = [token.key for token in sentence.tokens]
        is_plain = is_ascii and foreign.isdisjoint(keys) and not english.isdisjoint(keys)
        judged.append((sentence, "english" if is_plain else _language_of(sentence.tokens)))
    if {verdict for _, verdict in judged} == {"foreign", "unsure"}:
        return [(sentence, "foreign") for sentence, _ in judged]
    return judged


def _in_context(judged: list[tuple[Sentence, Language]]) -> Iterator[tuple[Sentence, Language]]:
    """Judge together the sentences that are too short to tell, such as a list's items and their heading."""
    named_at = 0  # the level of the heading above that names another language
    sections: list[list[tuple[Sentence, Language]]] = [[]]
    for sentence, verdict in judged:
        block = sentence.passage.block
        if block.kind == "heading":
            sections.append([])
            if not named_at or block.level <= named_at:
                named_at = block.level if _names_a_language(sentence) else 0
        sections[-1].append((sentence, "foreign" if named_at and verdict == "unsure" else verdict))
    for section in sections:
        for is_english, group in groupby(section, lambda pair: pair[1] == "english"):
            pairs = list(group)
            if not is_english and len(pairs) > 1 and _are_foreign([each for each, _ in pairs]):
                pairs = [(sentence, "foreign") for sentence, _ in pairs]
            yield from pairs


def _names_a_language(heading: Sentence) -> bool:
    if _markers("names").isdisjoint([token.key for token in heading.tokens]):
        return False
    keys = {word.key for word in heading.words} - {"in", "version", "translation"} - _markers("foreign")
    return bool(keys) and keys <= _markers("names")


def _are_foreign(sentences: list[Sentence]) -> bool:
    """Return whether most words are not English. Misspellings alone do not make a language."""
    markers, words = _markers("foreign"), [t for each in sentences for t in each.tokens if t.kind == "word"]
    suspects = [word for word in words if word.key in markers or not word.text.isascii()]
    if not (foreign := sum(_is_foreign_word(word, opens=True) for word in suspects)):
        return False
    unknown = [word.key for word in words if word.key not in dictionary() and word.key.isalpha()]
    unexplained = sum(key not in known_misspellings() for key in unknown)
    return bool(unexplained) and 2 * (foreign + len(unknown)) > len(words)


@per_passage
def _measured(passage: Passage) -> list[tuple[tuple[Token, ...], Language, int]]:
    """Return each sentence's tokens, language and size."""
    size = len if _has_only_ascii_letters(passage) else _size
    return [
        (sentence.tokens, verdict, size([token for token in sentence.tokens if token.kind != "mark"]))
        for sentence, verdict in _sentence_languages(passage)
    ]


@per_document
def _detect(context: Context) -> _Detection:
    judged = []
    sizes: dict[Language, int] = {"english": 0, "foreign": 0, "unsure": 0}
    for passage, measured in _measured(context):
        for tokens, verdict, size in measured:
            judged.append((Sentence(passage, tokens), verdict))
            sizes[verdict] += size
    # A page under `fr/` may not be translated yet, so the text has the last word.
    named = base_of(from_path(context.path) or context.config.language or "en")
    is_named = named != "en" and sizes["english"] <= sizes["foreign"]
    if is_named or sizes["foreign"] > max(2 * sizes["english"], sizes["unsure"] / 4):
        foreign = tuple(sentence for sentence, verdict in judged if verdict != "english")
        return _Detection((), is_foreign=True, foreign=foreign)
    is_mixed = 4 * sizes["foreign"] > sizes["english"] + sizes["unsure"]
    wanted: frozenset[Language] = frozenset({"english"} if is_mixed else {"english", "unsure"})
    sentences = tuple(sentence for sentence, verdict in _in_context(judged) if verdict in wanted)
    return _Detection(sentences, is_foreign=False, wanted=wanted)
