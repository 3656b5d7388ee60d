"""The changed passages of every file, on one page.

The page comes with its first file, and fetches the others as they near the screen. Each file's offsets are
moved up by a multiple of `SHIFT`, as an included file's are, so that one map serves them all.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.http import HttpResponse

from reviewapp.models import RevisionFile
from reviewapp.queries.checks import shifted_underlines
from reviewapp.queries.files import BASE, FileChange
from reviewapp.queries.threads import filtered
from reviewapp.web.cards import render_cards
from reviewapp.web.changes import ChangesPage, diff_context, old_spans
from reviewapp.web.context import ReviewContext, get_view
from reviewapp.web.documents import browser_has
from reviewapp.web.includes import SHIFT
from reviewapp.web.reversing import review_url


class AllChangesPage(ChangesPage):
    is_all_changes = True

    @cached_property
    def shown(self) -> Sequence[FileChange]:
        return [change for change in self.changes if change.status != "unchanged"]

    @cached_property
    def change(self) -> FileChange:
        return (self.shown or self.changes)[0]

    def file_url(self, change: FileChange) -> str:
        return f"#file-{change.document_id}" if change.status != "unchanged" else super().file_url(change)

    def counts(self, change: FileChange) -> tuple[int | None, int | None]:
        """Return only the stored counts, since counting would read every file before the first is shown."""
        is_stored = self.since == BASE and isinstance(change.new, RevisionFile)
        return super().counts(change) if is_stored else (None, None)


@get_view
def all_changes(ctx: ReviewContext) -> HttpResponse:
    page = AllChangesPage(ctx)
    key = f"{page.since}:{page.revision.pk}:all"
    threads: dict[int | None, list[int]] = {change.document_id: [] for change in page.shown}
    here = [summary for summary in page.summaries if summary.document_id in threads]
    for summary in here:
        threads[summary.document_id].append(summary.id)
    shifts = {change.document_id: SHIFT * index for index, change in enumerate(page.shown)}
    files = [
        {
            "path": change.file.path,
            "oldPath": change.old and change.old.path,
            "shift": shifts[change.document_id],
            "threads": threads[change.document_id],
        }
        for change in page.shown
    ]
    findings = shifted_underlines(page.revision, shifts)
    summaries = filtered(here, page.thread_filter, ctx.actor)
    summaries.sort(key=lambda summary: (summary.path, summary.start or 0))
    context: dict[str, Any] = {
        "cards": render_cards(ctx, summaries).values(),
        "hidden_threads": len(here) - len(summaries),
        "is_carrying": any(summary.state == "pending" for summary in here),
        "marks": {"findings": findings, "included": files, "old": old_spans(page)},
    }
    if page.shown and not browser_has(page, key):
        context |= diff_context(page, always_folds=True)
        context["files"] = [(change, shifts[change.document_id]) for change in page.shown]
    query = {"threads": page.query["threads"], **page.comparison}
    urls = {
        "file_url": review_url("review_file_changes", page.review, **query),
        "page_url": review_url("review_changes", page.review, **query),
    }
    return page.render("review/all_changes.html", document_key=key, last_offset=SHIFT - 1, **urls, **context)


@get_view
def file_changes(ctx: ReviewContext) -> HttpResponse:
    page = ChangesPage(ctx)
    return page.render("review/parts/diff.html", change=page.change, **diff_context(page, always_folds=True))
