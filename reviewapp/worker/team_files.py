"""The Vale set-ups and dictionaries that a revision is checked with."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from django.conf import settings
from django.core.cache import cache

from reviewapp.engine.calls import in_job
from reviewapp.errors import Refusal
from reviewapp.http.vale_packages import download
from reviewapp.models import BaseFile, Revision, RevisionFile, StoredFile
from reviewapp.models.git import LinkTree
from rules.checks.config import Config
from rules.checks.team_files import is_dictionary, team_files
from rules.checks.vale import packages
from rules.checks.vale.alerts import is_on
from rules.checks.vale.ini import ini_above
from rules.checks.vale.packages import Package
from rules.checks.vale.setup import UNREADABLE, Setup
from rules.errors import RulesError

PACKAGE_SECONDS = 24 * 3600
FAILURE_SECONDS = 30  # so that a revision's other jobs do not wait for the same failure


class TeamFiles:
    """A revision's own files come first, then those of its repository or else the published ones."""

    def __init__(self, revision: Revision, files: Sequence[RevisionFile], bases: Sequence[BaseFile]) -> None:
        self._review, self._files, self._bases = revision.review, files, bases
        self._setups: dict[str | None, Setup | None] = {}

    @property
    def dictionaries(self) -> dict[str, str]:
        return {path: text for path, text in self.texts.items() if is_dictionary(path) and text != UNREADABLE}

    def is_word_list(self, file: StoredFile) -> bool:
        """Return whether a file that is named like a document is one of Vale's lists."""
        return file.path.endswith(".txt") and file.path in self.texts

    def with_vocabulary(self, config: Config, path: str, job: str) -> Config:
        """Add the words that a document's Vale set-up accepts, for the jobs that read a vocabulary."""
        setup = self.vale_setup(path) if job in ("spelling", "grammar", "style") and is_on(config) else None
        return replace(config, vocabulary=(*config.vocabulary, *setup.vocabulary)) if setup else config

    def vale_setup(self, path: str) -> Setup | None:
        """Return the set-up that covers a document, if any does."""
        if (ini := ini_above(path, self.texts)) not in self._setups:
            uploaded = self._uploaded
            setup = Setup.of(ini, self.texts) if ini else Setup.of_packages(uploaded) if uploaded else None
            if setup:
                setup.add_packages(uploaded, _fetched)
            self._setups[ini] = setup
        return self._setups[ini]

    @cached_property
    def texts(self) -> dict[str, str]:
        linked = (
            LinkTree.objects.filter(link__review=self._review).values_list("site_files", flat=True).first()
        )
        replaced = {file.path for file in self._bases}
        others = self._review.project.published.exclude(path__in=replaced) if linked is None else ()
        stored: dict[str, StoredFile] = {file.path: file for file in (*others, *self._files)}
        known = {path: text for path, text in (linked or {}).items() if path not in replaced}

        def read(path: str) -> str:
            return stored[path].text if path in stored else str(known[path])

        return {path: read(path) for path in sorted(team_files({*known, *stored}, read))}

    @cached_property
    def _uploaded(self) -> list[Package]:
        return [row.package for row in self._review.project.vale_packages.all()]


def _fetched(entry: str) -> Package:
    advice = "An owner can upload it on the project’s Checks page."
    if not packages.is_fetched(entry):
        raise RulesError("bad_package", advice)
    key = f"vale-package:{hashlib.sha256(entry.encode()).hexdigest()}"
    known: Package | str | None = cache.get(key)
    if known is None:
        try:
            known = in_job(packages.unpack, entry, download(entry, settings.LIMITS))
        except (Refusal, RulesError) as error:
            known = error.message
        cache.set(key, known, FAILURE_SECONDS if isinstance(known, str) else PACKAGE_SECONDS)
    if isinstance(known, str):
        raise RulesError("bad_package", f"{known} {advice}")
    return known
