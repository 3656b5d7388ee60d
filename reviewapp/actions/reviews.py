"""Opens a review, and changes its title, description and state. Merging is in `merging`."""

from collections.abc import Callable, Sequence

import pyromark
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewapp.access import Level, one, require
from reviewapp.actions.events import Kind, record
from reviewapp.actions.guards import writing, writing_project
from reviewapp.actions.left_out import note_left_out
from reviewapp.actions.merging import note_sign_off
from reviewapp.actions.projects import create_project_named
from reviewapp.actions.references import note_references
from reviewapp.actions.reviewers import request_default_reviewers, request_review
from reviewapp.actions.revision_builder import RevisionBuilder
from reviewapp.errors import Conflict, Invalid
from reviewapp.jobs import queue
from reviewapp.lib import rate_limits, validation
from reviewapp.lib.file_types import is_prose
from reviewapp.models import Actor, Job, Project, Review, Revision
from reviewapp.models.git import Link
from reviewapp.queries.files import tree_order
from reviewapp.queries.markup import render_with_mentions
from reviewapp.queries.nesting import refuse_too_deep
from reviewapp.sources.omissions import Omission
from reviewapp.sources.uploads import Upload, distinct
from rules.formats.registry import format_for, syntax_of

LONGEST_TITLE = 200
State = Review.State


def open_review(
    project: Project,
    uploads: Sequence[Upload],
    *,
    by: Actor,
    title: str = "",
    description: str | None = None,
    draft: bool = False,
    reviewers: Sequence[str] = (),
    source_url: str = "",
    message: str = "",
    left_out: Sequence[Omission] = (),
    fill: Callable[[RevisionBuilder], None] | None = None,
) -> Review:
    """Open a review of the uploads. With no description, it gets the project's template.

    `fill` adds the files of a repository. Without it, a `source_url` is where the last upload came from, and
    the review can sync with that address.
    """
    fetched = uploads[-1] if source_url and not fill else None
    uploads, message = distinct(uploads), validation.prose(message, "message")
    title = validation.name(title.strip() or default_title(uploads), "title", LONGEST_TITLE)
    require(by, Level.WRITER, project)
    rate_limits.enforce("uploads", by.pk, settings.LIMITS.uploads_per_minute)
    refuse_too_deep((upload.path, upload.text) for upload in uploads if upload.encoding)
    with writing_project(project, by, Level.WRITER):
        project.last_number += 1
        project.save(update_fields=["last_number"])
        text = (
            project.description_template
            if description is None
            else validation.prose(description, "description")
        )
        state = State.DRAFT if draft else State.OPEN
        review = project.reviews.create(number=project.last_number, title=title, author=by, state=state)
        rendered = render_with_mentions(text, review)
        review.description, review.description_html = text, rendered.html
        first = RevisionBuilder(review)
        for upload in uploads:
            first.put_sent(upload, by)
        note_left_out(review, left_out)
        if fill:
            fill(first)
        if fetched:
            _link_file(first, fetched, source_url, by)
        origin = Revision.Origin.URL if source_url else Revision.Origin.UPLOAD
        revision = first.commit(origin, by=by, message=message, source_url=source_url)
        record(review, Kind.OPENED, by=by, revision=revision, mentioned=rendered.mentioned)
        note_references(review, rendered.referenced, by=by)
        note_sign_off(review, f"{text}\n{message}", by=by)
        for email in reviewers:
            request_review(review, email, by=by)
        request_default_reviewers(review, by=by)
    return review


def _link_file(builder: RevisionBuilder, upload: Upload, address: str, by: Actor) -> None:
    link = builder.review.project.links.create(
        review=builder.review,
        actor=by,
        address=address,
        kind=Link.Kind.FILE,
        path=upload.path,
        options={} if upload.encoding.startswith("utf") else {"encoding": upload.encoding},
        state=Link.State.SYNCED,
        synced_at=timezone.now(),
    )
    file = builder.files[upload.path]
    link.files.create(document_id=file.document_id, **file.content)


@transaction.atomic
def project_for_uploads(uploads: Sequence[Upload], title: str, *, by: Actor) -> Project:
    """Create a project for a quick upload, named after its title or its first heading."""
    return create_project_named(
        validation.one_line(title or _first_heading(uploads) or default_title(uploads))[:100], by=by
    )


def _first_heading(uploads: Sequence[Upload]) -> str:
    """Return the title of the first document. In a README, that is most often the project's name."""
    documents = (upload for upload in uploads if upload.encoding and syntax_of(upload.path))
    first = min(documents, key=lambda upload: _pages_first(upload.path), default=None)
    found = first and format_for(first.path)
    return found.guess_title(first.text) if first and found else ""


def default_title(uploads: Sequence[Upload]) -> str:
    if not uploads:
        raise Invalid("no_files", "Add a file, paste some text or give an address.")
    paths = sorted((upload.path for upload in uploads if syntax_of(upload.path)), key=_pages_first)
    first = (paths or [uploads[0].path])[0][-150:]
    return first if len(paths) < 2 else f"{first} and {len(paths) - 1} more"


def _pages_first(path: str) -> tuple[bool, object]:
    return not is_prose(path), tree_order(path)


def retitle(review: Review, title: str, *, by: Actor) -> None:
    title = validation.name(title, "title", LONGEST_TITLE)
    with writing(review, by, Level.WRITER):
        if title != review.title:
            old, review.title = review.title, title
            record(review, Kind.RETITLED, by=by, data={"old": old, "new": title})


def describe(review: Review, description: str, *, by: Actor, seen: str | None = None) -> None:
    """Change the description. It is refused if that is no longer `seen`, the text that was edited."""
    text = validation.prose(description, "description")
    with writing(review, by, Level.WRITER):
        if text in (review.description, seen):
            return
        if seen not in (None, review.description):
            raise Conflict("stale_description", "Someone changed the description while you were editing it.")
        before, rendered = (
            render_with_mentions(review.description, review),
            render_with_mentions(text, review),
        )
        review.description, review.description_html = text, rendered.html
        record(
            review,
            Kind.DESCRIBED,
            by=by,
            mentioned=[a for a in rendered.mentioned if a not in before.mentioned],
        )
        note_references(review, rendered.referenced, by=by)
        note_sign_off(review, text, by=by)


def set_task(review: Review, index: int, is_done: bool, *, by: Actor) -> None:
    """Tick or clear a box of the description's task lists, counted from 0."""
    with writing(review, by, Level.WRITER):
        data = review.description.encode()
        events = pyromark.events_with_range(review.description, options=pyromark.Options.ENABLE_TASKLISTS)
        boxes = [place["start"] for event, place in events if "TaskListMarker" in event]
        if not 0 <= index < len(boxes):
            raise Conflict("no_such_task", "The description has changed. Try again.")
        inside = data.index(b"[", boxes[index]) + 1
        describe(review, (data[:inside] + (b"x" if is_done else b" ") + data[inside + 1 :]).decode(), by=by)


def set_state(review: Review, state: Review.State, *, by: Actor) -> None:
    """Make a review a draft, mark it as ready, close it or reopen it."""
    with writing(review, by, Level.WRITER):
        old = review.state
        if state == old:
            return
        if old == State.MERGED:
            raise Conflict("review_merged", "This review is merged. Open a new one to change its files.")
        if state == State.MERGED:
            raise Invalid("bad_state", "A review becomes merged only by a merge.")
        review.state, review.merge_queued_by = state, None
        kinds = {State.CLOSED: Kind.CLOSED, State.DRAFT: Kind.DRAFTED, State.OPEN: Kind.READIED}
        if old == State.CLOSED:
            queue.enqueue(Job.Kind.COMPARE, review.pk)
        record(review, Kind.REOPENED if old == State.CLOSED else kinds[state], by=by)
        request_default_reviewers(review, by=by)


def propose_change(project: Project, path: str, *, by: Actor) -> Review:
    """Open a draft review that holds a published file."""
    file = one(project.published.all(), "file", path=path)
    upload, title = Upload(file.path, file.data, file.encoding), f"Change {file.path[-150:]}"
    return open_review(project, [upload], by=by, title=title, draft=True)
