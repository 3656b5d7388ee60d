"""Rules for misspelled words, and for typos that happen to spell another word."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from rules.checks import Context, Hit, rule
from rules.checks.prose.hits import match_case, prose_hit
from rules.checks.prose.language import english_metadata
from rules.checks.prose.occurrences import Place, distinct_tokens, key_counts
from rules.checks.prose.vocabulary import code_words, project_words
from rules.english.inflection import inflect, parts_of_speech
from rules.english.known_words import americanise, is_compound, is_known, is_redone, is_well_formed
from rules.english.lexicon import (
    dictionary,
    frequency,
    likelihood,
    pair_frequency,
    technical_words,
    word_list,
)
from rules.english.tags import is_function_word
from rules.english.tokens import Sentence, Token
from rules.english.typos import (
    DOUBLING,
    Guess,
    guesses,
    known_misspellings,
    nearby_words,
    typo_cost,
    with_usual_suffix,
)
from rules.languages.variants import Variant, regular_respellings, respelled

_PART = re.compile(r"([A-Za-z]+(?:['’](?![sS]\b)[A-Za-z]+)?)(?:['’][sS])?")
_ALTERNATIVES = re.compile(r"[A-Za-z]{3,20}/[A-Za-z]{3,20}")
_INITIAL = re.compile(r"[(\[][A-Za-z][)\]]")  # set apart from the rest of its word: "(M)odel", "[q]uit"
_ALWAYS_WITH_Z = re.compile(r"(?<!a)(?<!the)siz")  # from "size", unlike "emphasize" and "synthesize"
_VARIANTS: tuple[Variant, ...] = ("American", "British")
_MAX_FIXES = 3
_MAX_UNKNOWN = 5000  # different words; a book has fewer, and each takes a search of the dictionary
# By word length. Any short string is near some word, so short words need a higher score.
_THRESHOLD_BY_LENGTH = {3: 2.2, 4: 1.2, 5: 0.6, 6: 0.0, 7: -0.3, 8: -0.6, 9: -1.0, 10: -1.2}
_RARE = 3.2  # a Zipf frequency
_EASY_TYPO = 2.2


class _Part(NamedTuple):
    """A word, or a part of "well-known" or "input/output"."""

    key: str
    text: str
    offset: int  # in its token
    places: list[Place]


class _Word(NamedTuple):
    sentence: Sentence
    token_index: int  # of its token in the sentence
    start: int
    text: str

    @property
    def key(self) -> str:
        return self.text.lower().replace("’", "'")

    @property
    def follows_its_initial(self) -> bool:
        return bool(_INITIAL.fullmatch(self.sentence.passage.text, max(0, self.start - 3), self.start))

    @property
    def may_be_a_name(self) -> bool:
        is_title = self.sentence.passage.block.kind == "heading"
        return self.text[0].isupper() and self.start > self.sentence.tokens[0].start and not is_title


@rule(
    "spelling.slip",
    summary="A known misspelling, or an unknown word that is a slip away from a common one.",
    why="Readers trip over a misspelled word, and a search does not find it.",
    bad="It works ⟦accross⟧ clusters.",
    good="It works across clusters.",
    severity="error",
)
def slip(context: Context) -> Iterator[Hit]:
    parts, plain = _parts(context)
    uses = Counter(plain)
    for key, _, _, places in parts:
        uses[key] += len(places)
    accepted, misspellings, unknown = project_words(context), known_misspellings(), 0
    for key, text, offset, places in parts:
        right = misspellings.get(key) or ("b" in key and _suffix_fix(context, key))
        if not (right or _is_suspect(context, key)) or key in accepted or text[1:] != text[1:].lower():
            continue
        words = [_Word(sentence, at, sentence.tokens[at].start + offset, text) for sentence, at in places]
        if not (words := [word for word in words if not word.follows_its_initial]):
            continue
        if right:
            for word in words:
                yield from _report(
                    context, word, [right], is_sure=key in misspellings and not word.may_be_a_name
                )
        elif (unknown := unknown + 1) <= _MAX_UNKNOWN:
            for word in words:
                yield from _guess(context, word, uses)
        elif unknown == _MAX_UNKNOWN + 1:
            yield _too_many(words[0])


def _parts(context: Context) -> tuple[list[_Part], dict[str, int]]:
    """Return the words to judge, and the uses of those that are plainly right."""
    metadata: list[tuple[Token, list[Place]]] = [
        (token, [(sentence, index)])
        for sentence in english_metadata(context)
        for index, token in enumerate(sentence.tokens)
    ]
    parts: list[_Part] = []
    plain: dict[str, int] = {}
    listed, misspellings = dictionary(), known_misspellings()
    for token, places in (*distinct_tokens(context), *metadata):
        key = token.key
        may_have_the_suffix = "bl" in key or "bil" in key
        if key in listed and key.isalpha() and key not in misspellings and not may_have_the_suffix:
            plain[key] = plain.get(key, 0) + len(places)
        elif (token.kind == "word" and key.isascii()) or _ALTERNATIVES.fullmatch(token.text):
            for part in _PART.finditer(token.text):
                parts.append(_Part(part[1].lower().replace("’", "'"), part[1], part.start(), places))
    return parts, plain


def _suffix_fix(context: Context, key: str) -> str | None:
    right = with_usual_suffix(key)
    return right if right and key not in code_words(context) else None  # a trait may be named "Convertable"


def _guess(context: Context, word: _Word, uses: Counter[str]) -> Iterator[Hit]:
    if ranked := _ranked(word, uses):
        margin = ranked[0].score - _threshold(word, ranked[0], uses[word.key])
        if margin >= 0 and not _is_spelled_so_elsewhere(word.key, ranked):
            is_sure = margin >= 1.5 and uses[word.key] == 1 and _leaves_no_doubt(word, ranked)
            yield from _report(context, word, [guess.word for guess in ranked], is_sure=is_sure)


def _is_spelled_so_elsewhere(key: str, ranked: list[Guess]) -> bool:
    """Return whether a word is the American or British form of a known one: "canceled", "tokeniser"."""
    if (american := americanise(key)).count("z") > key.count("z") and not _ALWAYS_WITH_Z.search(american):
        return is_known(american) or any(guess.word == american for guess in ranked)
    best = ranked[0].word
    return any(best in regular_respellings(key, each) and respelled(key, each) == best for each in _VARIANTS)


def _too_many(word: _Word) -> Hit:
    message = (
        f"This document has over {_MAX_UNKNOWN:,} different unknown words."
        " Those that first appear from here on are only compared with well-known misspellings."
    )
    span = word.sentence.passage.span(word.start, word.start + len(word.text))
    return Hit(*span or (0, 0), message, severity="notice", key="too many unknown words")


def _is_suspect(context: Context, key: str) -> bool:
    if len(key) < 3 or is_known(key) or "'" in key:
        return False
    return code_words(context).isdisjoint((key, key.removesuffix("s"), key + "s"))


def _ranked(word: _Word, uses: Counter[str]) -> list[Guess]:
    """Rank the guesses, favouring words that the document uses or that fit between the neighbours."""
    before, after = _neighbours(word.sentence, word.token_index)

    def weighed(guess: Guess) -> Guess:
        fit = bool(pair_frequency(before, guess.word)) + bool(pair_frequency(guess.word, after))
        return guess._replace(score=guess.score + 0.4 * fit + 0.7 * (guess.word in uses))

    ranked = sorted(map(weighed, guesses(word.key)[:8]), reverse=True)
    return [guess for guess in ranked[:_MAX_FIXES] if guess.score > ranked[0].score - 1.5]


def _threshold(word: _Word, best: Guess, uses: int) -> float:
    """Return the score that a guess must reach. It rises with each sign that the word is intended."""
    threshold = frequency(word.key) + _THRESHOLD_BY_LENGTH.get(len(word.key), -1.6)
    if is_well_formed(word.key):
        has_a_prefix = word.key.removesuffix(best.word) in word_list("prefixes")  # "rereads"
        is_own_stem = has_a_prefix or (word.key.startswith(best.word) and word.key[-1] != "s")
        threshold += 1.0 if best.cost <= DOUBLING else 4.0 if is_own_stem else 2.5
    elif is_compound(word.key) and best.cost > 1 and " " not in best.word:
        threshold += 1.5
    elif best.word == word.key[1:] and best.cost > 2:
        threshold += 1.5  # one letter and a word, as tools are named
    if word.text[0].isupper():
        threshold += (2.0 if len(word.key) > 6 else 3.0) if word.may_be_a_name else 0.7
        threshold += 2.0 * _has_a_name_beside_it(word)
    return threshold + min(uses - 1, 3) * (1.6 if " " in best.word else 0.8)


def _has_a_name_beside_it(word: _Word) -> bool:
    """Return whether the word is in a list of credits, or beside a handle or an unknown name."""
    tokens = word.sentence.tokens
    is_item = "item" in word.sentence.passage.block.within
    if is_item and len(tokens) <= 3 and all(t.text.istitle() for t in tokens):
        return True
    near = tokens[max(0, word.token_index - 2) : word.token_index + 3]
    others = (token for token in near if token.text != word.text and token.text[0] not in "AI")
    return any(
        t.text[0] == "@" or (t.text.istitle() and t.kind == "word" and not is_known(t.key)) for t in others
    )


def _leaves_no_doubt(word: _Word, ranked: list[Guess]) -> bool:
    """Return whether the fix is safe: a long word, one easy typo from a single common word."""
    is_plain = word.text.islower() and not is_well_formed(word.key) and not is_compound(word.key)
    is_near = len(word.key) >= 8 and len(ranked) == 1 and ranked[0].cost <= 1.2
    return is_plain and is_near and ranked[0].word not in regular_respellings(word.key, "American")


def _report(context: Context, word: _Word, meant: list[str], *, is_sure: bool) -> Iterator[Hit]:
    fixes = [match_case(word.text, text) for text in meant]
    verdict = "is a misspelling of" if is_sure else "looks like a slip for"
    passage, span = word.sentence.passage, (word.start, word.start + len(word.text))
    message = f"“{word.text}” {verdict} “{fixes[0]}”."
    return prose_hit(context, passage, *span, message, fixes, safe=is_sure, is_unsure=not is_sure)


@rule(
    "spelling.unlikely_word",
    summary="A real word does not fit its place, and one that is a slip away fits well.",
    why="A slip that happens to spell another word gets past a dictionary.",
    bad="Run the ⟦scrip⟧ to build the site.",
    good="Run the script to build the site.",
)
def unlikely_word(context: Context) -> Iterator[Hit]:
    uses = key_counts(context)
    for word, places in distinct_tokens(context):
        if len(places) > 1 or not _may_be_a_slip(word.text) or uses[word.key] > 1:
            continue
        [(sentence, index)] = places
        before, after = _neighbours(sentence, index)
        if not (others := _likelier(before, word.key, after)) or _is_accepted(context, word.key):
            continue
        margins = {other: if_used if other in uses else if_not for other, if_used, if_not in others}
        if margins[meant := max(margins, key=margins.__getitem__)] >= 0:
            message = f"“{word.text}” is a word, but “{meant}” fits here far better."
            yield from prose_hit(context, sentence.passage, *word.span, message, [meant])


def _neighbours(sentence: Sentence, index: int) -> tuple[str, str]:
    tokens = sentence.tokens
    return tokens[index - 1].key if index else "", tokens[index + 1].key if index + 1 < len(tokens) else ""


@lru_cache(maxsize=16384)
def _may_be_a_slip(word: str) -> bool:
    is_real_word = len(word) >= 3 and word.isalpha() and word in dictionary()
    is_rare = is_real_word and not is_function_word(word) and frequency(word) <= 4.5
    return is_rare and word not in known_misspellings() and word not in technical_words()


@lru_cache(maxsize=4096)
def _look_alikes(word: str) -> list[str]:
    return [other for other in sorted(nearby_words(word, 1)) if not _are_variants(word, other)]


@lru_cache(maxsize=8192)
def _likelier(before: str, word: str, after: str) -> list[tuple[str, float, float]]:
    """Return each look-alike that may fit better, with its margin if the document uses it, and if not."""
    if not (before.isalpha() or after.isalpha() or frequency(word) < _RARE):  # nothing could speak for one
        return []
    if pair_frequency(before, word) or pair_frequency(word, after):
        return []
    # After a noun, "computes" has a subject, so "computers" is no likelier.
    doers = word[:-1] + "rs" if word.endswith("es") and "NOUN" in parts_of_speech(before) else None
    found = [
        (other, if_used, _margin(before, word, after, other, is_used=False))
        for other in _look_alikes(word)
        if other != doers and (if_used := _margin(before, word, after, other, is_used=True)) >= 0
    ]
    return [] if found and (inflect(word, "BASE") in technical_words() or is_redone(word)) else found


def _is_accepted(context: Context, word: str) -> bool:
    known = (technical_words(), project_words(context), code_words(context))
    return any(word in words or word.removesuffix("s") in words for words in known)


def _are_variants(word: str, other: str) -> bool:
    """Return whether two words are forms or spellings of one word."""
    shared = Prefix.similarity(word, other)
    is_variant = americanise(word) == americanise(other) or (word.endswith("ncy") and other.endswith("nce"))
    return is_variant or {word[shared:], other[shared:]} <= {"", "s", "d", "r"}


def _margin(before: str, word: str, after: str, other: str, *, is_used: bool) -> float:
    """Return by how much `other` fits better than is required. Each sign in its favour requires less."""
    fits = bool(pair_frequency(before, other)) + bool(pair_frequency(other, after))
    is_rare = frequency(word) < _RARE and frequency(other) > frequency(word) + 1
    if fits + is_used + is_rare < 2 or (cost := typo_cost(word, other)) > _EASY_TYPO:
        return -1
    gain = likelihood([before, other, after]) - likelihood([before, word, after]) - cost
    return gain - (0.6 if is_rare else 2.8) + 0.6 * is_used
