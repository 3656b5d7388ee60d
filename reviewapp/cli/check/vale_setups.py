"""Vale set-ups on disk, for `galley check`."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from reviewapp.cli.files import cause_of, read_bytes, write_atomically
from reviewapp.errors import Refusal
from reviewapp.lib.file_types import SKIPPED_FOLDERS
from rules.checks.team_files import decode_team_file
from rules.checks.vale import packages
from rules.checks.vale.ini import INI_NAMES, STYLE_SUFFIXES, named_word_lists, style_files, styles_folder
from rules.checks.vale.packages import Package
from rules.checks.vale.setup import UNREADABLE, Setup
from rules.errors import RulesError
from rules.sites.paths import leaves_the_top


def nearest_ini(folders: Iterable[Path]) -> Path | None:
    return next(filter(os.path.isfile, (folder / name for folder in folders for name in INI_NAMES)), None)


def read_setup(ini: Path, root: Path, online: bool) -> Setup:
    """Read a `.vale.ini` with its styles and packages, named from `root`."""
    setup = Setup.of(ini.relative_to(root).as_posix(), setup_texts(ini, root))
    setup.add_packages((), lambda entry: _package(entry, ini.parent, root, online))
    return setup


def setup_texts(ini: Path, root: Path) -> dict[str, str]:
    """Return the texts of a `.vale.ini`, its styles and their word lists, by their paths from `root`."""
    path, text = ini.relative_to(root).as_posix(), _text(ini, root)
    if (folder := styles_folder(path, text)) is None or leaves_the_top(folder):
        return {path: text}
    below = (file.relative_to(root).as_posix() for file in _files_under(root / folder, root))
    texts = {each: _text(root / each, root) for each in style_files(path, text, below)}
    named = filter(os.path.isfile, map(root.joinpath, named_word_lists(path, text, texts.values())))
    return texts | {file.relative_to(root).as_posix(): _text(file, root) for file in named} | {path: text}


def read_team_file(file: Path) -> str:
    with file.open("rb") as stream:
        return decode_team_file(file.name, read_bytes(stream, packages.MOST_BYTES)).text


def _text(file: Path, root: Path) -> str:
    with suppress(OSError, RulesError):
        if _is_inside(file, root) and file.is_file():
            return read_team_file(file)
    return UNREADABLE


def _is_inside(path: Path, root: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root))


def _files_under(folder: Path, root: Path) -> list[Path]:
    """Return the style files in a folder. Links are followed, but not out of `root` or in a circle."""
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        above = map(os.path.realpath, Path(parent).parents)
        if not _is_inside(Path(parent), root) or os.path.realpath(parent) in above:
            folders[:] = names[:] = []
        folders[:] = set(folders) - SKIPPED_FOLDERS
        found += [Path(parent, name) for name in names if name.endswith(STYLE_SUFFIXES)]
    return sorted(found)


def _package(entry: str, folder: Path, root: Path, online: bool) -> Package:
    """Return a package from its path, or its address. A download is kept, for runs without a network."""
    try:
        if (local := folder / entry).is_dir() or not packages.is_fetched(entry):
            if not _is_inside(local, root):
                raise RulesError("bad_package", "Its path is outside the project, so it was not read.")
            if local.is_dir():
                texts = {f.relative_to(local).as_posix(): _text(f, root) for f in _files_under(local, root)}
                return packages.from_files(local.name, texts)
            with local.open("rb") as stream:
                return packages.unpack(entry, read_bytes(stream, packages.MOST_BYTES))
        kept = user_cache_path("galley") / f"vale-{hashlib.sha256(entry.encode()).hexdigest()[:32]}.zip"
        if online:
            from reviewapp.http.vale_packages import download

            packages.unpack(entry, data := download(entry))
            kept.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(kept, data)
        if not kept.exists():
            raise RulesError("offline", "Run `galley check --online` once to fetch it, or `vale sync`.")
        return packages.unpack(entry, kept.read_bytes())
    except OSError as error:
        raise RulesError("bad_package", f"{entry}: {cause_of(error)}") from None
    except Refusal as refusal:
        raise RulesError("bad_package", refusal.message) from None
