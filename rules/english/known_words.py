"""Tests of whether a word is correct: listed, a known name, or regularly built from a known word."""

import re
import sys
from collections.abc import Iterator
from functools import cache

from rules.english.inflection import is_listed, parts_of_speech
from rules.english.lexicon import data_file, dictionary, frequency, technical_words, word_list

_SUFFIXES = {  # and the parts of speech that take them
    "s ed ing able": {"BASE", "NOUN"},
    "er ers or ors ability": {"BASE"},
    "less ful": {"NOUN"},
    "ly ness": {"ADJ", "PARTICIPLE"},
    "ish ize ized izes izing ization ise ised ify": {"NOUN", "ADJ"},
}
_DOUBLES_ITS_END = re.compile(r"[^aeiou]*[aeiou][bdgmnpt]")
_BRITISH = re.compile(
    r"(?<=\w{3})(?:is(?=e[sd]?$|ers?$|ing$|able$|ations?$)|ys(?=ed?$|ers?$|ing$)"
    r"|our(?=s?$|ed$|ite|al$|ful$))"
)
_AMERICAN = {"is": "iz", "ys": "yz", "our": "or"}
_MUST_CHANGE = re.compile(r"(?:[sx]|[cs]h|ing)\+s|[^aeiou]y\+(?!ing|ish)|(?:ic|[^aeiou]le)\+ly")


@cache
def known_names() -> dict[str, str]:
    """Return the names of products, formats and protocols, by their lower case."""
    return {name.lower(): name for name in " ".join(data_file("names").values()).split()}


def americanise(word: str) -> str:
    """Return the word with its British ending, if it has one, spelled the American way."""
    return _BRITISH.sub(lambda found: _AMERICAN[found[0]], word)


def is_known(word: str) -> bool:
    if word in dictionary() or word in known_names() or word in sys.stdlib_module_names:
        return True
    if word.endswith(("xes", "shes", "ches")) and word[:-2] in technical_words():  # "checkboxes"
        return True
    return word.endswith("s") and word[:-1] in technical_words() and len(word) > 5 and word[-2] not in "sxhy"


def is_well_formed(word: str) -> bool:
    """Return whether a word is rare but listed, or is built in a regular way from a known one."""
    if is_listed(word) or _is_inflected(word) or is_known(word.replace("iz", "is")):
        return True
    stems = (word.removeprefix(prefix) for prefix in word_list("prefixes") if word.startswith(prefix))
    return any(
        len(stem) > 3 and (_is_common(stem) or is_listed(stem) or _is_inflected(stem)) for stem in stems
    )


def is_compound(word: str) -> bool:
    """Return whether a word is two common ones, as names often are: "minimatch"."""
    return any(_is_common(word[:cut]) and _is_common(word[cut:]) for cut in range(4, len(word) - 2))


def is_redone(word: str) -> bool:
    """Return whether a word is "re" or "un" and a common word, in any form: "reworded", "unpinned"."""
    stem = word[2:]
    return word.startswith(("re", "un")) and len(stem) > 3 and (_is_common(stem) or _is_inflected(stem))


def _is_common(word: str) -> bool:
    return word in dictionary() and frequency(word) >= 3


def _is_inflected(word: str) -> bool:
    return any(
        _is_common(stem) and (stem in technical_words() or not takes.isdisjoint(parts_of_speech(stem)))
        for suffixes, takes in _SUFFIXES.items()
        for suffix in suffixes.split()
        for stem in _stems(word, suffix)
    )


def _stems(word: str, suffix: str) -> Iterator[str]:
    """Yield the words that give `word` when they take the suffix by the usual spelling rules."""
    stem = word.removesuffix(suffix)
    if stem == word or len(stem) < 3:
        return
    if stem.endswith("ie") and suffix == "s":
        yield stem[:-2] + "y"
    if _MUST_CHANGE.search(f"{stem}+{suffix}"):
        return
    if suffix[0] not in "aeiou":
        yield stem
        return
    yield stem + "e"
    if stem[-1] == stem[-2] and _DOUBLES_ITS_END.fullmatch(stem[:-1]):
        yield stem[:-1]
    if not stem.endswith("e") and not _DOUBLES_ITS_END.fullmatch(stem):
        yield stem
