"""Putting a `.vale.ini`, its styles and its packages together."""

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rules.checks.importers.base import entries as lines_of
from rules.checks.importers.vale import spellings
from rules.checks.vale.ini import entries_of, is_ini, listed, setup_files, styles_folder
from rules.checks.vale.packages import Package, name_of
from rules.errors import RulesError
from rules.sites.paths import join, leaves_the_top

MOST_PACKAGES = 20
PACKAGE_SETTINGS = ".vale-config"  # where Vale reads its packages' own settings
UNREADABLE = "\ufffd"  # stands for a file's text

_DOCUMENTS = "*.{md,markdown,mdx,rst,adoc,txt,ipynb}"


def is_settings(path: str) -> bool:
    """Return whether Vale would read a file as a package's settings, whatever its suffix."""
    return PACKAGE_SETTINGS in path.lower().split("/")


@dataclass
class Setup:
    """All that Vale is given, apart from the documents."""

    path: str  # of the `.vale.ini`
    ini: str
    folder: str  # of the styles
    files: dict[str, str]  # by their path in that folder
    problems: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, path: str, texts: Mapping[str, str]) -> "Setup":
        """Return the set-up of the `.vale.ini` at `path`, without its packages."""
        others = [each for each in texts if each == path or not is_ini(each)]
        own = {each: texts[each] for each in sorted(setup_files(others, texts.__getitem__))}
        setup = cls(path, own[path].strip(UNREADABLE), join(posixpath.dirname(path), ".vale-styles"), {})
        for each in [each for each, text in own.items() if text == UNREADABLE]:
            setup.problems.append(f"{each} was not read: it is too large, not text, or an outside link.")
            del own[each]
        folder = styles_folder(path, setup.ini)
        if folder is not None and leaves_the_top(folder):
            setup.problems.append(f"StylesPath in {path} is outside the project, so it was not read.")
        elif folder is not None:
            setup.folder = folder
            own.pop(path)
            setup.files = {posixpath.relpath(f"/{each}", f"/{folder}"): text for each, text in own.items()}
        return setup

    @classmethod
    def of_packages(cls, packages: Sequence[Package]) -> "Setup":
        """Return the set-up for documents with no `.vale.ini`.

        A package that chooses styles is followed. The other packages' styles are on wherever it turns any on.
        """
        chosen = {
            package.name: [entry.section for entry in entries_of(package.ini) if entry.key == "BasedOnStyles"]
            for package in packages
        }
        styles = ", ".join(style for each in packages if not chosen[each.name] for style in each.styles)
        sections = dict.fromkeys(section for each in chosen.values() for section in each) or [_DOCUMENTS]
        ini = f"Packages = {', '.join(chosen)}\n[formats]\nmdx = md\n"
        ini += "".join(f"[{section}]\nBasedOnStyles = {styles}\n" for section in sections if styles)
        return cls(".vale.ini", ini, ".vale-styles", {})

    def add_packages(self, uploaded: Iterable[Package], fetch: Callable[[str], Package]) -> None:
        """Add the packages that are named and missing. The project's own files win, then uploaded ones."""
        known = {package.name: package for package in uploaded}
        waiting = listed(entries_of(self.ini), "Packages")
        for number, entry in enumerate(waiting):
            name = name_of(entry)
            if number == MOST_PACKAGES:
                self.problems.append(f"Only the first {MOST_PACKAGES} packages were read.")
                break
            if name not in known and (self._has(name) or any(name in each.styles for each in known.values())):
                continue
            try:
                package = known.get(name) or fetch(entry)
            except RulesError as error:
                self.problems.append(f"The package {name} is missing. {error.message}")
                continue
            self.files = {**package.files, **self.files}
            if package.ini:
                self.files[f"{PACKAGE_SETTINGS}/{number}-{package.name}.ini"] = package.ini
                waiting += [
                    each for each in listed(entries_of(package.ini), "Packages") if each not in waiting
                ]
        for package in known.values():  # `BasedOnStyles` may name a style that `Packages` does not
            self.files = {**package.files, **self.files}

    @cached_property
    def vocabulary(self) -> tuple[str, ...]:
        """The accepted words, which Galley's own rules accept too."""
        inis = [self.ini, *(text for path, text in self.files.items() if is_settings(path))]
        names = listed((entry for ini in inis for entry in entries_of(ini)), "Vocab")
        texts = (self.files.get(f"config/vocabularies/{name}/accept.txt", "") for name in names)
        return tuple(word for text in texts for line in lines_of(text) for word in spellings(line))

    def _has(self, name: str) -> bool:
        return any(path.startswith(f"{name}/") or path.endswith(f"-{name}.ini") for path in self.files)
