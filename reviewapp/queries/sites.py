"""The sites among a review's files, how each file is read, and the tree of files that its links lead into."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import msgspec
from django.db.models import QuerySet

from reviewapp.engine.renderings import key_of
from reviewapp.lib.prepared_queries import prepared
from reviewapp.models import BaseFile, Project, PublishedFile, Rendering, Review, RevisionFile, StoredFile
from reviewapp.models.git import Link, LinkTree, RemoteFile
from reviewapp.queries.files import config_with
from rules.checks.config import Config
from rules.sites.detection import Sites, find_sites
from rules.sites.summary import Summary
from rules.sites.tree import Tree


def sites_among(files: Iterable[StoredFile], config: Config | None = None) -> Sites:
    """Return the sites that the files hold. Of two with one path, the later counts."""
    by_path = {file.path: file for file in files}
    found = find_sites(by_path, lambda path: by_path[path].text if path in by_path else None)
    return Sites(found, config.chosen_flavours if config else None)


def set_readings(files: Iterable[StoredFile], sites: Sites) -> None:
    """Set each file's syntax and settings, without saving it."""
    for file in files:
        file.syntax, file.settings = sites.reading(file.path) if file.encoding else ("", {})


def choose_readings(review: Review, files: Sequence[RevisionFile], bases: Sequence[BaseFile]) -> None:
    """Set how a revision's files are read. Its bases are read alike, so that only their words differ."""
    sites = sites_among([*published_beside(review, bases), *files], config_with(review.project.config, files))
    set_readings([*files, *bases], sites)


def published_beside(review: Review, bases: Iterable[StoredFile]) -> list[StoredFile]:
    """Return the published files that a revision leaves alone. A review from Git has none."""
    replaced = {file.path for file in bases}
    published = [file for file in _published(review.project) if file.path not in replaced]
    return [] if published and _from_git(review) else [*published]


@prepared
def _published(project: Project) -> QuerySet[PublishedFile]:
    return project.published.all()


@prepared
def _from_git(review: Review) -> QuerySet[RemoteFile, int]:
    files = RemoteFile.objects.filter(document__review=review).exclude(link__kind=Link.Kind.FILE)
    return files.values_list("pk", flat=True)[:1]


def tree_of(files: Sequence[StoredFile]) -> Tree:
    """Return the tree of some stored files, which may be only part of a site."""
    return Tree(frozenset(file.path for file in files), _Summaries(files), sites=sites_among(files))


def repository_tree(known: LinkTree, paths: Iterable[str], files: Sequence[StoredFile]) -> Tree:
    """Return the tree of a linked repository that has `paths`, with `files` laid over it."""
    own = {file.path: file for file in files}
    whole = frozenset({*paths, *own})
    sites = find_sites(whole, lambda path: own[path].text if path in own else known.site_files.get(path))
    return Tree(whole, _Summaries(files, known, whole), True, known.manifests, Sites(sites))


def paths_after_push(known: LinkTree) -> set[str]:
    """Return the repository's paths, less those that the review replaces, renames or deletes."""
    replaced = RemoteFile.objects.filter(link=known.link_id, is_withdrawn=False)
    return set(known.paths) - set(replaced.values_list("path", flat=True))


def summary_of(stored: object) -> Summary:
    return msgspec.convert(stored, Summary)


class _Summaries(Mapping[str, Summary]):
    """Read from the database when the first is needed, since most pages are shown without any."""

    def __init__(
        self, files: Sequence[StoredFile], known: LinkTree | None = None, paths: frozenset[str] = frozenset()
    ) -> None:
        self._files, self._known, self._paths = files, known, paths

    @cached_property
    def _stored(self) -> dict[str, object]:
        keys = {file.path: key_of(file) for file in self._files if file.syntax}
        rows = dict(Rendering.objects.filter(key__in=keys.values(), error="").values_list("key", "summary"))
        others = self._known.pages if self._known else {}
        found = {path: page for path, page in others.items() if path in self._paths and path not in keys}
        return found | {path: rows[key] for path, key in keys.items() if key in rows}

    def __getitem__(self, path: str) -> Summary:
        if not isinstance(page := self._stored[path], Summary):
            page = self._stored[path] = summary_of(page)
        return page

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)
