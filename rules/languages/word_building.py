"""Telling a word that is built in a regular way, though its dictionary lacks it, from a slip.

Technical writers coin words freely: "architekturabhängig", "superutilisateur", "gepusht".
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from rules.languages.detection import base_of, common_words
from rules.languages.dictionaries import Dictionary

_PREFIXES = "anti auto co hyper inter macro meta micro mono multi poly post pre pseudo re retro sub super"
_SHORT = 6  # letters; a shorter part of a word must be a common word, since slips make rare ones
EVERYDAY = 480  # wordfreq's band for a word that is used once in 60,000. A dictionary has all its forms.


@dataclass(frozen=True)
class _Ways:
    """How a language builds words."""

    prefixes: str = ""
    inflections: str = "s"  # this and the next two are patterns
    of_verbs: str = ""  # what makes another word from a verb's stem
    verb_endings: str = ""  # what makes a verb of a noun or an English word
    infinitives: tuple[str, ...] = ()
    links: tuple[str, ...] = ()  # between the parts of a compound, if it writes them as one word


_DECLINED = "(?:e[mnrs]?)?"
_WAYS = {
    "de": _Ways(
        "ab an auf aus be de ein ent ge her hin ko los mit neu rück um un ver vor weg zu",
        "e[mnrs]?|[ns]",
        f"(?:bar|end){_DECLINED}|barkeit|ung(?:en|s)?|er[ns]?",
        f"(?:(?:is)?ier)?(?:e?t{_DECLINED}|ens?|bar{_DECLINED})|(?:is)?ierung(?:en|s)?",
        ("en", "n"),
        ("", "s", "n", "en"),
    ),
    "fr": _Ways(
        "dé dés in méta pré ré rétro sous sur",
        "s",
        "(?:(?:at)?(?:eur|rice)|euse|able|abilité|age)s?",
        "(?:is)?(?:er|ez|ons|ent|ant|ée?s?|ages?|ables?)",
        ("er",),
    ),
    "nl": _Ways("ge her on", "e|en|s", verb_endings="en|[dt]e?n?", links=("", "s", "en")),
    **dict.fromkeys(("da", "lb", "nb", "sv"), _Ways(links=("", "s"))),
}


class Builder:
    def __init__(self, language: str, dictionary: Dictionary, is_english: Callable[[str], bool]) -> None:
        self._ways = _WAYS.get(base_of(language), _Ways())
        self._prefixes = f"{_PREFIXES} {self._ways.prefixes}".split()
        self._common, self._dictionary = common_words(base_of(language)), dictionary
        self._is_english, self._is_part = is_english, cache(self._is_listed)

    def is_new_form(self, word: str) -> bool:
        """Return whether a word in lower case is a rare or an English one, with an ending."""
        return self._is_rare_form(word) or self._is_borrowed_verb(word)

    def is_built(self, word: str, joins: int = 3) -> bool:
        """Return whether a word in lower case is derived from a known one, or is made of several."""
        if self.is_new_form(word) or self._is_derived(word):
            return True
        return joins > 0 and any(
            self._is_part(rest) or self._is_borrowed(rest) or self.is_built(rest, joins - 1)
            for rest in self._without_its_start(word)
        )

    def _is_rare_form(self, word: str) -> bool:
        """Return whether a word is a form of one that is too rare to have all its forms listed."""
        stems = _stems(word, self._ways.inflections)
        return any(
            self._is_part(stem) and len(stem) >= _SHORT and self._common.get(stem, 999) > EVERYDAY
            for stem in stems
        )

    def _is_borrowed_verb(self, word: str) -> bool:
        """Return whether a word is an English one with the language's ending: "gemergt", "forké"."""
        stems = [s for each in {word, word.removeprefix("ge")} for s in _stems(each, self._ways.verb_endings)]
        return any(
            self._is_borrowed(each) for stem in stems for each in (stem, f"{stem}e", _undoubled(stem))
        ) and not any(self._is_verb(stem) for stem in stems)

    def _is_derived(self, word: str) -> bool:
        nouns = (stem for stem in _stems(word, self._ways.verb_endings) if word[len(stem) :].startswith("i"))
        return any(map(self._is_verb, _stems(word, self._ways.of_verbs))) or any(map(self._is_part, nouns))

    def _without_its_start(self, word: str) -> Iterator[str]:
        """Yield what follows a prefix, or the first part of a compound."""
        for cut in range(2, len(word) - 3):
            first = word[:cut]
            bare = (first.removesuffix(link) for link in self._ways.links if not link or cut > _SHORT - 1)
            if first in self._prefixes or any(map(self._may_open_a_compound, bare)):
                yield word[cut:]

    def _may_open_a_compound(self, part: str) -> bool:
        return self._is_part(part) or self._is_borrowed(part) or self._is_verb(part)

    def _is_verb(self, stem: str) -> bool:
        return len(stem) > 3 and any(self._is_part(stem + ending) for ending in self._ways.infinitives)

    def _is_borrowed(self, part: str) -> bool:
        return len(part) >= 3 and self._is_english(part) and part not in self._dictionary

    def _is_listed(self, part: str) -> bool:
        may_be_one = len(part) >= _SHORT or (len(part) > 3 and part.casefold() in self._common)
        return may_be_one and part.capitalize() in self._dictionary


def _stems(word: str, endings: str) -> list[str]:
    return [word[:cut] for cut in range(3, len(word)) if re.fullmatch(endings, word[cut:])]


def _undoubled(stem: str) -> str:
    return re.sub(r"(.)\1$", r"\1", stem)
