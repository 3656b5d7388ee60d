"""Reads a commit's Vale set-ups and dictionaries."""

import contextlib
from collections.abc import Collection, Iterable, Mapping

from reviewapp.git.repository import Entry, Repository
from rules.checks.team_files import decode_team_file, team_files
from rules.checks.vale.ini import ini_above, is_ini, style_files
from rules.checks.vale.packages import MOST_BYTES, MOST_FILES
from rules.checks.vale.setup import UNREADABLE
from rules.errors import RulesError
from rules.sites.paths import below, beside, is_under

MOST_LINKS = 200
LONGEST_TARGET = 4096


def read_team_files(
    repository: Repository, tree: Mapping[str, Entry], pages: Collection[str]
) -> dict[str, str]:
    """Return the texts of the Vale set-ups that cover some pages, and of the dictionaries, by path."""
    inis = {ini for page in pages if (ini := ini_above(page, tree))}
    entries = {**tree, **_behind_links(repository, tree)} if inis else tree
    texts: dict[str, str] = {}

    def read(paths: Iterable[str]) -> dict[str, str]:
        wanted = sorted(paths)[:MOST_FILES]
        if missing := [path for path in wanted if path not in texts]:  # in one request
            texts.update(dict.fromkeys(missing, UNREADABLE))
            for path, data in repository.files(entries, missing, MOST_BYTES).items():
                with contextlib.suppress(RulesError):
                    texts[path] = decode_team_file(path, data).text
        return {path: texts[path] for path in wanted}

    paths = [path for path in entries if path in inis or not is_ini(path)]
    read({path for ini, text in read(inis).items() for path in style_files(ini, text, paths)})
    return read(team_files(paths, lambda path: texts.get(path, "")))


def _behind_links(repository: Repository, tree: Mapping[str, Entry]) -> dict[str, Entry]:
    """Return the files that symbolic links lead to within the commit, by their paths through the link."""
    links = sorted((path for path, entry in tree.items() if entry.is_link), key=len)[:MOST_LINKS]
    sizes = repository.sizes(tree[link].id for link in links)
    targets = repository.read(id for id, size in sizes.items() if size <= LONGEST_TARGET)
    found = {}
    for link in links:
        written = targets.get(tree[link].id, b"/").decode(errors="replace")
        if written.startswith("/") or is_under(link, target := beside(link, written)):
            continue
        if target in tree:
            found[link] = tree[target]
        else:
            found |= {f"{link}/{below(path, target)}": tree[path] for path in tree if is_under(path, target)}
    return found
