"""Having the kernel keep a program from the network and from other files. Only Linux has Landlock."""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import landlockpy
from landlockpy import AccessFS, Ruleset, Scope

T = TypeVar("T")

# Programs and their libraries. The folders above these may hold secrets, as `~/.local/share` does.
_OF_A_PREFIX = ("bin", "lib", "lib64", "libexec", "share/rubygems", "pyvenv.cfg")
_OF_THE_SYSTEM = (
    *("/usr/share", "/usr/local/bundle", "/var/lib/gems", "/nix/store", "/gnu/store", "/home/linuxbrew"),
    *("/etc/ld.so.cache", "/etc/ssl/openssl.cnf", "/dev/urandom"),
)


def is_available() -> bool:
    with suppress(landlockpy.LandlockError):  # an older container engine forbids the call
        return landlockpy.supported()
    return False


def confined_to(folder: Path, programs: Iterable[str], start: Callable[[], T]) -> T:
    """Call `start`. It and its processes may use `folder`, and read `programs` with their libraries.

    Landlock binds a thread for good, so the call gets one of its own.
    """

    def restricted() -> T:
        with Ruleset(scoped=Scope.ABSTRACT_UNIX_SOCKET | Scope.SIGNAL) as rules:
            for path in filter(Path.exists, set(_needed_by(programs))):
                listing = AccessFS.READ_DIR if path.is_dir() else AccessFS.NONE
                rules.allow_path(path, AccessFS.READ_FILE | AccessFS.EXECUTE | listing)
            rules.allow_path("/dev/null", AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
            rules.allow_path(folder, rules.handled_fs & ~AccessFS.EXECUTE)
            rules.restrict()
        return start()

    if not is_available():
        return start()
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(restricted).result()


def _needed_by(programs: Iterable[str]) -> Iterator[Path]:
    files = [each for program in programs for each in (Path(program), Path(program).resolve())]
    prefixes = [*map(Path, ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix))]
    prefixes += [file.parent.parent for file in files]
    yield from (*files, *map(Path, _OF_THE_SYSTEM))
    yield from (prefix / name for prefix in prefixes for name in _OF_A_PREFIX)
    yield from (folder for file in files for folder in file.parents if folder.name == "node_modules")
