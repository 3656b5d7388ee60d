"""Files on disk for `galley check`: the documents, their settings, and the repository around them."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

from reviewapp.cli.check.site_trees import MAX_FILES, Disk, files_under
from reviewapp.cli.check.vale_setups import nearest_ini, read_setup, read_team_file, setup_texts
from reviewapp.cli.files import read_settings, read_text
from reviewapp.lib.limits import Limits
from rules.checks.builtin.evidence.manifests import NAMES, is_manifest
from rules.checks.builtin.evidence.steps import is_about_the_repository
from rules.checks.config import FILE_NAME, Config
from rules.checks.context import Context, LinkStatus
from rules.checks.team_files import DICTIONARY_FOLDER, is_dictionary
from rules.checks.vale.alerts import is_on
from rules.checks.vale.setup import UNREADABLE
from rules.document import Document
from rules.errors import RulesError
from rules.formats.registry import syntax_of
from rules.sites.detection import Reading
from rules.sites.paths import join
from rules.sites.tree import Tree

# Other people's files, build output, and text files that are not prose.
DEFAULT_EXCLUDES = (
    *(".*", "node_modules/", "bower_components/", "vendor/", "vendored/", "_vendor/", "third_party/"),
    *("third-party/", "site-packages/", "venv/", "_build/", "_site/", "*.egg-info/", "*.dist-info/"),
    *("*requirements*.txt", "**/requirements/*.txt", "constraints*.txt", "CMakeLists.txt", "robots.txt"),
    *("accept.txt", "reject.txt"),
)

IgnoreMatcher = Callable[
    [Path, bool], bool | None
]  # of a path and whether it is a folder; None is no opinion


class Workspace:
    def __init__(self, limits: Limits, settings: Path | None, *, online: bool = False) -> None:
        self.limits = limits
        self.chosen_settings = settings and absolute(settings)
        self._settings = cache(read_settings)
        self.checked: Collection[Path] = ()  # the files whose own links are reported
        self._disk = cache(lambda root: Disk(root, limits.max_document_bytes, partial(self._chosen, root)))
        self.vale_setup = cache(lambda ini: read_setup(ini, self.vale_root(ini), online))
        self._setup_files = cache(lambda ini: setup_files_of(ini, self.vale_root(ini)))
        self._dictionaries = cache(dictionaries_in)
        self._above = cache(partial(_up_to_repository, or_all=True))
        self._ini_for = cache(lambda folder: nearest_ini(self._above(folder)))
        self._settings_for = cache(self._nearest_settings)
        self._matcher = cache(_ignore_matcher)
        self._repository_tree = cache(repository_tree)

    def config(self, file: Path) -> Config:
        """Return a file's settings, with the vocabulary of its Vale set-up."""
        config = self._own_config(file)
        if (ini := self.vale_ini(file)) and is_on(config):
            return replace(config, vocabulary=(*config.vocabulary, *self.vale_setup(ini).vocabulary))
        return config

    def vale_ini(self, file: Path) -> Path | None:
        return self._ini_for(file.parent)

    def vale_root(self, ini: Path) -> Path:
        return self._above(ini.parent)[-1]

    def is_excluded(self, path: Path, is_folder: bool = False) -> bool:
        if path.suffix == ".txt" and (ini := self.vale_ini(path)) and path in self._setup_files(ini):
            return True  # a word list
        settings, patterns = self._settings_file(path), self._own_config(path).exclude
        return bool(settings and patterns and self._matcher(settings.parent, patterns)(path, is_folder))

    def documents_in(self, folder: Path, is_wanted: Callable[[str], object] = syntax_of) -> Iterator[Path]:
        """Yield the documents under a folder, less ignored ones. Symbolic links are not followed."""
        top = absolute(folder)
        inherited = [_gitignore(parent) for parent in reversed(_up_to_repository(top)[1:])]
        stack = [(folder, [_ignore_matcher(top, DEFAULT_EXCLUDES), *inherited])]
        while stack:
            here, matchers = stack.pop()
            matchers = [*matchers, _gitignore(absolute(here))]
            below = []
            for path in sorted(here.iterdir()):
                is_folder = path.is_dir()
                wanted = is_folder or (is_wanted(path.name) and path.is_file())
                if not wanted or path.is_symlink() or self._skips(absolute(path), is_folder, matchers):
                    continue
                if not is_folder:
                    yield path
                elif not (path / "pyvenv.cfg").exists():
                    below.append((path, matchers))
            stack += reversed(below)

    def name_in_tree(self, file: Path) -> str:
        return file.relative_to(self._root(file)).as_posix()

    def reading(self, file: Path) -> Reading:
        name = self.name_in_tree(file)
        return self._disk(self._root(file)).sites_near(name).reading(name)

    def context(self, file: Path, document: Document, outside: Mapping[str, LinkStatus]) -> Context:
        config = self.config(file)
        tree = self._disk(self._root(file)).tree(self.name_in_tree(file), document, self.checked)
        if whole := self._repository(file):
            tree = replace(tree, paths=tree.paths | whole.paths, manifests=whole.manifests)
        else:
            config = config.merged(Config(rules={"evidence": "off"}))
        if dictionaries := self._dictionaries_for(file):
            tree = replace(tree, dictionaries=dictionaries)
        return Context(document, self.name_in_tree(file), config, tree, outside)

    def team_files(self, folder: Path) -> list[Path]:
        """Return the Vale set-up and the dictionaries that a folder's documents are checked with."""
        above = self._above(folder)
        found = [Path(path) for each in above for path in self._dictionaries(each / DICTIONARY_FOLDER)]
        return [*found, *self._setup_files(ini)] if (ini := nearest_ini(above)) else found

    def _own_config(self, file: Path) -> Config:
        settings = self._settings_file(file)
        return self._settings(settings) if settings else Config()

    def _dictionaries_for(self, file: Path) -> dict[str, str]:
        folders = [folder / DICTIONARY_FOLDER for folder in self._above(file.parent)]
        found = {path: text for folder in folders for path, text in self._dictionaries(folder).items()}
        styles = self.vale_setup(ini).files if (ini := self.vale_ini(file)) else {}
        return found | {path: text for path, text in styles.items() if is_dictionary(path)}

    def _repository(self, file: Path) -> Tree | None:
        """Return the repository that a README describes, or None if it is in none."""
        top = _up_to_repository(file.parent)[-1]
        if is_about_the_repository(file.name) and any(
            os.path.lexists(top / name) for name in (".git", *NAMES)
        ):
            return self._repository_tree(top, self._root(file), self.limits.max_document_bytes)
        return None

    def _chosen(self, root: Path, file: Path) -> Mapping[str, str]:
        """Return the flavours that a file's settings choose, by paths from `root`."""
        settings = self._settings_file(file)
        folder = (
            settings.parent.relative_to(root).as_posix() if settings and settings.is_relative_to(root) else ""
        )
        return {
            path and join(folder, path): name for path, name in self._own_config(file).chosen_flavours.items()
        }

    def _skips(self, path: Path, is_folder: bool, matchers: list[IgnoreMatcher]) -> bool:
        opinions = (matcher(path, is_folder) for matcher in reversed(matchers))
        ignored = next((opinion for opinion in opinions if opinion is not None), False)
        return ignored or self.is_excluded(path, is_folder)

    def _settings_file(self, file: Path) -> Path | None:
        return self.chosen_settings or self._settings_for(file.parent)

    def _nearest_settings(self, folder: Path) -> Path | None:
        return next(filter(os.path.isfile, (each / FILE_NAME for each in self._above(folder))), None)

    def _root(self, file: Path) -> Path:
        """Return the repository, else the settings' folder, else `/`, so that `../a.md` is in reach."""
        top, settings = self._above(file.parent)[-1], self._settings_file(file)
        if settings and top == top.parent and file.is_relative_to(settings.parent):
            return settings.parent
        return top


def absolute(path: Path) -> Path:
    """Make a path absolute without resolving symbolic links, as relative links start where it is listed."""
    return Path(os.path.normpath(path.absolute()))


def _up_to_repository(folder: Path, or_all: bool = False) -> list[Path]:
    """Return `folder` and its parents, as far as the one that holds `.git`."""
    folders = [folder, *folder.parents]
    for count, candidate in enumerate(folders, 1):
        if os.path.lexists(candidate / ".git"):
            return folders[:count]
    return folders if or_all else [folder]


def setup_files_of(ini: Path, root: Path) -> set[Path]:
    """Return the files of a Vale set-up, but none that a link leads out of the repository to."""
    return {root / path for path, text in setup_texts(ini, root).items() if text != UNREADABLE}


def dictionaries_in(folder: Path) -> dict[str, str]:
    files = sorted(file for file in folder.glob("*") if is_dictionary(file.as_posix()))
    return {file.as_posix(): read_team_file(file) for file in files if file.is_file()}


def _gitignore(folder: Path) -> IgnoreMatcher:
    try:
        lines = (folder / ".gitignore").read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError:
        return lambda path, is_folder: None
    return _ignore_matcher(folder, tuple(lines))


def _ignore_matcher(folder: Path, patterns: tuple[str, ...]) -> IgnoreMatcher:
    from pathspec import GitIgnoreSpec

    def is_valid(pattern: str) -> bool:  # Git passes over a pattern that it cannot read
        with suppress(ValueError):
            return len(GitIgnoreSpec.from_lines([pattern], backend="simple")) > 0
        return False

    spec = GitIgnoreSpec.from_lines(filter(is_valid, patterns), backend="simple")

    def matcher(path: Path, is_folder: bool) -> bool | None:
        if not path.is_relative_to(folder):
            return None
        return spec.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include

    return matcher


def repository_tree(top: Path, root: Path, largest: int) -> Tree | None:
    """Return the files under `top`, named from `root`, or None if there are too many."""
    files = list(islice(files_under(top), MAX_FILES + 1))
    if len(files) > MAX_FILES:
        return None
    paths = {file.relative_to(root).as_posix(): file for file in files}
    manifests = {}
    for path in filter(is_manifest, paths):
        with suppress(OSError, RulesError):
            if paths[path].is_file():
                manifests[path] = read_text(paths[path], largest).text
    return Tree(frozenset(paths), complete=True, manifests=manifests)
