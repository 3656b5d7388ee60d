"""The parts of speech that a word can be, and its other forms."""

import re
from functools import cache, lru_cache

from rules.english.lexicon import SortedLines, frequency, package_data, pair_frequency, technical_words

# The tags of LemmInflect's columns: the lemma, then its inflections.
_COLUMNS = {
    "noun": ("NOUN", "PLURAL"),
    "verb": ("BASE", "PAST", "PARTICIPLE", "GERUND", "THIRD"),
    "adj": ("ADJ", "COMPARATIVE", "SUPERLATIVE"),
    "adv": ("ADV",),
}
_VERB_PREFIXES = ("auto", "pre", "re", "un", "de")
_NO_NOUN = re.compile(
    r"(?:s|x|y|ed|ing|ble|ize|ate|al|ic|ive|ant|ent|ful|ish|ous|sync|line|wise)$|^(?:un|de|re|pre|auto|multi)"
)
_CORRECTIONS = {("run", "PARTICIPLE"): ["run"], ("rerun", "PARTICIPLE"): ["rerun"]}
_BEFORE_A_NOUN = ("the", "a", "an", "of", "your", "their", "these", "for", "in", "with")
_BEFORE_A_VERB = ("can", "will", "not", "you", "we", "they", "it", "which", "also", "should", "he")

Paradigm = dict[str, list[str]]


@cache
def _lines(name: str) -> SortedLines:
    return SortedLines(package_data("lemminflect", f"resources/{name}_lu.csv.gz").decode().splitlines())


@lru_cache(maxsize=4096)
def _paradigm(lemma: str, category: str) -> Paradigm:
    rows = _lines("infl").after(f"{lemma},{category},")
    paradigm = {}
    for tag, cell in zip(_COLUMNS[category], [lemma, *(rows or [""])[0].split(",")], strict=False):
        forms = [cell] if cell.isalpha() else [f for f in cell.split("/") if f and "-" not in f]
        paradigm[tag] = _CORRECTIONS.get((lemma, tag)) or forms
    if category == "verb" and not paradigm.get("PARTICIPLE"):
        paradigm["PARTICIPLE"] = paradigm.get("PAST", [])
    return paradigm


def _listed(word: str) -> list[Paradigm]:
    rows = (row.split(",") for row in _lines("lemma").after(f"{word},"))
    return [
        _paradigm(lemma, kind) for kind, lemmas in rows if kind in _COLUMNS for lemma in lemmas.split("/")
    ]


@cache
def technical_nouns() -> frozenset[str]:
    """Return the technical words that do not look like another part of speech than a noun."""
    return frozenset(word for word in technical_words() if len(word) > 3 and not _NO_NOUN.search(word))


def is_listed(word: str) -> bool:
    return any(_lines("lemma").after(f"{word},"))


@lru_cache(maxsize=4096)
def _paradigms(word: str) -> list[Paradigm]:
    if found := _listed(word):
        return found
    if (noun := word.removesuffix("s")) in technical_nouns():
        return [{"NOUN": [noun], "PLURAL": [noun + "s"]}]
    for prefix in _VERB_PREFIXES:
        if word.startswith(prefix) and len(stem := word.removeprefix(prefix)) > 3:
            verbs = (paradigm for paradigm in _listed(stem) if "BASE" in paradigm)
            return [{tag: [prefix + form for form in forms] for tag, forms in verb.items()} for verb in verbs]
    return []


def parts_of_speech(word: str) -> set[str]:
    """Return every tag that a lower-case word can have. PLURAL needs a different singular."""
    tags = {tag for paradigm in _paradigms(word) for tag, forms in paradigm.items() if word in forms}
    if word.endswith("ed") and "PAST" in tags:
        tags.add("PARTICIPLE")
    if "NOUN" in tags and "PLURAL" in tags and not (word.endswith("s") and inflect(word, "NOUN") != word):
        tags.remove("PLURAL")
    return tags


def inflect(word: str, tag: str) -> str | None:
    """Return another form of a word: `inflect("lets", "BASE")` is "let"."""
    choices = [paradigm[tag] for paradigm in _paradigms(word) if paradigm.get(tag)]
    others = [changed for forms in choices if (changed := [form for form in forms if form != word])]
    return max((others or choices)[0], key=frequency) if choices else None


def verb_share(word: str) -> float:
    """Return how often a noun-or-verb is the verb, from 0 to 1, going by the words that precede it."""

    def uses(neighbours: tuple[str, ...]) -> float:
        return sum([10 ** pair_frequency(neighbour, word) for neighbour in neighbours])

    as_verb = uses(_BEFORE_A_VERB)
    return as_verb / (as_verb + uses(_BEFORE_A_NOUN))
