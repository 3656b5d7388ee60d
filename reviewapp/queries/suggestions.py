"""Works out whether a suggestion or a fix can be applied to the newest revision, and where."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import rules
from reviewapp.access import threads_for
from reviewapp.engine.calls import in_request
from reviewapp.engine.renderings import document_of
from reviewapp.errors import Conflict, Invalid
from reviewapp.models import Actor, Comment, Finding, Placement, Review, RevisionFile, Thread
from rules.checks import vale
from rules.checks.vale.removal import removal
from rules.document import Document
from rules.edits.passage_preview import passage_of, preview_passage
from rules.edits.preview import Preview, preview
from rules.formats.registry import as_typed
from rules.text import encode

Kind = Literal["thread", "finding"]
Files = Mapping[int, RevisionFile]  # by document

DELETED = "Its text was deleted."
CHANGED = "Its words have changed since it was written."


@dataclass(frozen=True)
class Refused:
    """A suggestion or a fix that cannot be applied, with the reason."""

    kind: Kind
    id: int
    code: str
    message: str
    details: Mapping[str, str] = field(default_factory=dict)

    def as_dict(self) -> dict[str, object]:
        return {self.kind: self.id, "code": self.code, "detail": self.message, **self.details}


@dataclass(frozen=True)
class Applicable:
    """A suggestion or a fix that can be applied, with its span in the newest revision."""

    kind: Kind
    id: int
    file: RevisionFile
    start: int
    end: int
    text: str
    comment: Comment | None = None

    def refused(self, code: str, message: str) -> Refused:
        return Refused(self.kind, self.id, code, message)


def current_suggestion(comments: Iterable[Comment]) -> Comment | None:
    """Return the comment with the thread's current suggestion. A later one replaces an earlier one."""
    suggestions = [c for c in comments if c.suggestion is not None and not c.hidden_reason]
    return suggestions[-1] if suggestions else None


def digest_of(suggestion: str) -> str:
    """Return a short hash of a suggestion, by which a page says which wording it showed."""
    return hashlib.sha256(suggestion.encode()).hexdigest()[:16]


def checked_diff(thread: Thread, placement: Placement | None, suggestion: str) -> list[list[str]]:
    """Return a new suggestion as a word diff. One that could never apply is refused now, not later."""
    if thread.span is None or placement is None:
        raise Invalid("no_span", "A suggestion needs selected words to replace.")
    if thread.review.state == Review.State.MERGED:
        raise Conflict("review_merged", "This review is merged, so a suggestion could never be applied.")
    if placement.state != Placement.State.SAME or placement.span is None:
        if placement.state == Placement.State.LOST:
            raise Conflict("text_deleted", "That text was deleted. You can comment on it, but not suggest.")
        message = "Those words have changed. Select them in the newest revision to suggest."
        raise Conflict("text_changed", message, **_then_and_now(thread, placement))
    file = RevisionFile.objects.get(revision=placement.revision_id, document=thread.document_id)
    document = document_of(file)
    encode(suggestion, file.encoding)
    if diff := edit_diff(document, *placement.span, suggestion):
        return diff
    raise Invalid("no_change", "This suggestion changes nothing.")


def _then_and_now(thread: Thread, placement: Placement) -> dict[str, Any]:
    return {"then": as_typed(thread.quote, thread.path), "now": as_typed(placement.text, thread.path)}


def edit_diff(document: Document, start: int, end: int, replacement: str) -> list[list[str]]:
    """Return a word diff of all that an edit would change, markup repairs included. It may be empty."""
    return preview_of(document, start, end, replacement).diff


def preview_of(document: Document, start: int, end: int, replacement: str, *, html: bool = False) -> Preview:
    passage = passage_of(document, start, end, replacement)
    quick = passage and in_request(preview_passage, passage, html=html)
    return quick or in_request(preview, document, start, end, replacement, html=html)


def wanted_suggestions(
    review: Review,
    files: Files,
    ids: Sequence[int],
    replacements: Mapping[int, str],
    seen: Mapping[int, str],
    *,
    by: Actor,
) -> Iterator[Applicable | Refused]:
    threads = threads_for(by, review).prefetch_related("comments__author").in_bulk(ids)
    placements = {p.thread_id: p for p in review.head.placements.filter(thread__in=threads)}
    for id in dict.fromkeys(ids):
        thread = threads.get(id)
        if thread is None:
            yield Refused("thread", id, "not_found", "There is no such thread.")
            continue
        comment = current_suggestion(c for c in thread.comments.all() if not c.is_pending)
        if reason := refusal_of(thread, comment):
            yield Refused("thread", id, *reason)
            continue
        assert comment
        placement, file = placements[id], files.get(thread.document_id or 0)
        if id in seen and seen[id] != digest_of(comment.suggestion or ""):
            yield Refused("thread", id, "suggestion_changed", "The suggestion has changed. Read it again.")
        elif file is None or placement.span is None:
            yield Refused(
                "thread", id, "text_deleted", DELETED, {"then": as_typed(thread.quote, thread.path)}
            )
        elif placement.state != Placement.State.SAME or file.text[slice(*placement.span)] != placement.text:
            yield Refused("thread", id, "text_changed", CHANGED, _then_and_now(thread, placement))
        else:
            yield Applicable(
                "thread", id, file, *placement.span, replacements.get(id, comment.suggestion or ""), comment
            )


def refusal_of(thread: Thread, comment: Comment | None) -> tuple[str, str] | None:
    """Return the code and the message of the reason why a suggestion cannot be applied, if there is one."""
    if thread.is_pending:
        return "pending", "It is not sent yet."
    if comment is None:
        return "no_suggestion", "This thread has no suggestion."
    if comment.applied_in_id and thread.is_resolved:  # reopened, it can apply again if it was undone
        return "already_applied", "It was applied already."
    if thread.is_resolved:
        return "resolved", "Its thread is resolved. Reopen it first."
    if comment.rejected_by_id:
        return "rejected", "It was rejected."
    return None


def wanted_fixes(
    review: Review, files: Files, ids: Sequence[int], choices: Mapping[int, int]
) -> Iterator[Applicable | Refused]:
    findings = Finding.objects.filter(run__revision__review=review).select_related("file").in_bulk(ids)
    for id in dict.fromkeys(ids):
        finding, choice = findings.get(id), choices.get(id, 0)
        if finding is None:
            yield Refused("finding", id, "not_found", "There is no such finding.")
        elif not 0 <= choice < len(finding.fixes):
            yield Refused("finding", id, "no_fix", "This finding has no such fix.")
        elif (file := files.get(finding.file.document_id)) and (span := _span_in(file, finding)):
            text = finding.fixes[choice]["text"]
            if not text and finding.rule.startswith(vale.PREFIX):  # Galley's own rules mark the space too
                yield Applicable("finding", id, file, *removal(file.text, *span))
            else:
                yield Applicable("finding", id, file, *span, text)
        else:
            yield Refused("finding", id, "text_changed", "Its words have changed since the check ran.")


def _span_in(file: RevisionFile, finding: Finding) -> tuple[int, int] | None:
    if file.blob_id == finding.file.blob_id:
        return finding.start, finding.end
    (now,) = in_request(rules.carry, finding.file.text, file.text, [(finding.start, finding.end)])
    if now.state != "same" or now.start is None or now.end is None:
        return None
    is_exact = file.text[now.start : now.end] == finding.file.text[finding.start : finding.end]
    return (now.start, now.end) if is_exact else None
