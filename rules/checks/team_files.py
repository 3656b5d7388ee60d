"""The files of a project that the checks read, and that are not documents: Vale's, and dictionaries."""

import re
from collections.abc import Callable, Collection

from rules.checks.vale.ini import setup_files
from rules.errors import RulesError
from rules.text import Decoded, decode

DICTIONARY_FOLDER = "dictionaries"
DICTIONARY_SUFFIXES = (".aff", ".dic")

_DICTIONARY = re.compile(rf"(?:^|/){DICTIONARY_FOLDER}/[a-z]{{2,3}}(?:[_-]\w+)*\.(?:aff|dic)$")


def is_dictionary(path: str) -> bool:
    return bool(_DICTIONARY.search(path))


def team_files(paths: Collection[str], read: Callable[[str], str]) -> set[str]:
    """Return those of `paths` that the checks need. `read` is only asked for Vale's settings and rules."""
    return setup_files(paths, read) | set(filter(is_dictionary, paths))


def decode_team_file(path: str, data: bytes) -> Decoded:
    """Decode a file that may be empty. A dictionary names its own encoding, so it is kept byte for byte."""
    if not data:
        return Decoded("", "utf-8")
    if not path.endswith(DICTIONARY_SUFFIXES):
        return decode(data)
    try:
        return decode(data, "utf-8")
    except RulesError:
        return decode(data, "iso8859-1")
