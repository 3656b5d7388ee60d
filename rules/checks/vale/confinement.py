"""The copy of a set-up that Vale is given. What would reach a server or another file is left out of it."""

import posixpath
import re
from collections.abc import Iterator

import yaml

from rules.checks.vale.ini import Entry, entries_of
from rules.checks.vale.packages import is_rule
from rules.checks.vale.setup import Setup, is_settings
from rules.formats.registry import syntax_of
from rules.sites.paths import join, leaves_the_top
from rules.text import with_lf

# It stands in for a rule that cannot run, since Vale stops if the settings name a rule that is missing.
INERT_RULE = "extends: existence\nmessage: '-'\nraw: ['(?!)']\n"

MOST_STEPS_UP = 5  # how often a path in a rule may say `..`

_NOT_NEEDED = ("StylesPath", "Packages", "Transform")  # the last is for XML, which Vale is never given
_REFUSED = ("NLPEndpoint", "DictionaryPath")
_PATH_KEYS = ("action", "aff", "dic", "dicpath", "dictionaries", "ignore", "script")
_ABSOLUTE = re.compile(r"\s*(?:[/\\~]|\w:)")
_DEEPEST = 50  # levels in a rule's YAML


def confined(setup: Setup, problems: list[str]) -> dict[str, str]:
    """Return the files to write, by their path in the project. Add what was left out to `problems`."""
    files = {}
    for path, text in setup.files.items():
        if is_settings(path):
            text = _settings(setup, text, problems)
        elif is_rule(path):
            text = _rule(setup, path, with_lf(text), problems)
        files[join(setup.folder, path)] = with_lf(text)
    styles = posixpath.relpath(f"/{setup.folder}", f"/{posixpath.dirname(setup.path)}")
    return files | {setup.path: f"StylesPath = {styles}\n{_settings(setup, setup.ini, problems)}"}


def rule_name(path: str) -> str:
    return ".".join(path.removesuffix(".yml").split("/")[-2:])


def _settings(setup: Setup, text: str, problems: list[str]) -> str:
    lines, section = [], ""
    for entry in sorted(entries_of(text), key=lambda entry: bool(entry.section)):
        if (value := _allowed(setup, entry, problems)) is not None:
            lines += [f"[{entry.section}]"] * (entry.section != section) + [f"{entry.key} = {value}"]
            section = entry.section
    return "\n".join(lines) + "\n"


def _allowed(setup: Setup, entry: Entry, problems: list[str]) -> str | None:
    """Return an entry's value, less what is missing or refused, or None if it is left out."""

    def present(names: list[str], folder: str, what: str) -> Iterator[str]:
        for name in names:
            if (name, what) == ("Vale", "style") or any(
                p.startswith(f"{folder}{name}/") for p in setup.files
            ):
                yield name
            else:
                place = join(setup.folder, folder)
                problems.append(f"The {what} {name} is not in {place}/ or in a package, or is empty.")

    if not entry.key:
        problems.append(f"“{entry.value:.60}” in {setup.path} is not a setting.")
    elif entry.key in _REFUSED or (_is_made_xml(entry) and syntax_of(f"a.{entry.key}")):
        problems.append(f"“{entry.key}” in {setup.path} was left out, since it reaches outside the project.")
    elif entry.key == "BasedOnStyles":
        return ", ".join(present(entry.items, "", "style"))
    elif entry.key == "Vocab":
        return ", ".join(present(entry.items, "config/vocabularies/", "vocabulary")) or None
    elif "." in entry.key and entry.section not in ("formats", "asciidoctor"):
        style, rule = entry.key.split(".")[:2]
        if style == "Vale" or f"{style}/{rule}.yml" in setup.files:
            return entry.value
        # As in Vale, a level may stay behind for a rule that its style no longer has.
        if entry.items != ["NO"] and [*present([style], "", "style")] and entry.items == ["YES"]:
            problems.append(f"{entry.key} cannot run: the style {style} has no such rule.")
    elif entry.key not in _NOT_NEEDED and not _is_made_xml(entry):
        return entry.value
    return None


def _is_made_xml(entry: Entry) -> bool:
    """Return whether a format is mapped to one that Vale hands to `xsltproc` or `dita`."""
    return entry.section == "formats" and bool(re.search("xml|xsd|dita", entry.value))


def _rule(setup: Setup, path: str, text: str, problems: list[str]) -> str:
    try:
        data = _table(text)
    except yaml.YAMLError as error:
        cause = getattr(error, "problem", None) or getattr(error, "reason", error)
        problems.append(f"{rule_name(path)} cannot run: it is not valid YAML: {cause}.")
        return INERT_RULE
    for key, value in data.items():
        name = key.casefold()
        may_be_code = name in ("action", "script")
        paths = [each for each in _texts(value) if each.endswith(".tengo") or not may_be_code]
        if name == "<<" or (name in _PATH_KEYS and any(_leads_out(setup, each) for each in paths)):
            problems.append(f"{rule_name(path)} cannot run: its “{key}” may name a file outside the project.")
            return INERT_RULE
    if data.get("extends") == "substitution" and "action" not in data:  # so that alerts hold the replacement
        return re.sub(r"(?m)^(?=extends:)", "action: {name: replace}\n", text, count=1)
    return text


def _table(text: str) -> dict[str, object]:
    """Return a rule's keys, with text, lists and tables as values. Vale says what is wrong with any other."""
    loader, depth = getattr(yaml, "CBaseLoader", yaml.BaseLoader), 0
    for event in yaml.parse(text, loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST or str(getattr(event, "tag", "")).endswith("binary"):  # which would hide a path
            raise yaml.YAMLError("it is nested too deeply, or holds binary data")
    data = next(yaml.load_all(text, loader), None)
    return data if isinstance(data, dict) else {}


def _texts(value: object) -> list[str]:
    """Return the texts in a value, or in its lists."""
    values = value.values() if isinstance(value, dict) else [value]
    items = (item for each in values for item in (each if isinstance(each, list) else [each]))
    return [item.strip() for item in items if isinstance(item, str)]


def _leads_out(setup: Setup, path: str) -> bool:
    if _ABSOLUTE.match(path) or path.count("..") > MOST_STEPS_UP:
        return True
    return all(leaves_the_top(join(folder, path)) for folder in (setup.folder, posixpath.dirname(setup.path)))
