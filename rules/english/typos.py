"""Spelling suggestions, ranked by how common a word is and how easy the typo."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, groupby
from string import ascii_lowercase
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from rules.english.inflection import is_listed, technical_nouns
from rules.english.lexicon import data_file, dictionary, frequency, pair_frequency, technical_words
from rules.english.tags import is_function_word

# What each kind of typo costs, in powers of ten.
DOUBLING = 0.3
_SWAP = 0.6
_OMISSION = 0.9
_SOUND = 1.2
_SHUFFLE = 1.6
_INSERTION = 1.7
_NEXT_KEY = 1.9
_ANY_KEY = 2.6
_AT_THE_START = 0.9
_AT_THE_END = 0.4
_SECOND_TYPO = 0.3

_LETTERS = ascii_lowercase + "'"
_SET_PHRASE = 4.2  # a Zipf frequency
_TWO_TYPOS_FROM = 7  # letters
_SIMILAR_SOUNDS = ("aeiouy", "csz", "ck", "ct", "dt", "mn", "gj", "fv", "bp")
_MAKE_COMPOUNDS = frozenset(
    {"in", "on", "up", "out", "off", "down", "over", "under", "no", "my", "per", "all", "around", "through"}
)
_ABLE_OR_IBLE = re.compile(r"([a-z]{3,}?)(e?a|i)(bl[ey]|bles|bilit(?:y|ies))")
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


class Guess(NamedTuple):
    score: float  # the word's frequency, less the cost of the typo
    word: str
    cost: float


@cache
def known_misspellings() -> dict[str, str]:
    return {wrong: right for right, wrongs in data_file("misspellings").items() for wrong in wrongs.split()}


def with_usual_suffix(word: str) -> str | None:
    """Return a word with -ible for -able, or the reverse, if that is how it is spelled.

    Word lists take "reversable" for regular, and some even list it, so frequency decides.
    """
    if not (found := _ABLE_OR_IBLE.fullmatch(word)) or word in technical_words():
        return None
    stem, vowel, ending = found.groups()
    other = stem + ("a" if vowel == "i" else "i") + ending
    lead = 1.0 if word in dictionary() else 0.3  # in powers of ten
    return other if other in dictionary() and frequency(other) >= frequency(word) + lead else None


@cache
def _technical_forms() -> frozenset[str]:
    forms = [noun + "s" for noun in technical_nouns()]
    for verb in technical_words():
        if verb.endswith(("ize", "ate", "end")):
            forms += (verb + "s", verb.removesuffix("e") + "ed", verb.removesuffix("e") + "ing")
    return frozenset(forms)


@cache
def _words_by_initial_and_length() -> dict[tuple[str, int], list[str]]:
    groups = defaultdict(list)
    for word in chain(dictionary(), _technical_forms()):
        groups[word[0], len(word)].append(word)
    return dict(groups)


def _edits_at(word: str, at: int) -> str:
    """Return every string that is one typo from `word` at this place, with spaces between them."""
    head, rest, tail = word[:at], word[at:], word[at + 1 :]
    added, changed = f"{rest} {head}".join(_LETTERS), f"{tail} {head}".join(_LETTERS)
    swapped = tail[:1] + rest[:1] + tail[1:]
    return f"{head}{added}{rest} {head}{changed}{tail} {head}{tail} {head}{swapped} "


def nearby_words(word: str, reach: int) -> set[str]:
    """Return the dictionary words within `reach` typos, or within one if it is in the first letter."""
    found = set(dictionary().intersection(_edits_at(word, 0).split()))
    if reach == 1:  # there are fewer such typos than words to compare with
        typos = "".join([_edits_at(word, at) for at in range(1, len(word) + 1)]).split()
        found.update(dictionary().intersection(typos), _technical_forms().intersection(typos))
    else:
        for length in range(len(word) - reach, len(word) + reach + 1):
            group = _words_by_initial_and_length().get((word[0], length), [])
            near = process.extract(word, group, scorer=OSA.distance, score_cutoff=reach, limit=None)
            found.update(each for each, _, _ in near)
    return {each for each in found if each != word and each not in known_misspellings()}


@lru_cache(maxsize=4096)
def guesses(word: str) -> tuple[Guess, ...]:
    """Return the words that a lower-case word of two letters or more may be a typo for, best first."""
    near = nearby_words(word, 2 if len(word) >= _TWO_TYPOS_FROM else 1)
    costs = {meant: typo_cost(word, meant) for meant in near}
    found = [
        Guess(max(frequency(meant), frequency(meant.removesuffix("s")) - 1) - cost, meant, cost)
        for meant, cost in costs.items()
    ]
    return tuple(sorted([*found, *_run_together(word)], reverse=True))


def _run_together(word: str) -> Iterator[Guess]:
    """Yield two words that often stand together, with the space left out."""
    if word[0] == "a" and (often := pair_frequency("a", word[1:])) > _SET_PHRASE:  # but not "aclose"
        yield Guess(often - _OMISSION, f"a {word[1:]}", _OMISSION)
    for cut in range(2, len(word) - 1):
        pair = word[:cut], word[cut:]
        if not _MAKE_COMPOUNDS.isdisjoint(pair) or not (often := pair_frequency(*pair)):
            continue
        if any(map(is_function_word, pair)):
            yield Guess(often - _OMISSION, " ".join(pair), _OMISSION)
        elif pair[1] not in technical_words() or is_listed(pair[1]):  # a clipped word ends a name: "userinfo"
            yield Guess(often - _INSERTION, " ".join(pair), _INSERTION)  # writers coin "textfile" on purpose


def _undoubled(word: str) -> list[str]:
    return [letter for letter, _ in groupby(word)]


def _substitution(typed: str, meant: str) -> float:
    if any(typed in group and meant in group for group in _SIMILAR_SOUNDS):
        return _SOUND
    return _NEXT_KEY if any(typed + meant in row or meant + typed in row for row in _KEYBOARD) else _ANY_KEY


def typo_cost(typed: str, meant: str) -> float:
    """Return the cost of the likeliest one or two typos that turn `meant` into `typed`."""
    if _undoubled(typed) == _undoubled(meant):
        return DOUBLING * OSA.distance(typed, meant)
    cost = _cost(typed, meant, 0, 2)
    return min(cost, _SHUFFLE) if sorted(typed) == sorted(meant) and typed[0] == meant[0] else cost


def _cost(typed: str, meant: str, at: int, typos: int) -> float:
    while at < min(len(typed), len(meant)) and typed[at] == meant[at]:
        at += 1
    head, rest, wanted = meant[:at], typed[at:], meant[at:]
    if not rest and not wanted:
        return -_SECOND_TYPO
    if not typos:
        return float("inf")
    edits = []  # the cost of a typo, and the rest of the word without it
    if wanted:
        edits.append((DOUBLING if head[-1:] == wanted[0] else _OMISSION, wanted[0] + rest))
    if rest:
        extra = _INSERTION if head else _ANY_KEY  # a letter in front makes a name: "gevent"
        edits.append((DOUBLING if head[-1:] == rest[0] else extra, rest[1:]))
    if rest and wanted:
        edits.append((_substitution(rest[0], wanted[0]), wanted[0] + rest[1:]))
    if len(rest) > 1 and rest[1::-1] == wanted[:2]:
        edits.append((_SWAP, wanted[:2] + rest[2:]))
    place = _AT_THE_START if at == 0 else _AT_THE_END if max(len(rest), len(wanted)) == 1 else 0
    return place + _SECOND_TYPO + min(cost + _cost(head + edit, meant, at, typos - 1) for cost, edit in edits)
