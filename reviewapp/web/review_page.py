"""What all tabs of a review share: the header, the file tree, and the revision and file in view."""

import contextlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.middleware.csrf import get_token

from reviewapp.access import one
from reviewapp.actions.placements import place_threads
from reviewapp.errors import NotFound
from reviewapp.lib.file_types import is_prose
from reviewapp.lib.prepared_queries import prepared
from reviewapp.models import Actor, BaseFile, Review, Revision, RevisionFile
from reviewapp.queries.checks import Checks, checks_of
from reviewapp.queries.files import (
    BASE,
    FileChange,
    change_at,
    changes_between,
    revision_of,
    revisions_of,
    viewed_by,
)
from reviewapp.queries.inbox import turn_of
from reviewapp.queries.left_out import LeftOut, case_clashes, left_out_of
from reviewapp.queries.readiness import Readiness
from reviewapp.queries.threads import FILTERS, ThreadSummary, authors_of, summaries_at, unsent_count
from reviewapp.queries.unread import latest_by_others
from reviewapp.web.context import ReviewContext
from reviewapp.web.document_links import ReviewFiles
from reviewapp.web.forms.reviews import TabForm
from reviewapp.web.reversing import review_url
from rules.formats.registry import flavours, syntax_of

TAB_ROUTES = {"read": "review"} | {
    tab: f"review_{tab}" for tab in ("source", "changes", "conversation", "checks", "search")
}
ALWAYS_NEWEST = ("conversation", "feedback")  # the tabs that never show an older revision


@dataclass(frozen=True)
class TreeRow:
    """A file in the sidebar."""

    folder: str  # given on the first file of each folder
    name: str
    url: str
    change: FileChange
    counts: tuple[int | None, int | None]
    threads: int
    latest_comments: str  # "THREAD:COMMENT" for each open thread, from which the browser tells what is unread
    is_viewed: bool
    is_current: bool


@prepared
def _awaiting(actor: Actor, review: Review) -> QuerySet[Review, int]:
    return Review.objects.filter(turn_of(actor), pk=review.pk).order_by().values_list("pk", flat=True)


class ReviewPage:
    """One tab of a review. Its properties are lazy, so a tab runs only the queries that it needs."""

    since = BASE  # what the files are compared with
    is_all_changes = False

    def __init__(self, ctx: ReviewContext, tab: str, form_class: type[TabForm] = TabForm) -> None:
        self.ctx, self.review, self.tab = ctx, ctx.review, tab
        self.query = ctx.cleaned_data(form_class)
        self.revision = revision_of(ctx.review, None if tab in ALWAYS_NEWEST else self.query["revision"])
        self.is_newest = self.revision == ctx.review.head
        self.reachable = ReviewFiles(ctx, self.revision)
        self.readiness = Readiness(ctx.review)
        self.thread_filter = self.query["threads"] or "open"

    def render(self, template: str, **context: Any) -> HttpResponse:
        get_token(self.ctx.request)  # scripts send the cookie's token, and a guest has no form that sets it
        return self.ctx.render(template, review_page=self, review=self.review, **context)

    def tab_url(self, tab: str, **query: str | int | None) -> str:
        """Return a tab's address, keeping the file, the revision and the thread filter in view."""
        kept = {"file": self.requested_path, "revision": None if self.is_newest else self.revision.number}
        return review_url(TAB_ROUTES[tab], self.review, **(kept | {"threads": self.query["threads"]} | query))

    @cached_property
    def tabs(self) -> dict[str, str]:
        return {tab: self.tab_url(tab) for tab in TAB_ROUTES}

    @property
    def revision_url_prefix(self) -> str:
        """The address of this view of another revision, without that revision's number."""
        document = self.change.document_id if self.tab in ("read", "source", "changes") else None
        url = review_url(
            TAB_ROUTES["read" if self.tab in ALWAYS_NEWEST else self.tab], self.review, document=document
        )
        return f"{url}{'&' if document else '?'}revision="

    @cached_property
    def files(self) -> list[RevisionFile]:
        return list(self.reachable.own.values())

    @cached_property
    def left_out(self) -> LeftOut:
        return left_out_of(self.review)

    @property
    def case_clashes(self) -> list[str]:
        return case_clashes(file.path for file in self.files)

    @property
    def bases(self) -> list[BaseFile]:
        return self.reachable.bases

    @cached_property
    def changes(self) -> list[FileChange]:
        return changes_between(self.bases, self.files)

    @cached_property
    def change(self) -> FileChange:
        """The file in view."""
        path = self.query["file"]
        by_document = {each.document_id: each for each in self.changes}
        if change := by_document.get(self.query["document"] or 0):  # an id survives a rename
            return change
        if path:
            with contextlib.suppress(NotFound):
                return change_at(self.changes, path)
            by_old_path = RevisionFile.objects.filter(revision__review=self.review, path=path).order_by("-id")
            if change := by_document.get(one(by_old_path, "file").document_id):
                return change
        return min(self.changes, key=_interest)

    @property
    def lacks_requested_file(self) -> bool:
        return self.query["file"] not in ("", self.change.file.path)

    @property
    def requested_path(self) -> str:
        """The path of the file in view, or "" if the address names no file."""
        return self.change.file.path if self.query["file"] or self.query["document"] else ""

    @property
    def raw_url(self) -> str:
        number = self.revision.number if self.change.new else self.since
        return self.raw_url_of(number, self.change.file.path)

    def raw_url_of(self, number: int, path: str) -> str:
        return review_url("review_raw", self.review, number, path, of=self.revision.number)

    @cached_property
    def summaries(self) -> list[ThreadSummary]:
        if not self.is_newest:
            place_threads(self.revision)  # the worker places threads only in the revision that is newest then
        return summaries_at(self.review, self.revision, self.ctx.actor)

    @cached_property
    def open_threads(self) -> int:
        return sum(not summary.is_resolved for summary in self.summaries)

    @cached_property
    def filters(self) -> list[tuple[str, str]]:
        authors = authors_of(self.summaries)
        return [(name, name.capitalize()) for name in FILTERS] + [
            (f"@{a.handle}", f"By {a}") for a in authors
        ]

    @cached_property
    def checks(self) -> Checks:
        return self.readiness.checks if self.is_newest else checks_of(self.revision)

    @cached_property
    def revisions(self) -> list[Revision]:
        return revisions_of(self.review)

    @cached_property
    def unsent(self) -> int:
        return unsent_count(self.review, self.ctx.actor)

    @property
    def is_your_turn(self) -> bool:
        return bool(self.ctx.actor and _awaiting(self.ctx.actor, self.review))

    @property
    def has_patch(self) -> bool:
        return bool(self.bases or self.review.head.number > 1) and self.ctx.is_member

    @property
    def offers_merge(self) -> bool:
        is_ready = self.review.status == Review.Status.AWAITING_MERGE
        return is_ready and self.ctx.can_write and self.tab != "conversation"

    @property
    def flavour(self) -> dict[str, Any] | None:
        """How the file in view is read and why, if there is a choice."""
        file, labels = self.change.file, flavours()
        if file.syntax not in labels:
            return None
        chosen = self.review.project.config.flavours.get(file.path, "")
        choices = {name: label for name, label in labels.items() if syntax_of(file.path, name) == name}
        site_file = file.settings.get("site_file")
        return {"label": labels[file.syntax], "site_file": site_file, "chosen": chosen, "choices": choices}

    @cached_property
    def tree(self) -> list[TreeRow]:
        viewed = viewed_by(self.ctx.actor, self.review)
        threads = Counter(summary.document_id for summary in self.summaries if not summary.is_resolved)
        latest: defaultdict[int, list[str]] = defaultdict(list)
        if threads and self.ctx.actor and len(self.changes) > 1:
            for document, thread, comment in latest_by_others(self.review, self.ctx.actor):
                latest[document].append(f"{thread}:{comment}")
        rows, last_folder = [], ""
        for change in self.changes:
            folder, _, name = change.file.path.rpartition("/")
            rows.append(
                TreeRow(
                    folder=folder if folder != last_folder else "",
                    name=name,
                    url=self.file_url(change),
                    change=change,
                    counts=self.counts(change),
                    threads=threads[change.document_id],
                    latest_comments=" ".join(latest[change.document_id]),
                    is_viewed=viewed(change.file),
                    is_current=change == self.change and not self.is_all_changes,
                )
            )
            last_folder = folder
        return rows

    def file_url(self, change: FileChange) -> str:
        return self.tab_url(self.tab, file=change.file.path)

    @property
    def all_changes_url(self) -> str:
        revision = None if self.is_newest else self.revision.number
        kept = {name: self.query.get(name) for name in ("since", "threads")}
        return review_url("review_all_changes", self.review, revision=revision, **kept)

    @property
    def viewed_count(self) -> tuple[int, int]:
        """How many files are viewed, and how many can be: a deleted one cannot."""
        rows = [row for row in self.tree if row.change.new]
        return sum(row.is_viewed for row in rows), len(rows)

    @property
    def is_viewed(self) -> bool:
        return any(row.is_current and row.is_viewed for row in self.tree)

    def counts(self, change: FileChange) -> tuple[int | None, int | None]:
        """Return the numbers of lines added and removed, if they are known."""
        return (
            (change.new.added, change.new.removed) if isinstance(change.new, RevisionFile) else (None, None)
        )


def _interest(change: FileChange) -> tuple[bool, bool, bool]:
    """Return a sort key that puts a changed document first, and a page before a word list."""
    return not change.file.syntax, change.status in ("unchanged", "deleted"), not is_prose(change.file.path)
