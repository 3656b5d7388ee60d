"""What is known of English words: which exist, how common they are, and which follow each other.

The lists are the data files of symspellpy, wordfreq and LemmInflect. They are read on first use, and
without importing those packages, whose own start-up takes longer than checking a document.
"""

import gzip
import tomllib
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import pairwise
from math import log10
from pathlib import Path
from typing import Any

import msgspec

from rules.errors import RulesError

MAX_WORD_LENGTH = 32
_RAREST = 1.5  # a Zipf frequency: log10 of a word's uses in a billion words

_BLOCK = 20  # lines, which is more than share any prefix that is asked for
_DATA = Path(__file__).with_name("data")
_TECHNICAL_FREQUENCY = 3.3  # far higher in documentation than in the general text that was counted
_UNLISTED_PAIR = 1.7  # the list of pairs stops at a Zipf frequency of 2
_PAIR_SCALE = 4.8  # log10 of a pair's count, less this, is its Zipf frequency


class SortedLines:
    """A file's lines, searched by prefix. They are kept joined in blocks, in a third of a list's space."""

    def __init__(self, lines: Iterable[str]) -> None:
        ordered = sorted(lines)
        self._blocks = ["\n" + "\n".join(ordered[at : at + _BLOCK]) for at in range(0, len(ordered), _BLOCK)]
        self._blocks.append("")

    def after(self, prefix: str) -> list[str]:
        """Return the rest of each line that starts with `prefix`."""
        key, blocks = "\n" + prefix, self._blocks
        at = bisect_left(blocks, key, 1, len(blocks) - 1)
        near = blocks[at - 1] + blocks[at]
        return [rest.partition("\n")[0] for rest in near.split(key)[1:]] if key in near else []


def package_data(package: str, name: str) -> bytes:
    spec = find_spec(package)
    path = Path(spec.origin).parent / name if spec and spec.origin else None
    if path is None or not path.is_file():
        raise RulesError("word_list_missing", f"The word list {name} is missing. Reinstall {package}.")
    data = path.read_bytes()
    return gzip.decompress(data) if path.suffix == ".gz" else data


@cache
def data_file(name: str) -> dict[str, Any]:
    """Load one of Galley's own word lists from `data/`."""
    return tomllib.loads((_DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(data_file("lists")[name].split())


@cache
def technical_words() -> frozenset[str]:
    return frozenset(" ".join(data_file("technical").values()).split())


@cache
def dictionary() -> frozenset[str]:
    """Return correctly spelled words in lower case: British, American and technical."""
    general = package_data("symspellpy", "frequency_dictionary_en_82_765.txt").decode("utf-8-sig")
    return technical_words().union(general.split()[::2])  # each word has its count after it


@cache
def _frequencies() -> SortedLines:
    """Return whatever people write, names and misspellings included, with its centibels below 1."""
    # After a header, bucket n holds the words whose frequency is n centibels below 1.
    data = package_data("wordfreq", "data/large_en.msgpack.gz")
    _, *buckets = msgspec.msgpack.decode(data, type=list[msgspec.Raw])
    lines = []
    for centibels, bucket in enumerate(buckets[: round(100 * (9 - _RAREST))]):
        ending = f" {centibels}"
        lines += [word + ending for word in msgspec.msgpack.decode(bucket)]
    return SortedLines(lines)


@lru_cache(maxsize=16384)
def frequency(word: str) -> float:
    """Return a word's Zipf frequency: from 7.7 for "the" down to 1 for an unlisted word."""
    centibels = _frequencies().after(word + " ")
    counted = 9 - int(centibels[0]) / 100 if centibels else 1.0
    return max(counted, _TECHNICAL_FREQUENCY) if word in technical_words() else counted


@cache
def _pairs() -> SortedLines:
    data = package_data("symspellpy", "frequency_bigramdictionary_en_243_342.txt")
    return SortedLines(data.decode().splitlines())


@lru_cache(maxsize=16384)
def pair_frequency(first: str, second: str) -> float:
    """Return the Zipf frequency of two words in a row, or 0 if the pair is too rare to be listed."""
    count = _pairs().after(f"{first} {second} ")
    return log10(int(count[0])) - _PAIR_SCALE if count else 0.0


def likelihood(words: Sequence[str]) -> float:
    """Return log10 of the probability of these words in a row, going by each pair of them."""
    total = sum(frequency(word) - 9 for word in words)
    for first, second in pairwise(words):
        by_chance = frequency(first) + frequency(second) - 9
        total += (pair_frequency(first, second) or min(by_chance, _UNLISTED_PAIR)) - by_chance
    return total
