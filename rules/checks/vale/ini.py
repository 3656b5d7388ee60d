"""Reading `.vale.ini`, and finding the files that belong to it."""

import posixpath
import re
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from typing import NamedTuple

from rules.sites.paths import folders_above, is_under, join, leaves_the_top
from rules.text import with_lf

INI_NAMES = (".vale.ini", "_vale.ini", "vale.ini")
STYLE_SUFFIXES = (".yml", ".txt", ".ini", ".tengo", ".dic", ".aff", ".dict")

_SECTION = re.compile(r"\[(.*)\]")
_SPELLING_RULE = re.compile(r"(?m)^extends:\W*spelling\b")
_WORD_LISTS = re.compile(r"(?m)^(?:ignore|aff|dic|dicpath|dictionaries):(.*(?:\n[ \t#-].*)*)")
_ENTRY = re.compile(r"([\w.-]+)\s*[=:]\s*(.*)")


class Entry(NamedTuple):
    section: str  # "" for the top
    key: str  # "" for a line that cannot be read
    value: str

    @property
    def items(self) -> list[str]:
        """The value as a list, without a comment."""
        parts = re.split(r"\s[#;]", self.value)[0].split(",")
        return [item for part in parts if (item := part.strip().strip("\"'"))]


def entries_of(text: str) -> list[Entry]:
    """Return the settings in order. A key may be repeated, which `configparser` does not allow."""
    entries, section = [], ""
    joined = re.sub(r"\\[ \t]*\n[ \t]*", "", with_lf(text.removeprefix("\ufeff")))
    for line in map(str.strip, joined.split("\n")):
        if header := _SECTION.match(line):
            section = "" if header[1] == "DEFAULT" else header[1]
        elif entry := _ENTRY.fullmatch(line):
            entries.append(Entry(section, entry[1], entry[2]))
        elif line and line[0] not in "#;":
            entries.append(Entry(section, "", line))
    return entries


def listed(entries: Iterable[Entry], key: str) -> list[str]:
    return list(dict.fromkeys(item for entry in entries if entry.key == key for item in entry.items))


def is_ini(path: str) -> bool:
    return posixpath.basename(path) in INI_NAMES


def ini_above(path: str, paths: Container[str]) -> str | None:
    """Return the nearest `.vale.ini` above a document."""
    candidates = (join(folder, name) for folder in folders_above(path) for name in INI_NAMES)
    return next((each for each in candidates if each in paths), None)


def styles_folder(ini_path: str, text: str) -> str | None:
    """Return where `StylesPath` leads, which may be out of the tree, or None if it is not set."""
    if not (written := listed(entries_of(text), "StylesPath")):
        return None
    path = written[-1].replace("\\", "/")
    return ".." if path.startswith(("/", "~")) else join(posixpath.dirname(ini_path), path)


def style_files(ini_path: str, text: str, paths: Iterable[str]) -> list[str]:
    """Return the rules, vocabularies and scripts among `paths` that a `.vale.ini` may use."""
    if (folder := styles_folder(ini_path, text)) is None:
        return []
    inside = [path for path in paths if is_under(path, folder) and path.endswith(STYLE_SUFFIXES)]
    if not is_under(ini_path, folder):
        return inside
    # The folder is the project's own, and other programs' settings in it may hold secrets.
    entries = entries_of(text)
    named = {*listed(entries, "BasedOnStyles"), *(entry.key.partition(".")[0] for entry in entries)}
    return [
        path for path in inside if posixpath.relpath(path, folder or ".").split("/")[0] in {*named, "config"}
    ]


def named_word_lists(ini_path: str, text: str, rules: Iterable[str]) -> set[str]:
    """Return each path at which Vale would look for a word list or a dictionary that `rules` name."""
    folders = posixpath.dirname(ini_path), styles_folder(ini_path, text) or ""
    names = (name for rule in rules if _SPELLING_RULE.search(rule) for name in _names_in(with_lf(rule)))
    paths = {join(folder, name) for name in names for folder in folders}
    return {path for path in paths if not leaves_the_top(path) and ".git" not in path.split("/")}


def _names_in(rule: str) -> Iterator[str]:
    values = re.sub(r"#.*", "", "\n".join(_WORD_LISTS.findall(rule)))
    names = re.findall(r"[\w.][\w./-]*", values)[:50]
    yield from names
    for suffix in "aff", "dic":
        yield from (f"{folder}/{name}.{suffix}" for folder in names for name in names)


def setup_files(paths: Collection[str], read: Callable[[str], str]) -> set[str]:
    """Return each `.vale.ini` among `paths`, its styles, and the word lists that those name."""
    found = set()
    for ini in filter(is_ini, paths):
        styles = style_files(ini, text := read(ini), paths)
        named = named_word_lists(ini, text, (read(path) for path in styles if path.endswith(".yml")))
        found |= {ini, *styles, *named.intersection(paths)}
    return found
