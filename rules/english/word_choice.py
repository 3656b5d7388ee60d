"""Words that a language model would put in place of a sentence's own, add between them, or leave out.

The model writes nothing: it ranks a short list of candidates. One reading of the whole sentence finds the
suspect places (see `slip_detector`). Each of those is then read again with a blank in it.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Literal, NamedTuple

from rules.english.inflection import inflect
from rules.english.known_words import is_known
from rules.english.lexicon import dictionary, frequency
from rules.english.tags import is_function_word
from rules.english.tokens import Sentence
from rules.english.typos import nearby_words

if TYPE_CHECKING:
    from rules.english.masked_model import Matrix
    from rules.english.slip_detector import SlipDetector

Words = tuple[str, ...]  # a sentence's tokens, each with the space before it
Slip = Literal["missing", "extra", "wrong"]  # a word is missing before a token, or the token is the slip

FORMS = ("NOUN", "PLURAL", "BASE", "THIRD", "GERUND", "PARTICIPLE")
MIXED_UP = (
    *("in on at for to of with by from into", "a an the", "is are", "was were", "has have", "does do"),
    *("this these", "that those", "don't doesn't", "its it's", "their there", "then than", "what how"),
    *("with which", "a and as", "you your", "that than", "is it in if", "of or on"),
)
LEFT_OUT = "the a an to of for in on with as by from at is are be been have has it you can will"
_ADDED = (*(f" {word}" for word in f"{LEFT_OUT} that and do".split()), ",")
_COMMON = 3  # a Zipf frequency
_MOST_PLACES = 4  # in one sentence
_BEFORE, _AFTER = 12, 10  # tokens that are read round a blank

# In natural logarithms. The weights are rounded from a logistic regression on made-up slips.
_SUSPECT = 0.5  # the detector's log-odds
_LEAST_LIKELY, _OUT_OF_PLACE = -6, -14
_WEIGHTS: dict[Slip, tuple[float, float, float, float]] = {  # suspicion, new word, old word, and a constant
    "missing": (0.6, 0.65, -0.3, -4.7),
    "extra": (0.9, 0, -0.15, -4.4),
    "wrong": (0.75, 0.6, -0.4, -3.5),
}


class Suspect(NamedTuple):
    suspicion: float
    at: int  # the index of a token
    slip: Slip


class Choice(NamedTuple):
    at: int  # the index of a token
    text: str  # with the space before it; empty to leave the token out
    is_added: bool  # before the token, and not in its place


def words_of(sentence: Sentence) -> Words:
    """Return a sentence as the model reads it, with code as "X"."""
    ends = [sentence.tokens[0].start, *(token.end for token in sentence.tokens)]
    return tuple(
        " " * (token.start > end) + ("X" if token.kind == "literal" else token.text.replace("’", "'"))
        for token, end in zip(sentence.tokens, ends, strict=False)
    )


def choose(detector: "SlipDetector", sentences: Sequence[Words]) -> list[list[Choice]]:
    """Return each sentence's likeliest correction, if it has one: a single slip upsets its neighbours too."""
    best: dict[int, tuple[float, Choice]] = {}
    for number, score, choice in scored_choices(detector, sentences):
        if score > best.get(number, (0, choice))[0]:
            best[number] = score, choice
    return [[best[number][1]] if number in best else [] for number in range(len(sentences))]


def scored_choices(
    detector: "SlipDetector", sentences: Sequence[Words]
) -> Iterator[tuple[int, float, Choice]]:
    """Yield the best candidate at each suspect place, with its sentence's number and its log-odds."""
    model = detector.model
    blanks = [
        (number, suspect, candidates)
        for number, suspects in enumerate(detector.suspects(sentences, _SUSPECT))
        for suspect in islice(suspects, _MOST_PLACES)
        if (candidates := _single_pieces(detector, _candidates(sentences[number], suspect)))
    ]
    texts = [_with_a_blank(detector, sentences[number], suspect) for number, suspect, _ in blanks]
    for (number, suspect, candidates), fit in zip(blanks, model.fill(texts) if texts else (), strict=True):
        new, text = max((_fit(detector, fit, text), text) for text in candidates)
        old = _fit(detector, fit, sentences[number][suspect.at])
        if new > _LEAST_LIKELY and (suspect.slip != "wrong" or new > old + 1):
            signs = suspect.suspicion, new, max(old, _OUT_OF_PLACE), 1
            score = sum(weight * sign for weight, sign in zip(_WEIGHTS[suspect.slip], signs, strict=True))
            yield number, score, Choice(suspect.at, text, is_added=suspect.slip == "missing")


def _fit(detector: "SlipDetector", fit: "Matrix", text: str) -> float:
    return float(fit[detector.model.pieces(text)[0]]) if text else 0.0


def _single_pieces(detector: "SlipDetector", texts: Sequence[str]) -> list[str]:
    """Keep what one blank can stand for."""
    return [text for text in texts if len(detector.model.pieces(text)) <= 1]


def _with_a_blank(detector: "SlipDetector", words: Words, suspect: Suspect) -> list[int]:
    model, at = detector.model, suspect.at
    rest = at + (suspect.slip != "missing")
    before, after = words[max(0, at - _BEFORE) : at], words[rest : rest + _AFTER]
    return [*chain(*map(model.pieces, before)), model.mask, *chain(*map(model.pieces, after))]


def _candidates(words: Words, suspect: Suspect) -> Sequence[str]:
    at, word = suspect.at, words[suspect.at]
    if suspect.slip == "wrong":
        return _replacements(word, opens=at == 0)
    if not word.startswith(" "):
        return []
    if suspect.slip == "missing":
        return [text for text in _ADDED if text not in words[at - 1 : at + 1]]
    is_between_words = at + 1 < len(words) and words[at + 1].startswith(" ")
    return [""] if is_between_words and is_function_word(word.lstrip()) else []


@lru_cache(maxsize=8192)
def _replacements(word: str, *, opens: bool) -> list[str]:
    """Return what may be meant for a word: its other forms, its look-alikes and its usual mix-ups."""
    text, key = word.lstrip(), word.lstrip().lower()
    is_plain = text.islower() or (opens and text.istitle() and key in dictionary())
    is_jargon = is_known(key) and key not in dictionary()
    if not is_plain or is_jargon or not (key.isascii() and key.replace("'", "").isalpha()):
        return []
    near = nearby_words(key, 2 if len(key) > 5 else 1) if len(key) > 1 else ()
    found = {other for other in near if len(other) > 1 and frequency(other) >= _COMMON}
    if not is_function_word(key):
        found |= {form for tag in FORMS if (form := inflect(key, tag))}
    found |= {other for group in map(str.split, MIXED_UP) if key in group for other in group}
    space = word.removesuffix(text)
    return [space + (other if text.islower() else other.capitalize()) for other in found - {key}]
