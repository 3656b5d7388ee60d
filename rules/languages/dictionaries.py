"""Hunspell's dictionaries, of the project or of the machine."""

import codecs
import os
import re
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from rules.languages.detection import base_of, common_words
from rules.text import with_lf

FOLDERS = ("/usr/share/hunspell", "/usr/share/myspell", "/usr/local/share/hunspell", "/Library/Spelling")

_LONG = 8  # letters; a word this long may be two slips from the right one


class Dictionary:
    def __init__(self, file: Path | None) -> None:
        """Load a `.dic` file and the `.aff` beside it. With None, load Hunspell's own American English."""
        from hunspell import Hunspell

        self._hunspell = (
            Hunspell(file.stem, hunspell_data_dir=str(file.parent)) if file else Hunspell("en_US")
        )

    def __contains__(self, word: str) -> bool:
        try:
            return bool(self._hunspell.spell(word.replace("’", "'")))
        except UnicodeError:  # a letter that the dictionary's encoding lacks
            return False

    def common_near(self, word: str, language: str) -> list[str]:
        """Return the common words that are one slip away, or some accents and doubled letters."""
        return [each for each in self._listed_near(word, language) if cost(word, each) <= 1]

    def near(self, word: str, language: str, letters: Iterable[str]) -> list[str]:
        """Return any words that are close, likeliest first. Hunspell's own search takes 0.3 s a word."""
        listed = (each for each in self._listed_near(word, language) if each[0] == word[0])
        found = {*listed, *filter(self.__contains__, {*_slips(word, letters), word.capitalize()})}
        # German allows endless compounds, so only the likeliest is worth offering.
        return _ranked(word, found, language)[:1]

    def _listed_near(self, word: str, language: str) -> list[str]:
        common, key = common_words(base_of(language)), word.casefold()
        reach = 2 if len(word) >= _LONG else 1
        close = process.extract(key, common.keys(), scorer=OSA.distance, score_cutoff=reach, limit=20)
        # The list has "ss" for "ß", and no capitals.
        spelled = {form for each, *_ in close for form in (each, each.replace("ss", "ß"))}
        cased = (each if word.islower() and each in self else each.capitalize() for each in spelled)
        return _ranked(word, filter(self.__contains__, cased), language)


def installed() -> dict[str, Path]:
    """Return the machine's `.dic` files by name. `DICPATH` adds folders, as it does for Hunspell."""
    folders = [*filter(None, os.environ.get("DICPATH", "").split(os.pathsep)), *FOLDERS]
    files = (file for folder in reversed(folders) for file in Path(folder).glob("*.dic"))
    return {file.stem: file for file in files if file.with_suffix(".aff").is_file()}


def dictionary_for(language: str, own: Mapping[str, str]) -> Dictionary | None:
    """Return a language's dictionary. `own` holds the texts of the project's files, by path."""
    pairs = {
        Path(path).stem: path[:-4] for path in own if path.endswith(".dic") and f"{path[:-4]}.aff" in own
    }
    if name := _best(language, pairs):
        return _from_texts(own[f"{pairs[name]}.aff"], own[f"{pairs[name]}.dic"])
    files = installed()
    return from_file(files[name]) if (name := _best(language, files)) else None


@lru_cache(maxsize=4)
def from_file(file: Path | None) -> Dictionary:
    return Dictionary(file)


@lru_cache(maxsize=2)
def _from_texts(affixes: str, words: str) -> Dictionary:
    # Flags are bytes, so the files are written in the encoding that they name.
    named = re.search(r"(?m)^SET\s+(?:microsoft-)?(\S+)", affixes)
    encoding = named[1] if named else "latin-1"
    with tempfile.TemporaryDirectory() as folder:
        for suffix, text in ("aff", affixes), ("dic", words):
            lines = (line.rstrip(" \t") for line in with_lf(text).split("\n"))  # or a space joins its word
            Path(folder, f"own.{suffix}").write_bytes(_encoded("\n".join(lines), encoding))
        return Dictionary(Path(folder, "own.dic"))


def _encoded(text: str, encoding: str) -> bytes:
    """A file that was not in UTF-8 was read as Latin-1, which gives its bytes back."""
    with suppress(UnicodeError, LookupError):
        if codecs.lookup(encoding).name != "utf-8":
            is_bytes = max(text, default="") <= "\xff"
            return text.encode("latin-1" if is_bytes else encoding, errors="replace")
    return text.encode()


def _best(language: str, names: Iterable[str]) -> str | None:
    """Choose the dictionary of the language's region, else its home (`de_DE`), else any."""
    base = base_of(language)
    order = [language, base, f"{base}-{base.upper()}"]
    tags = {name: name.replace("_", "-") for name in sorted(names) if re.split("[-_]", name)[0] == base}
    return min(tags, key=lambda name: [*order, tags[name]].index(tags[name]), default=None)


def _slips(word: str, letters: Iterable[str]) -> Iterator[str]:
    for at in range(1, len(word) + 1):  # the first letter is seldom wrong
        head, tail = word[:at], word[at:]
        yield from (head + tail[1:], head + tail[1::-1] + tail[2:])
        for letter in letters:
            yield from (head + letter + tail, head + letter + tail[1:])


def _ranked(typed: str, words: Iterable[str], language: str) -> list[str]:
    """Order by cost, then by whether a word keeps the case, and then by how common it or its parts are."""
    common = common_words(base_of(language))

    def rank(word: str) -> tuple[float, bool, int, str]:
        key = word.casefold()
        halves = ((key[:at].removesuffix("s"), key[at:]) for at in range(4, len(key) - 3))
        rarity = common.get(key) or min(
            (sum(common.get(h, 999) for h in two) for two in halves), default=1998
        )
        return cost(typed, word), word.islower() != typed.islower(), rarity, word

    return sorted(words, key=rank)


def cost(typed: str, meant: str) -> float:
    """Return how far apart two words are. An accent or a doubled letter counts for little."""
    typed, meant = typed.lower(), meant.lower()
    return min(OSA.distance(typed, meant), OSA.distance(_bare(typed), _bare(meant)) + 0.5)


def _bare(word: str) -> str:
    return re.sub(
        r"(.)\1", r"\1", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.casefold()))
    )
