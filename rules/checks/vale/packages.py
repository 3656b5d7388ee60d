"""Vale packages: a zip of one style, or of a `.vale.ini` with its styles."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass

from rules.checks.vale.ini import STYLE_SUFFIXES, is_ini, styles_folder
from rules.errors import RulesError
from rules.sites.paths import is_under, join, leaves_the_top
from rules.text import decode

MOST_FILES = 2000
MOST_BYTES = 16 * 1024 * 1024

_NAME = re.compile(r"\w[\w.-]{0,99}")


@dataclass(frozen=True)
class Package:
    name: str
    files: Mapping[str, str]  # by their path under `StylesPath`
    ini: str = ""

    @property
    def styles(self) -> list[str]:
        return sorted({path.split("/")[0] for path in self.files if is_rule(path)})


def is_rule(path: str) -> bool:
    """Return whether a path under `StylesPath` is a rule's."""
    return path.endswith(".yml") and "/" in path and not path.startswith(("config/", "../"))


def name_of(entry: str) -> str:
    """Return the name of a package, from its entry in `Packages` or its file's name."""
    name = posixpath.basename(entry.partition("?")[0].rstrip("/")).removesuffix(".zip")
    return re.sub(r" ?\(\d+\)$", "", name)  # as a browser names a second download


def is_fetched(entry: str) -> bool:
    """Return whether an entry of `Packages` is an address or a name in Vale's library, and not a path."""
    return "://" in entry or (bool(_NAME.fullmatch(entry)) and not entry.endswith(".zip"))


def unpack(entry: str, data: bytes) -> Package:
    name = name_of(entry)
    try:
        files = _read(data)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise RulesError("bad_package", f"{name} is not a zip that can be read: {error}.") from None
    return from_files(name, files)


def from_files(name: str, files: Mapping[str, str]) -> Package:
    ini = min(filter(is_ini, files), key=len, default="")
    if ini:
        top = styles_folder(ini, files[ini])
        top = join(posixpath.dirname(ini), "styles") if top is None else top
    elif rule := min((path for path in files if path.endswith(".yml")), key=len, default=""):
        if "/" not in rule:  # a style's files, without their folder
            files = {f"{name}/{path}": text for path, text in files.items()}
        top = posixpath.dirname(posixpath.dirname(rule))
    else:
        raise RulesError(
            "bad_package", f"{name} holds no .vale.ini and no rule, so it is not a Vale package."
        )
    styles = {
        posixpath.relpath(path, top or "."): text
        for path, text in files.items()
        if is_under(path, top) and path != ini
    }
    package = Package(name, styles, files.get(ini, ""))
    if not all(map(_NAME.fullmatch, (name, *package.styles))):
        message = f"Name “{name:.100}” and its styles with letters, digits, dots and hyphens only."
        raise RulesError("bad_package", message)
    return package


def zip_of(package: Package) -> bytes:
    """Return a zip that `unpack` and `vale sync` can read."""
    is_one_style = not package.ini and all(is_under(path, package.name) for path in package.files)
    files = dict(package.files)
    if not is_one_style:
        ini = re.sub(r"(?m)^\s*StylesPath\b.*\n?", "", package.ini)
        files = {f"{package.name}/styles/{path}": text for path, text in files.items()}
        files[f"{package.name}/.vale.ini"] = f"StylesPath = styles\n{ini}"
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return stream.getvalue()


def _read(data: bytes) -> dict[str, str]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {
            join(member.filename.replace("\\", "/")): member
            for member in archive.infolist()
            if member.filename.endswith(STYLE_SUFFIXES)
            and not re.search(r"(?:^|/)(?:__MACOSX|\.github)/(?!styles|vale)", member.filename)
        }
        if len(members) > MOST_FILES or sum(member.file_size for member in members.values()) > MOST_BYTES:
            raise ValueError(f"it holds over {MOST_FILES:,} files or {MOST_BYTES >> 20} MiB")
        files = {}
        for path, member in members.items():
            # Only these methods unpack step by step, so that a header that lies cannot fill the memory.
            if leaves_the_top(path) or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError(f"{member.filename} is outside it, or is not compressed with Deflate")
            with archive.open(member) as stream:
                content = stream.read(member.file_size)
            try:
                files[path] = decode(content).text if content else ""
            except RulesError as error:
                raise ValueError(f"{path}: {error.message.rstrip('.')}") from None
        return files
