"""Reads what a review's documents need from their repository: settings, includes and other pages."""

import contextlib
import hashlib
import posixpath
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any

import msgspec
from django.conf import settings

from reviewapp.engine import operations, sandbox
from reviewapp.engine.calls import TimeLimit
from reviewapp.git.repository import Entry, Repository
from reviewapp.lib.file_types import image_type
from reviewapp.models.git import Link, LinkTree
from reviewapp.queries.sites import summary_of
from rules.errors import RulesError
from rules.formats import VERSION
from rules.sites.data import LARGEST
from rules.sites.detection import Sites, find_sites, is_site_file_name, site_files_of
from rules.sites.paths import stem_of
from rules.sites.summary import Summary
from rules.sites.tree import Tree
from rules.text import decode

MOST_PAGES = 3000
MOST_SITE_FILES = 200
BATCH = 20


class SitePages:
    """One commit's sites and the summaries of its pages. What is not summarised in time goes unchecked."""

    def __init__(self, repository: Repository, link: Link, entries: Mapping[str, Entry]) -> None:
        self._repository, self._link, self._entries = repository, link, entries
        self._texts: dict[str, str | None] = {}
        self.stored: dict[str, dict[str, Any]] = {}  # each summary as JSON, with what it was made from
        self._summaries: dict[str, Summary] = {}
        self._fetch(sorted(filter(is_site_file_name, entries), key=len)[:MOST_SITE_FILES], LARGEST * 2)
        self.sites = Sites(find_sites(entries, self._text), link.project.config.chosen_flavours)
        self.tree = Tree(frozenset(entries), self._summaries, True, sites=self.sites)
        self._time_limit = TimeLimit.for_rendering()

    def site_files(self, pages: Iterable[str]) -> dict[str, str]:
        """Return the text of the settings by which some pages are read."""
        wanted = site_files_of(self._entries, self._text, pages)
        return {path: self._texts[path] or "" for path in sorted(wanted)}

    def shown_in(self, pages: Collection[str]) -> list[str]:
        """Return the files that some pages include, however deep, and the images that their site serves."""
        found: dict[str, None] = {}
        waiting = list(pages)
        while waiting:
            self.summarise(waiting)
            reached = [path for page in waiting if page in self._summaries for path in self._shown(page)]
            waiting = [path for path in dict.fromkeys(reached) if path not in found and path not in pages]
            found |= dict.fromkeys(waiting)
        return list(found)

    def summarise_related(self, own: Collection[str], documents: Iterable[str]) -> None:
        """Summarise the pages that `own` link to or may be linked from, and the rest of their sites."""
        sites = {self.sites.site_of(path) for path in own}
        links = ((page, *link) for page in own for link in self._summaries.get(page, Summary()).links)
        linked = {found.path for link in links if (found := self.tree.follow(*link))}
        others = sorted(
            documents, key=lambda path: (path not in linked, self.sites.site_of(path) not in sites)
        )
        self._fetch(others := others[:MOST_PAGES], settings.LIMITS.max_document_bytes)
        names = {name.lower() for path in own for name in _names_in_links(path)}

        def is_related(path: str) -> bool:
            text = (self._texts[path] or "").lower()
            return path in linked or any(name in text for name in names)

        self.summarise([*filter(is_related, others)])
        self.summarise(
            [path for path in others if (site := self.sites.site_of(path)).generator and site in sites]
        )

    def summarise(self, paths: Iterable[str]) -> None:
        readings = {path: self.sites.reading(path) for path in paths if path not in self.stored}
        keys = {
            path: hashlib.sha256(msgspec.json.encode([self._entries[path].id, VERSION, reading])).hexdigest()[
                :16
            ]
            for path, reading in readings.items()
            if reading.syntax and path in self._entries
        }
        for path, key in keys.items():
            if self._earlier.get(path, {}).get("key") == key:
                self._keep(path, self._earlier[path])
        self._fetch(
            new := [path for path in keys if path not in self.stored], settings.LIMITS.max_document_bytes
        )
        for at in range(0, len(new), BATCH):
            batch = [
                (path, text, readings[path]) for path in new[at : at + BATCH] if (text := self._texts[path])
            ]
            with contextlib.suppress(sandbox.TimedOut):
                run = self._time_limit.run
                made = run(operations.summaries, batch, settings.LIMITS.max_nesting) if self._has_time else {}
                for path, summary in made.items():
                    self._keep(path, {**summary, "key": keys[path]})

    @property
    def _has_time(self) -> bool:
        return self._time_limit.seconds_left > 0

    @cached_property
    def _earlier(self) -> dict[str, dict[str, Any]]:
        """The summaries of the project's last sync with this remote, most of which still hold."""
        trees = LinkTree.objects.filter(link__project=self._link.project, link__remote=self._link.remote)
        return trees.order_by("-link__synced_at").values_list("pages", flat=True).first() or {}

    def _shown(self, page: str) -> list[str]:
        summary = self._summaries[page]
        included = [self.tree.included(page, include) for include in summary.includes]
        linked = (self.tree.follow(page, kind, target) for kind, target in summary.links if kind != "url")
        images = [found for found in linked if found and image_type(found.path)]
        return [found.path for found in (*included, *images) if found and found.exists]

    def _keep(self, path: str, stored: dict[str, Any]) -> None:
        self.stored[path], self._summaries[path] = stored, summary_of(stored)

    def _text(self, path: str) -> str | None:
        if path in self._entries:
            self._fetch([path], LARGEST * 2)
        return self._texts.get(path)

    def _fetch(self, paths: Iterable[str], largest: int) -> None:
        if missing := [path for path in paths if path not in self._texts]:
            self._texts |= dict.fromkeys(missing)
            for path, data in self._repository.files(self._entries, missing, largest).items():
                with contextlib.suppress(RulesError):
                    self._texts[path] = decode(data).text


def _names_in_links(path: str) -> list[str]:
    folder, name = posixpath.split(stem_of(path))
    return (
        [name, posixpath.basename(folder) or name]
        if name.strip("_").lower() in ("index", "readme")
        else [name]
    )
