"""The Changes tab."""

import sys
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.http import HttpResponse
from django.template.loader import get_template

from reviewapp.errors import Conflict, Invalid
from reviewapp.models import Placement
from reviewapp.queries.changes import counts_of, default_start, page_diff_of, source_diff_of
from reviewapp.queries.files import BASE, FileChange, ReviewFile, changes_between, files_at
from reviewapp.queries.threads import filtered
from reviewapp.web.context import ReviewContext, get_view
from reviewapp.web.diff_rows import sections_of
from reviewapp.web.documents import browser_has, margin_context
from reviewapp.web.forms.reviews import ChangesTabForm, FoldForm
from reviewapp.web.reversing import review_url
from reviewapp.web.review_page import ReviewPage
from rules.diff.folding import Fold, folded
from rules.diff.page import LONG_PAGE

LAYOUTS = {"page": "Page", "unified": "Unified", "split": "Split"}


class ChangesPage(ReviewPage):
    """A review page whose files are compared with an earlier revision, or with the base."""

    def __init__(self, ctx: ReviewContext, form_class: type[ChangesTabForm] = ChangesTabForm) -> None:
        super().__init__(ctx, "changes", form_class)
        since = self.query["since"]
        if since is None:
            since = default_start(self.review, self.revision.number, ctx.actor, has_base=bool(self.bases))
        self.since = since

    @cached_property
    def old_files(self) -> Sequence[ReviewFile]:
        return self.bases if self.since == BASE else files_at(self.review, self.since)

    @cached_property
    def changes(self) -> list[FileChange]:
        return changes_between(self.old_files, self.files) or changes_between(self.bases, self.files)

    @property
    def layout(self) -> str:
        chosen = self.query["layout"]
        return chosen if chosen in ("unified", "split") else "page" if self.change.file.syntax else "unified"

    @property
    def layouts(self) -> list[tuple[str, str, str]]:
        return [(key, name, self.tab_url("changes", layout=key)) for key, name in LAYOUTS.items()]

    def tab_url(self, tab: str, **query: str | int | None) -> str:
        kept = {name: self.query[name] for name in ("since", "layout") if tab == "changes"}
        return super().tab_url(tab, **(kept | query))

    @property
    def comparison(self) -> dict[str, int]:
        """The query that names what is compared, so that later requests get parts of the same diff."""
        return {"since": self.since, "revision": self.revision.number}

    def counts(self, change: FileChange) -> tuple[int | None, int | None]:
        try:
            return counts_of(change)
        except Conflict:
            return None, None


@get_view
def changes(ctx: ReviewContext) -> HttpResponse:
    review_page = ChangesPage(ctx)
    change = review_page.change
    key = f"{review_page.since}:{review_page.revision.pk}:{change.document_id}:{review_page.layout}"
    context = margin_context(review_page)
    context["marks"]["old"] = old_spans(review_page)
    if not browser_has(review_page, key):
        context |= diff_context(review_page)
    return review_page.render("review/changes.html", document_key=key, **context)


@get_view
def fold(ctx: ReviewContext) -> HttpResponse:
    """Return the blocks that a fold stands for, with further folds if they are many."""
    review_page = ChangesPage(ctx, FoldForm)
    query, html = review_page.query, page_diff_of(review_page.change).html
    start, end = query["start"] or 0, query["end"] or len(html)
    # Only between tags: a cut within one could turn a writer's words into markup.
    if not (start <= end <= len(html) and all(_is_between_tags(html, at) for at in (start, end))):
        raise Invalid("bad_fold", "This part of the page has changed. Reload the page.")
    keep = [] if query["at"] is None else [query["at"]]
    parts = folded(
        html, start, end, keep=keep, is_whole=query["whole"], last_number=query["last_number"] or 0
    )
    return HttpResponse(_joined(review_page, parts))


def _is_between_tags(html: str, at: int) -> bool:
    return html.rfind("<", 0, at) <= html.rfind(">", 0, at)


def _joined(review_page: ChangesPage, parts: Sequence[str | Fold]) -> str:
    change, template = review_page.change, get_template("review/parts/fold.html")
    url = review_url("review_fold", review_page.review, document=change.document_id, **review_page.comparison)
    html = (part if isinstance(part, str) else template.render({"fold": part, "url": url}) for part in parts)
    return review_page.reachable.resolve_links("".join(html), change.file.path, is_saved=False)


def diff_context(review_page: ChangesPage, *, always_folds: bool = False) -> dict[str, Any]:
    """Return the variables of `review/parts/diff.html`, for the file in view."""
    change = review_page.change
    if not change.file.encoding:
        sides = ((review_page.since, change.old), (review_page.revision.number, change.new))
        return {"images": [file and review_page.raw_url_of(number, file.path) for number, file in sides]}
    try:
        return _text_context(review_page, always_folds)
    except Conflict as refusal:
        return {"refusal": refusal}


def _text_context(review_page: ChangesPage, always_folds: bool) -> dict[str, Any]:
    if review_page.layout == "page":
        diff, document = page_diff_of(review_page.change), review_page.change.document_id
        parts: Sequence[str | Fold] = [diff.html]
        if always_folds or len(diff.html) > LONG_PAGE:
            threads = filtered(review_page.summaries, review_page.thread_filter, review_page.ctx.actor)
            keep = [each.start for each in threads if each.document_id == document and each.start is not None]
            parts = folded(diff.html, keep=keep)
        return {"html": _joined(review_page, parts), "notes": diff.notes, "is_same": not diff.changes}
    lines = source_diff_of(review_page.change, context=sys.maxsize)  # all lines, since a thread may be on any
    is_split = review_page.layout == "split"
    return {
        "sections": sections_of(lines, is_split=is_split),
        "is_split": is_split,
        "notes": lines.notes,
        "is_same": not lines.hunks,
    }


def old_spans(review_page: ChangesPage) -> dict[int, tuple[int | None, int | None]]:
    """Return the lost threads' spans on the old side, so that each card can sit beside its deleted words."""
    threads = review_page.review.threads.filter(
        pk__in=[summary.id for summary in review_page.summaries if summary.state == "lost"]
    )
    if review_page.since == BASE:
        # The base may have moved on since a thread began, and a position is trusted only with its quote.
        text = review_page.change.old.text if review_page.change.old else ""
        on_base = threads.filter(on_base=True)
        return {
            each.pk: (each.start, each.end) for each in on_base if text[each.start : each.end] == each.quote
        }
    placements = Placement.objects.filter(thread__in=threads, revision__number=review_page.since)
    return {each.thread_id: (each.start, each.end) for each in placements.exclude(start=None)}
