"""Diffs of a file between two versions, on the rendered page or in the source."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar, cast

from django.core.cache import caches

from reviewapp.engine import operations
from reviewapp.engine.calls import in_request
from reviewapp.engine.renderings import key_of, rendering_of, source_of
from reviewapp.errors import Conflict
from reviewapp.models import Actor, Review, StoredFile
from reviewapp.queries.files import BASE, FileChange, ReviewFile, config_with
from rules.checks.finding import Finding
from rules.diff import PageDiff, SourceDiff, line_counts, source_diff

T = TypeVar("T")


def default_start(review: Review, end: int, actor: Actor | None, *, has_base: bool) -> int:
    """Return the revision to compare with: the actor's last reviewed one, else the base, else the last."""
    submissions = review.submissions.filter(author=actor, revision__number__lt=end).order_by("-id")
    last = submissions.values_list("revision__number", flat=True).first() if actor else None
    return last or (BASE if has_base else end - 1)


def page_diff_of(change: FileChange) -> PageDiff:
    def make() -> PageDiff:
        return in_request(operations.page_diff, _side(change.old), _side(change.new))

    diff = _remembered("page", change, make)
    return replace(diff, notes=change.notes + diff.notes)


def source_diff_of(change: FileChange, context: int = 3) -> SourceDiff:
    def make() -> SourceDiff:
        return in_request(source_diff, *_texts(change), context=context)

    diff = _remembered(f"source{context}", change, make)
    return replace(diff, notes=change.notes + diff.notes)


def counts_of(change: FileChange) -> tuple[int, int]:
    if change.old and change.new and change.old.blob_id == change.new.blob_id:
        return 0, 0
    return _remembered("counts", change, lambda: in_request(line_counts, *_texts(change)), cache="cards")


def _texts(change: FileChange) -> tuple[str, str]:
    return change.old.text if change.old else "", change.new.text if change.new else ""


def _side(file: StoredFile | None) -> tuple[bytes, str] | None:
    if file is None or not file.syntax:
        return None
    rendering = rendering_of(file)
    if rendering.error:
        raise Conflict("not_rendered", f"{file.path} cannot be shown as a page. {rendering.error}")
    return bytes(rendering.packed), rendering.html


def _remembered(what: str, change: FileChange, make: Callable[[], T], cache: str = "diffs") -> T:
    key = ":".join([what, *(key_of(file) if file else "" for file in (change.old, change.new))])
    if (found := caches[cache].get(key)) is None:  # `get_or_set` would unpickle what it has just stored
        caches[cache].set(key, found := make())
    return cast(T, found)


def preview_of(review: Review, file: ReviewFile, text: str) -> tuple[str, list[Finding]]:
    """Return the HTML and the findings that a document would have with `text` in it."""
    config = config_with(review.project.config, list(review.head.files.all()))
    return in_request(operations.preview, source_of(file, text), config)
