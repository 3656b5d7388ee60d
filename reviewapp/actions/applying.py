"""Applies suggestions and fixes to the source. A batch makes one revision, or changes nothing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db.models import F

from reviewapp.access import Level, threads_for
from reviewapp.actions.comments import invalidate_cards
from reviewapp.actions.events import Kind, record
from reviewapp.actions.guards import permit, refuse_ended, writing
from reviewapp.actions.placements import place_threads, shift_at
from reviewapp.actions.revision_builder import RevisionBuilder
from reviewapp.engine.calls import in_request
from reviewapp.engine.renderings import document_of
from reviewapp.errors import Conflict, Invalid
from reviewapp.lib import validation
from reviewapp.models import Actor, Comment, Placement, Review, Revision, RevisionFile, Thread
from reviewapp.queries.checks import count_of, findings_of
from reviewapp.queries.suggestions import (
    Applicable,
    Refused,
    current_suggestion,
    wanted_fixes,
    wanted_suggestions,
)
from rules.checks.fixes import still_safe
from rules.document import Document
from rules.edits import Change, Edit, Meaning, apply_edits
from rules.edits import plan_batch as plan_edits
from rules.errors import RulesError
from rules.text import encode

MEANINGS = {"thread": Meaning.SOURCE, "finding": Meaning.FIX}
NOT_ON_OFFER = {"pending", "no_suggestion", "already_applied", "resolved", "rejected"}  # codes of refusals
NOT_SAFE = "This fix may change more than its words. Read it, and apply it by itself."


@dataclass(frozen=True)
class Batch:
    """The suggestions and fixes that someone chose to apply."""

    threads: Sequence[int] = ()
    findings: Sequence[int] = ()
    replacements: Mapping[int, str] = field(default_factory=dict)  # the writer's wording, by thread
    seen: Mapping[int, str] = field(default_factory=dict)  # the digest of what was shown, by thread
    fix_choices: Mapping[int, int] = field(default_factory=dict)  # which fix, by finding; else the first
    # With these two, whatever cannot be applied is passed over, and reported.
    all_suggestions: bool = False
    all_safe_fixes: bool = False


@dataclass
class Plan:
    wanted: list[Applicable] = field(default_factory=list)
    edits: dict[RevisionFile, list[Edit]] = field(default_factory=dict)
    refused: list[Refused] = field(default_factory=list)
    passed_over: list[Refused] = field(default_factory=list)


@dataclass(frozen=True)
class Applied:
    revision: Revision
    count: int
    passed_over: list[Refused]


def apply(review: Review, batch: Batch, *, by: Actor, message: str = "") -> Applied:
    message = validation.prose(message, "message")
    permit(review, by, Level.WRITER)
    planned_on, planned = review.version, plan_batch(review, batch, by=by)  # the slow part, before the lock
    with writing(review, by, Level.WRITER):
        refuse_ended(review)
        if review.merge_queued_by_id:
            raise Conflict("merge_queued", "This review is set to merge when ready. Cancel that first.")
        if review.version != planned_on:
            planned = plan_batch(review, batch, by=by)
        _refuse_unless_whole(planned)
        builder = RevisionBuilder(review)
        for file, edits in planned.edits.items():
            builder.put_text(file.path, apply_edits(file.text, edits))
        comments = [wanted.comment for wanted in planned.wanted if wanted.comment]
        # One that was undone and is applied again is not a new case.
        first_times = [
            (each.comment.thread, each.text)
            for each in planned.wanted
            if each.comment and not each.comment.applied_in_id
        ]
        revision = builder.commit(
            Revision.Origin.APPLY,
            by=by,
            message=message or _summary(len(comments), len(planned.wanted) - len(comments)),
            co_authors=[comment.author for comment in comments],
            edits={file.document_id: edits for file, edits in planned.edits.items()},
            details={"applied": first_times},
        )
        _settle(revision, planned, comments)
        return Applied(revision, len(planned.wanted), planned.passed_over)


def plan_batch(review: Review, batch: Batch, *, by: Actor) -> Plan:
    """Work out the edits and refusals of a batch, without changing the review."""
    if not (batch.threads or batch.findings or batch.all_suggestions or batch.all_safe_fixes):
        raise Invalid("empty_batch", "Choose at least one suggestion or fix.")
    place_threads(review.head)
    threads, findings = list(batch.threads), list(batch.findings)
    if batch.all_suggestions:
        threads += sorted(threads_for(by, review).filter(resolved_by=None).values_list("pk", flat=True))
    if batch.all_safe_fixes:
        findings += [f.pk for f in findings_of(review.head).filter(is_dismissed=False) if f.has_safe_fix]
    replacements = {id: validation.exact(text, "suggestion") for id, text in batch.replacements.items()}
    files = {file.document_id: file for file in review.head.files.all()}
    planned = Plan()
    by_file: defaultdict[RevisionFile, list[Applicable]] = defaultdict(list)
    for item in (
        *wanted_suggestions(review, files, threads, replacements, batch.seen, by=by),
        *wanted_fixes(review, files, findings, batch.fix_choices),
    ):
        if isinstance(item, Applicable):
            by_file[item.file].append(item)
        else:
            planned.refused.append(item)
    for file, wanted in by_file.items():
        document = document_of(file)
        unsafe = _unsafe_fixes(document, file.path, wanted, batch)
        planned.refused += [item.refused("not_safe", NOT_SAFE) for item in unsafe]
        _plan_file(planned, file, document, [item for item in wanted if item not in unsafe])
    named = {("thread", id) for id in batch.threads} | {("finding", id) for id in batch.findings}
    unnamed = (refusal for refusal in planned.refused if (refusal.kind, refusal.id) not in named)
    planned.passed_over = [refusal for refusal in unnamed if refusal.code not in NOT_ON_OFFER]
    planned.refused = [refusal for refusal in planned.refused if (refusal.kind, refusal.id) in named]
    return planned


def _unsafe_fixes(document: Document, path: str, wanted: list[Applicable], batch: Batch) -> list[Applicable]:
    """Try the fixes that nobody has read, and return any that would change more than their words."""
    unread = [item for item in wanted if item.kind == "finding" and item.id not in batch.findings]
    changes = [(item.start, item.end, item.text) for item in unread]
    safe = set(in_request(still_safe, document, path, changes)) if changes else set()
    return [item for item, change in zip(unread, changes, strict=True) if change not in safe]


def _plan_file(planned: Plan, file: RevisionFile, document: Document, wanted: list[Applicable]) -> None:
    fitting = []
    for item in wanted:
        try:
            encode(item.text, file.encoding)
        except RulesError as error:
            planned.refused.append(item.refused(error.code, error.message))
        else:
            fitting.append(item)
    changes = [Change(item.start, item.end, item.text, MEANINGS[item.kind]) for item in fitting]
    result = in_request(plan_edits, document, changes)
    planned.refused += [
        fitting[at].refused(error.code, error.message) for at, error in result.refused.items()
    ]
    planned.wanted += [item for at, item in enumerate(fitting) if at not in result.refused]
    if result.edits:
        planned.edits[file] = result.edits


def _refuse_unless_whole(planned: Plan) -> None:
    if refused := planned.refused:
        message = refused[0].message if len(refused) == 1 else f"{len(refused)} changes cannot be applied."
        raise Conflict("not_applicable", message, refusals=[refusal.as_dict() for refusal in refused])
    if not planned.wanted:
        refusals = [refusal.as_dict() for refusal in planned.passed_over]
        raise Conflict("nothing_to_apply", "There is nothing that can be applied.", refusals=refusals)


def _settle(revision: Revision, planned: Plan, comments: list[Comment]) -> None:
    """Resolve the threads, each placed on the text that replaced its words."""
    Comment.objects.filter(pk__in=[comment.pk for comment in comments]).update(applied_in=revision)
    threads = Thread.objects.filter(pk__in=[comment.thread_id for comment in comments])
    threads.update(resolved_by=revision.author, version=F("version") + 1)
    placements = []
    for item in (item for item in planned.wanted if item.comment):
        edits = planned.edits[item.file]
        for edit in (edit for edit in edits if (edit.start, edit.end) == (item.start, item.end)):
            start = edit.start + shift_at(edit.start, (other for other in edits if other is not edit))
            where = {"start": start, "end": start + len(edit.text), "text": edit.text} if edit.text else {}
            state = Placement.State.EDITED if edit.text else Placement.State.LOST
            placements.append(Placement(thread_id=item.id, revision=revision, state=state, **where))
    Placement.objects.bulk_create(placements, ignore_conflicts=True)


def _summary(suggestions: int, fixes: int) -> str:
    parts = [count_of(suggestions, "suggestion")] if suggestions else []
    parts += [f"{fixes} fix{'es' if fixes > 1 else ''}"] if fixes else []
    return f"Apply {' and '.join(parts)}"


def set_rejected(review: Review, thread: Thread, rejected: bool, *, by: Actor) -> None:
    """Reject a suggestion, or undo that. The thread stays open, so that its author can answer."""
    with writing(review, by, Level.WRITER):
        comment = current_suggestion(thread.comments.filter(is_pending=False))
        if comment is None or comment.applied_in_id:
            raise Conflict("no_suggestion", "This thread has no suggestion to reject.")
        if rejected != bool(comment.rejected_by_id):
            comment.rejected_by = by if rejected else None
            comment.save(update_fields=["rejected_by"])
            invalidate_cards(thread.pk)
            kind = Kind.SUGGESTION_REJECTED if rejected else Kind.SUGGESTION_RECONSIDERED
            record(review, kind, by=by, thread=thread, comment=comment)
