"""Loads threads with their placements in one revision."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import FilteredRelation, OuterRef, Q, QuerySet, Subquery

from reviewapp.access import published_or_own, threads_for
from reviewapp.errors import Invalid
from reviewapp.lib.prepared_queries import prepared
from reviewapp.models import Actor, Comment, Reaction, Review, Revision, RevisionFile, Thread
from reviewapp.queries.suggestions import current_suggestion, refusal_of
from rules.formats.registry import as_typed

FILTERS = ("open", "resolved", "lost", "mine", "all")


class ThreadSummary(NamedTuple):
    """A thread's placement, and enough else to filter and count it. It is light, as pages have hundreds."""

    id: int
    version: int
    author_id: int
    document_id: int | None
    path: str  # empty if the revision has no such file
    is_resolved: bool
    state: str
    start: int | None
    end: int | None
    text: str
    is_claim: bool

    @property
    def words(self) -> str:
        """`text` as its writer typed it."""
        return as_typed(self.text, self.path)


@prepared
def _placed(review: Review, revision: Revision, number: int, actor: Actor | None) -> QuerySet[Thread, Any]:
    threads = threads_for(actor, review).filter(revision__number__lte=number)
    files = RevisionFile.objects.filter(revision=revision, document=OuterRef("document")).order_by()
    return threads.annotate(
        at=FilteredRelation("placements", condition=Q(placements__revision=revision)),
        path_now=Subquery(files.values("path")),
    ).values_list(
        *("id", "version", "author_id", "document_id", "resolved_by_id", "start", "path_now"),
        *("at__state", "at__start", "at__end", "at__text", "claim"),
    )


def summaries_at(review: Review, revision: Revision, actor: Actor | None) -> list[ThreadSummary]:
    """Return the threads that had begun by `revision`, oldest first."""
    rows = _placed(review, revision, revision.number, actor)
    summaries = []
    for id, version, author, document, resolver, origin, path, state, start, end, text, claim in rows:
        if origin is None:
            state = "same" if path or document is None else "lost"
        placement = (state or "pending", start, end, text or "")
        summaries.append(
            ThreadSummary(id, version, author, document, path or "", bool(resolver), *placement, bool(claim))
        )
    return summaries


def authors_of(summaries: Sequence[ThreadSummary]) -> list[Actor]:
    return _by_name(list({summary.author_id for summary in summaries}) or [0])


@prepared
def _by_name(actors: list[int]) -> QuerySet[Actor]:
    return Actor.objects.filter(pk__in=actors).order_by("name")


def filtered(summaries: Sequence[ThreadSummary], show: str, actor: Actor | None) -> list[ThreadSummary]:
    """Filter threads. `show` is one of `FILTERS`, or `@handle` for an author."""
    if show.startswith("@"):
        author = Actor.objects.filter(handle=show[1:]).values_list("pk", flat=True).first()
        return [summary for summary in summaries if summary.author_id == author]
    match show:
        case "open":
            return [
                summary
                for summary in summaries
                if not summary.is_resolved or (summary.is_claim and summary.state != "lost")
            ]
        case "resolved":
            return [summary for summary in summaries if summary.is_resolved]
        case "lost":
            return [summary for summary in summaries if summary.state == "lost" and not summary.is_resolved]
        case "mine":
            return [summary for summary in summaries if actor and summary.author_id == actor.pk]
        case "all":
            return list(summaries)
    raise Invalid("bad_filter", f"The filters are {', '.join(FILTERS)} and @handle.")


@dataclass
class CommentWithReactions:
    """A comment with its reactions, by emoji."""

    comment: Comment
    reactions: dict[str, list[Actor]]


@dataclass
class Discussion:
    """A thread with the comments that one person may see."""

    thread: Thread
    summary: ThreadSummary
    notes: list[CommentWithReactions] = field(default_factory=list)

    @property
    def suggestion(self) -> Comment | None:
        return current_suggestion(
            note.comment for note in self.notes if not note.comment.is_pending or self.thread.is_pending
        )

    @property
    def is_applicable(self) -> bool:
        return self.summary.state in ("same", "pending") and not refusal_of(self.thread, self.suggestion)

    @property
    def is_shown_in_text(self) -> bool:
        """Whether it has an open suggestion, sent or not, whose words stand in the revision."""
        is_open = self.is_applicable or (self.thread.is_pending and self.suggestion is not None)
        return is_open and self.summary.state == "same"


@prepared
def _reactions(threads: list[int]) -> QuerySet[Reaction]:
    return Reaction.objects.filter(comment__thread__in=threads).select_related("actor")


def _visible(threads: list[int], actor: Actor | None) -> QuerySet[Comment]:
    comments = Comment.objects.filter(published_or_own(actor), thread__in=threads)
    return comments.select_related("author", "applied_in", "thread__resolved_by")


_comments = prepared(_visible)


@prepared
def _comments_with_claims(threads: list[int], actor: Actor | None) -> QuerySet[Comment]:
    return _visible(threads, actor).select_related("thread__claim__evidence", "thread__claim__changed")


def discussions(review: Review, summaries: Sequence[ThreadSummary], actor: Actor | None) -> list[Discussion]:
    by_id = {summary.id: summary for summary in summaries}
    ids = list(by_id) or [0]
    reactions: defaultdict[int, dict[str, list[Actor]]] = defaultdict(dict)
    for reaction in _reactions(ids):
        reactions[reaction.comment_id].setdefault(reaction.emoji, []).append(reaction.actor)
    comments = _comments_with_claims if any(summary.is_claim for summary in summaries) else _comments
    found: dict[int, Discussion] = {}
    for comment in comments(ids, actor):
        if comment.thread_id not in found:
            comment.thread.review = review
            found[comment.thread_id] = Discussion(comment.thread, by_id[comment.thread_id])
        found[comment.thread_id].notes.append(CommentWithReactions(comment, reactions[comment.pk]))
    return [found[id] for id in by_id if id in found]


def discussion_of(review: Review, thread: Thread, actor: Actor | None) -> Discussion:
    summaries = [summary for summary in summaries_at(review, review.head, actor) if summary.id == thread.pk]
    return discussions(review, summaries, actor)[0]


def unsent_count(review: Review, actor: Actor | None) -> int:
    return len(_unsent(review, actor)) if actor else 0


def personal_threads(review: Review, actor: Actor | None) -> set[int]:
    """Return the ids of the threads that look different to `actor` than to others in the same role."""
    return set(_personal(review, actor)) if actor else set()


@prepared
def _unsent(review: Review, actor: Actor) -> QuerySet[Comment, int]:
    comments = Comment.objects.filter(thread__review=review, author=actor, is_pending=True)
    return comments.order_by().values_list("thread", flat=True)


@prepared
def _personal(review: Review, actor: Actor) -> QuerySet[Comment, int]:
    comments = Comment.objects.filter(
        Q(author=actor, is_pending=True) | Q(reactions__actor=actor), thread__review=review
    )
    return comments.order_by().values_list("thread", flat=True)
