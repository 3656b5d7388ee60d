"""Spelling in languages other than English, and the notice for a document that no dictionary fits."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from rules.checks import Context, Hit, per_document, rule
from rules.checks.prose import passages
from rules.checks.prose.hits import prose_hit
from rules.checks.prose.language import foreign_sentences, is_foreign
from rules.checks.prose.vocabulary import code_words, project_words
from rules.english.known_words import is_known
from rules.english.lexicon import frequency
from rules.english.tokens import Sentence
from rules.languages import detection
from rules.languages.detection import base_of, common_words, name_of
from rules.languages.dictionaries import Dictionary, cost, dictionary_for
from rules.languages.word_building import EVERYDAY, Builder

_QUOTED = 40  # characters
_SAMPLE = 1000  # words that show the language
_MOST_SEARCHES = 500  # for the word that was meant, since each takes up to 0.1 s
_LONG = 7  # letters; a shorter word that a page keeps using is a name
_VERY_COMMON = 400  # wordfreq's band for a word that is used once in 10,000
_PART = re.compile(r"[^-'’]+")
_CAPITALISE_NOUNS = ("de", "lb")
_EXAMPLE_FILES = {
    "dictionaries/de.aff": "SET UTF-8\n",
    "dictionaries/de.dic": "5\ndas\nist\nnicht\ndie\nDatei\n",
}


class _Word(NamedTuple):
    sentence: Sentence
    start: int
    end: int
    text: str  # with its accents composed


class _Choice(NamedTuple):
    language: str | None
    dictionary: Dictionary | None


@rule(
    "spelling.language",
    summary="The document is not in English, and no dictionary for its language was found.",
    why="Without this notice, a document that was never read would seem to have passed.",
    bad="⟦これは英語ではありません。⟧",
    good="This is in English.",
    severity="notice",
)
def language(context: Context) -> Iterator[Hit]:
    if not is_foreign(context) or not foreign_sentences(context) or (choice := _choice(context)).dictionary:
        return
    if (tag := choice.language) is None:
        message = "This document does not seem to be in English. To check its spelling, set its `language`."
    elif base_of(tag) in detection.UNSPACED:
        message = f"This document seems to be in {name_of(tag)}, whose spelling Galley cannot check."
    else:
        base = base_of(tag)
        message = (
            f"This document seems to be in {name_of(tag)}, and its spelling was not checked. Install that "
            f"Hunspell dictionary (on Debian, hunspell-{'de-de' if base == 'de' else base}), or add "
            f"dictionaries/{base}.aff and dictionaries/{base}.dic to the project."
        )
    hits = (
        found
        for p in passages(context)
        for found in prose_hit(context, p, 0, min(len(p.text), _QUOTED), message)
    )
    yield replace(next(hits, Hit(0, 0, message)), key="language")


@rule(
    "spelling.dictionary",
    summary="A word of another language than English is not in that language’s dictionary.",
    why="Readers trip over a misspelled word, and a search does not find it.",
    bad="Das ist nicht die ⟦Datie⟧.",
    good="Das ist nicht die Datei.",
    example_files=_EXAMPLE_FILES,
)
def unlisted(context: Context) -> Iterator[Hit]:
    tag, dictionary = _choice(context) if is_foreign(context) else (None, None)
    if not tag or not dictionary:
        return
    unknown = list(_words(context, dictionary))
    names = {word.text for word in unknown if _is_marked_as_a_name(word)}
    words = [word for word in unknown if word.text not in names and not _may_be_a_name(word, tag, dictionary)]
    speller = _Speller(tag, dictionary, Counter(word.text for word in words), _sample(context))
    fixes: dict[str, list[str] | None] = {}
    for word in words:
        if word.text not in fixes and speller.searches == _MOST_SEARCHES:
            message = "From here on, spelling was not checked: too many words are unknown."
            hits = prose_hit(context, word.sentence.passage, word.start, word.end, message)
            yield from (replace(hit, key="unchecked") for hit in hits)
            return
        if word.text not in fixes:
            fixes[word.text] = speller.corrections(word.text)
        if (meant := fixes[word.text]) is not None:
            hint = f" Did you mean “{meant[0]}”?" if meant else ""
            message = f"“{word.text}” is not in the {name_of(tag)} dictionary.{hint}"
            hits = prose_hit(context, word.sentence.passage, word.start, word.end, message, meant)
            yield from (hit if meant else replace(hit, severity="notice") for hit in hits)


class _Speller:
    """Judges the words of one document that are not in its dictionary."""

    def __init__(self, tag: str, dictionary: Dictionary, uses: Counter[str], sample: list[str]) -> None:
        self._tag, self._dictionary, self._uses = tag, dictionary, uses
        self._builder = Builder(tag, dictionary, _is_english)
        self._common = common_words(base_of(tag))
        self._letters = set(filter(str.isalpha, "".join([*islice(self._common, 3000), *sample]).lower()))
        self.searches = 0

    def corrections(self, word: str) -> list[str] | None:
        """Return what a word may have meant, which can be nothing, or None if it seems right."""
        key, uses = word.lower(), self._uses[word]
        # Names are among a language's common words, and so are long words without their accents.
        is_common_name = word[0].isupper() and len(word) < 7 and key in self._common
        if is_common_name or (len(word) < _LONG and uses > 2) or (len(word) < 5 and uses > 1):
            return None
        self.searches += 1
        likely = self._dictionary.common_near(word, self._tag)[:3]
        if len(word) < 5:  # nearly any short name is close to some word
            return [each for each in likely if self._common.get(each.casefold(), 999) < EVERYDAY] or None
        if likely and (self._is_plainly(word, likely[0]) or not self._builder.is_new_form(key)):
            return likely
        if uses > 2 or self._builder.is_built(key):
            return None
        if found := self._dictionary.near(word, self._tag, self._letters):
            return found
        # A word that is close to none is a name, if it has a capital or an English part, or is used again.
        parts = (part for at in range(4, len(key) - 2) for part in (key[:at], key[-at:]))
        is_a_name = not word.islower() or uses > 1 or len(word) < _LONG or any(map(_is_english, parts))
        return None if is_a_name else []

    def _is_plainly(self, word: str, other: str) -> bool:
        """Return whether a word is another but for accents and doubled letters, or is a short common one."""
        is_very_common = self._common.get(other.casefold(), 999) < _VERY_COMMON
        return cost(word, other) < 1 or (is_very_common and len(word) < _LONG)


def _is_english(word: str) -> bool:
    return is_known(word) and frequency(word) > 3.3


@per_document
def _sample(context: Context) -> list[str]:
    words = (word.text for sentence in foreign_sentences(context) for word in sentence.words)
    return [unicodedata.normalize("NFC", word) for word in islice(words, _SAMPLE)]


@per_document
def _choice(context: Context) -> _Choice:
    """Try the path, the setting and the text in turn, until one fits the words."""
    named = [tag for tag in (detection.from_path(context.path), context.config.language) if tag]
    guess = cache(lambda: detection.from_words(_sample(context)))

    def candidates() -> Iterator[str | None]:
        yield from named
        yield guess()  # only if it is needed, since it loads every language's words

    plain, missing = [word for word in _sample(context) if word.islower()], None
    for tag in (tag for tag in candidates() if tag and base_of(tag) != "en"):
        is_spaced = base_of(tag) not in detection.UNSPACED
        if not (dictionary := dictionary_for(tag, context.tree.dictionaries) if is_spaced else None):
            missing = missing or tag
            continue
        knows_most = 5 * sum(word in dictionary for word in plain) >= 3 * len(plain) - 5
        if knows_most or (tag in named and guess() == base_of(tag)):
            return _Choice(tag, dictionary)
    return _Choice(missing, None)


def _words(context: Context, dictionary: Dictionary) -> Iterator[_Word]:
    """Yield each word, or part of one, that is not in the dictionary, in English or in the code."""
    verdicts: dict[tuple[str, str], bool] = {}

    def is_listed(text: str, mark: str) -> bool:
        if (text, mark) not in verdicts:  # the mark may belong to it: "bzw.", "Ein- und Ausgabe"
            key = text.lower()
            is_ours = key in project_words(context) or not code_words(context).isdisjoint(
                (key, key.rstrip("s"))
            )
            is_english = is_known(key) or frequency(key) > 3
            verdicts[text, mark] = is_ours or is_english or text in dictionary or text + mark in dictionary
        return verdicts[text, mark]

    for sentence in foreign_sentences(context):
        text = sentence.passage.text
        for token in sentence.tokens:
            if not re.fullmatch(r"(?:[^\W\d_]|[-'’\u0300-\u036f]){3,60}", token.text):
                continue
            whole = (
                []
                if is_listed(unicodedata.normalize("NFC", token.text), "")
                else _PART.finditer(text, *token.span)
            )
            for part in whole:
                word, mark = unicodedata.normalize("NFC", part[0]), text[part.end() : part.end() + 1]
                is_plain = len(word) >= 3 and word[1:] == word[1:].lower() and mark not in ("'", "’")
                if is_plain and not is_listed(word, mark if mark in ".-" else ""):
                    yield _Word(sentence, *part.span(), word)


def _is_marked_as_a_name(word: _Word) -> bool:
    """Return whether a word is written as a command is: "uscan(1)", "-mtrace" or "<osamu at"."""
    text = word.sentence.passage.text
    is_called = re.match(r"\(\d?\w?\)", text[word.end : word.end + 4])
    return bool(is_called or re.fullmatch(r"[\s-]-|.?[<$@]", text[max(word.start - 2, 0) : word.start]))


def _may_be_a_name(word: _Word, tag: str, dictionary: Dictionary) -> bool:
    """A capital shows a name, inside a sentence. In German and in headings, it does beside another name."""
    if not word.text[0].isupper():
        return False
    text = word.sentence.passage.text
    is_inside = word.start > word.sentence.tokens[0].start and word.sentence.passage.block.kind != "heading"
    before = re.search(r"([^\W\d_]+)\s\Z", text[max(word.start - 40, 0) : word.start])
    follows_a_name = before and before[1].istitle() and before[1].lower() not in dictionary
    return bool(follows_a_name) or (is_inside and base_of(tag) not in _CAPITALISE_NOUNS)
