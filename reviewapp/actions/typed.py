"""Saves what is typed on the rendered page: as unsent suggestions, or as a revision."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from reviewapp.access import Level
from reviewapp.actions.comments import NO_SUGGESTION, invalidate_cards, store_comment
from reviewapp.actions.guards import permit, refuse_ended, refuse_locked, writing
from reviewapp.actions.placements import place_threads
from reviewapp.actions.revision_builder import RevisionBuilder
from reviewapp.actions.threads import Target, anchor
from reviewapp.engine.calls import in_request
from reviewapp.engine.renderings import document_of
from reviewapp.errors import Conflict, Invalid
from reviewapp.jobs import queue
from reviewapp.lib import validation
from reviewapp.models import Actor, Comment, Job, Placement, Review, Revision, Thread
from reviewapp.queries.files import ReviewFile, file_at, revision_of
from reviewapp.queries.suggestions import edit_diff
from reviewapp.queries.typed import as_json, unsent_typing
from rules.edits import Edit
from rules.edits.typed import Suggestion, Typed, suggestions_for, text_after
from rules.errors import RulesError
from rules.merge import merge
from rules.text import encode

_ANCHOR = ("revision", "path", "start", "end", "quote", "before", "words", "after", "section")


@dataclass(frozen=True)
class Typing:
    """How someone's edits to a file, as it was in one revision, differ from those that are saved."""

    path: str
    revision: int
    add: tuple[Typed, ...] = ()
    remove: tuple[Typed, ...] = ()


@dataclass(frozen=True)
class Saved:
    edits: list[Typed]  # all that are saved now
    refused: list[Suggestion]


@dataclass(frozen=True)
class _New:
    """A suggestion that is ready to be stored, and the earlier ones that it replaces."""

    comment: Comment
    placements: list[Placement]
    replaces: list[Comment]


def save_suggestions(review: Review, typing: Typing, *, by: Actor) -> Saved:
    """Bring someone's unsent suggestions up to date with their typing. Doing so twice changes nothing."""
    permit(review, by, Level.GUEST)
    if review.state == Review.State.MERGED:
        raise Conflict("review_merged", "This review is merged, so a suggestion could never be applied.")
    file, revision = _file_of(review, typing), revision_of(review, typing.revision)
    place_threads(revision)
    stored = unsent_typing(revision, file.document_id, by)
    kept = [
        edit
        for suggestion in stored.values()
        for edit in suggestion.edits
        if edit not in typing.remove and not any(_touch(edit, new) for new in typing.add)
    ]
    found = in_request(suggestions_for, document_of(file), [*kept, *typing.add], list(stored.values()))
    found = [_encodable(suggestion, file) for suggestion in found]
    refused = [each for each in found if each.error]
    # The last wording that could be saved stays, until what was typed after it can be.
    failed = [each.change for each in refused if each.error and each.error.code != "no_change"]
    gone = {
        comment: old
        for comment, old in stored.items()
        if old not in found and not any(_touch(old.change, change) for change in failed)
    }
    edits = [edit for comment, old in stored.items() if comment not in gone for edit in old.edits]
    new = []
    for suggestion in (each for each in found if not each.error and each not in stored.values()):
        replaces = [comment for comment, old in gone.items() if _shares_words(old, suggestion)]
        gone = {comment: old for comment, old in gone.items() if comment not in replaces}
        new.append(_prepared(review, revision, file, suggestion, replaces, by))
        edits += suggestion.edits
    with writing(review, by, Level.GUEST) as level:
        refuse_locked(review, level)
        if unsent_typing(revision, file.document_id, by) != stored:
            raise Conflict("typing_changed", "Your suggestions changed in another window.")
        for each in new:
            _store(review, each)
        for comment in gone:
            _withdraw(review, comment)
        if new and revision != review.head:
            queue.enqueue(Job.Kind.CARRY, review.head.pk)
    return Saved(edits, refused)


def save_revision(review: Review, typings: Sequence[Typing], *, by: Actor) -> Revision | None:
    """Save a writer's edits to any files as one revision. What others have saved since is merged in."""
    permit(review, by, Level.WRITER)
    files = [_file_of(review, typing) for typing in typings]
    texts = [
        in_request(text_after, document_of(file), each.add) for file, each in zip(files, typings, strict=True)
    ]
    join = cache(lambda base, typed, newer: in_request(merge, base, typed, newer))
    for file, text in zip(files, texts, strict=True):
        for newest in review.head.files.filter(document=file.document_id).exclude(blob=file.blob_id):
            join(file.text, text, newest.text)  # slow and remembered, so before the lock
    with writing(review, by, Level.WRITER):
        refuse_ended(review)
        builder = RevisionBuilder(review)
        newest_files = {file.document_id: file for file in builder.files.values()}
        edited: dict[str, str] = {}
        for file, text in zip(files, texts, strict=True):
            if (now := newest_files.get(file.document_id)) is None:
                raise Conflict("file_deleted", f"Someone deleted {file.path} while you were editing it.")
            current = edited.get(now.path, now.text)
            merged = join(file.text, text, current) if current != file.text else None
            if merged and merged.conflicts:
                message = f"Revision {review.head.number} changed the same words of {now.path}."
                raise Conflict("edit_conflict", f"{message} Keep your edits as suggestions, or discard them.")
            edited[now.path] = merged.text if merged else text
        for path, text in edited.items():
            builder.put_text(path, text)
        if not builder.is_changed:
            return None
        what = next(iter(edited)) if len(edited) == 1 else f"{len(edited)} files"
        return builder.commit(Revision.Origin.EDIT, by=by, message=f"Edit {what}")


def _file_of(review: Review, typing: Typing) -> ReviewFile:
    for edit in typing.add:
        validation.exact("".join(piece.text + piece.link for piece in edit.pieces), "suggestion")
    file = file_at(review, revision_of(review, typing.revision).number, typing.path)
    if not file.encoding:
        raise Invalid("not_text", f"{file.path} has no text to type in.")
    return file


def _encodable(suggestion: Suggestion, file: ReviewFile) -> Suggestion:
    try:
        encode(suggestion.change.text, file.encoding)
    except RulesError as error:
        return Suggestion(suggestion.edits, suggestion.change, error)
    return suggestion


def _touch(a: Typed | Edit, b: Typed | Edit) -> bool:
    return a.start <= b.end and b.start <= a.end


def _shares_words(a: Suggestion, b: Suggestion) -> bool:
    overlaps = a.change.start < b.change.end and b.change.start < a.change.end
    return overlaps or any(_touch(one, other) for one in a.edits for other in b.edits)


def _prepared(
    review: Review,
    revision: Revision,
    file: ReviewFile,
    typed: Suggestion,
    replaces: list[Comment],
    by: Actor,
) -> _New:
    """Anchor a suggestion. It is kept even if a newer revision has changed its words."""
    change = typed.change
    thread = Thread(review=review, author=by, revision=revision, is_pending=True)
    placements = anchor(thread, file, Target(file.path, change.start, change.end))
    if replaces:
        thread.pk = replaces[0].thread_id
    comment = replaces[0] if replaces else Comment(author=by, is_pending=True)
    comment.thread, comment.suggestion = thread, change.text
    comment.suggestion_diff = edit_diff(document_of(file), change.start, change.end, change.text)
    comment.typed = as_json(typed.edits, -change.start)
    return _New(comment, placements, replaces)


def _store(review: Review, new: _New) -> None:
    """Save a suggestion in the thread of the first that it replaces, with the notes of them all."""
    thread = new.comment.thread
    notes = Comment.objects.filter(pk__in=[each.pk for each in new.replaces]).exclude(body="")
    new.comment.body = "\n\n".join(notes.values_list("body", flat=True))
    thread.save(update_fields=_ANCHOR if thread.pk else None)
    for other in new.replaces[1:]:
        other.thread.comments.exclude(pk=other.pk).update(thread=thread)
        other.thread.delete()
    thread.placements.all().delete()
    Placement.objects.bulk_create(new.placements)
    store_comment(review, thread, new.comment)


def _withdraw(review: Review, comment: Comment) -> None:
    """Delete a suggestion that was undone. Its note, if it has one, stays as a comment."""
    comment.refresh_from_db()
    if comment.body:
        for name, value in NO_SUGGESTION.items():
            setattr(comment, name, value)
        store_comment(review, comment.thread, comment)
    elif comment.thread.comments.exclude(pk=comment.pk).exists():
        invalidate_cards(comment.thread_id)
        comment.delete()
    else:
        comment.thread.delete()
