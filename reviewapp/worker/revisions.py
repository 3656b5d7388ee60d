"""Prepares a new revision: renders and indexes it, counts its changed lines, and carries its threads."""

import contextlib
import threading
from functools import partial

from django.conf import settings

from reviewapp.actions.checks import queue_runs
from reviewapp.actions.events import touch
from reviewapp.actions.guards import locked
from reviewapp.actions.placements import carry_in_job, place_threads
from reviewapp.engine import operations, sandbox
from reviewapp.engine.calls import TimeLimit, sandboxes
from reviewapp.engine.renderings import rendering_of
from reviewapp.models import CheckRun, Revision, RevisionFile
from reviewapp.models.search import SearchEntry
from reviewapp.search.index import index
from reviewapp.search.tokenize import words_in, words_shown
from rules.checks.config import Config
from rules.diff import line_counts


def warm_up() -> None:
    """Have sandboxes forked from one that has checked a sample, so that no upload waits for dictionaries."""
    text = (settings.PACKAGE_DIR / "new_review" / "sample.md").read_text("utf-8")
    source = operations.Source(text, "a.md", "github", settings.LIMITS.max_nesting)
    sandboxes.template = sandbox.Template(partial(operations.preview, source, Config()))
    threading.Thread(target=sandboxes.template.start, name="warm-up", daemon=True).start()


def prepare(revision: Revision) -> None:
    review = revision.review
    files = list(revision.files.all())
    words = words_in(" ".join(file.path for file in files))
    for file in files:
        if file.syntax and not (rendering := rendering_of(file, on_worker=True)).error:
            words |= TimeLimit.for_rendering().run(words_shown, bytes(rendering.packed))
    bases = {file.document_id: file for file in revision.bases.all()}
    for file in files:
        base = bases.get(file.document_id)
        with contextlib.suppress(sandbox.TimedOut):
            file.added, file.removed = TimeLimit.for_rendering().run(
                line_counts, base.text if base else "", file.text
            )
    with locked(review):
        RevisionFile.objects.bulk_update(files, ["added", "removed"], batch_size=100)
        if review.newest_id == revision.pk:
            index(review, SearchEntry.Part.DOCUMENTS, words)
        queue_runs(revision.check_runs.filter(state=CheckRun.State.QUEUED))
        touch(review)


def carry(revision: Revision) -> None:
    """Place the threads. After a time-out they stay pending, since that must not pass for "lost"."""
    if place_threads(revision, carry_in_job):
        with locked(revision.review):
            touch(revision.review)
