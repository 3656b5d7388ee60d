"""Exports a project as a zip of plain files: every revision, and each conversation as Markdown."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime

from django.conf import settings
from django.db.models import Prefetch, QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.text import slugify

from reviewapp.exports.reviews import add_to_zip
from reviewapp.models import Actor, Comment, Event, Project, Review, StoredFile, Thread
from reviewapp.queries.timeline import events_of
from rules.checks.vale.packages import zip_of

Entry = tuple[str, bytes, datetime]
MARKUP = re.compile(r"[\\`*\[\]<>|~&]|(?<![^\W_])_|_(?![^\W_])")


def zip_of_project(project: Project) -> Iterator[bytes]:
    """Yield the zip one file at a time, so that a project of any size fits in memory."""
    stream = _ZipStream()
    with zipfile.ZipFile(stream, "w") as archive:
        for path, data, moment in _entries(project):
            add_to_zip(archive, f"{project.slug}/{path}", data, moment)
            yield stream.take()
    yield stream.take()


class _ZipStream(io.BytesIO):
    """A buffer that refuses `tell`, which makes zipfile write to it as a stream."""

    def tell(self) -> int:
        raise OSError

    def take(self) -> bytes:
        data = self.getvalue()
        self.seek(0)
        self.truncate()
        return data


def _entries(project: Project) -> Iterator[Entry]:
    now, reviews = timezone.now(), list(project.reviews.select_related("author").order_by("number"))
    yield "README.md", _contents(project, reviews, now).encode(), now
    yield from _files("published", project.published.all(), now)
    for package in project.vale_packages.all():
        yield f"vale-packages/{package.name}.zip", zip_of(package.package), now
    for review in reviews:
        for path, data, moment in _of_review(review):
            yield f"{_folder(review)}/{path}", data, moment


def _folder(review: Review) -> str:
    return f"reviews/{review.number:04}-{slugify(review.title)[:50]}".rstrip("-")


def _contents(project: Project, reviews: list[Review], now: datetime) -> str:
    members = project.memberships.select_related("actor__user").order_by("actor__name")
    lines = [
        f"# {escaped(project.name)}\n",
        f"Exported from Galley on {now:%Y-%m-%d}. Times are in UTC. `published/` has the published files.",
        "Each review has its conversation, and the files of each revision, byte for byte.",
        "Any uploaded Vale packages are in `vale-packages/`.\n",
        "## Reviews\n",
        *(
            f"- [#{each.number} {escaped(each.title)}]({_folder(each)}/conversation.md), {each.state}"
            for each in reviews
        ),
        "\n## Members\n",
        *(f"- {escaped(each.actor.name)} ({escaped(each.actor.email)}), {each.role}" for each in members),
        "\n## History\n",
        *(
            f"- {event.created_at:%Y-%m-%d %H:%M} {escaped(str(event))}"
            for event in project.events.filter(review=None).select_related("actor")
        ),
    ]
    return "\n".join(lines) + "\n"


def _of_review(review: Review) -> Iterator[Entry]:
    text = Transcript(review).text()
    for attachment in review.attachments.all():
        url = attachment.get_absolute_url()
        if url in text:  # others were never sent, or are in pending comments
            path = f"attachments/{attachment.pk}.{re.split('[/+]', attachment.content_type)[1]}"
            text = text.replace(settings.BASE_URL + url, path).replace(url, path)
            yield path, bytes(attachment.blob.data), review.updated_at
    yield "conversation.md", text.encode(), review.updated_at
    yield from _files("base", review.head.bases.all(), review.created_at)
    for revision in review.revisions.all():
        yield from _files(f"revision-{revision.number}", revision.files.all(), revision.created_at)


def _files(folder: str, files: QuerySet[StoredFile], moment: datetime) -> Iterator[Entry]:
    for file in files:
        yield f"{folder}/{file.path}", file.data, moment


def export_response(project: Project) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{project.slug}.zip"'}
    return StreamingHttpResponse(zip_of_project(project), content_type="application/zip", headers=headers)


def escaped(text: str) -> str:
    """Return text as one line of Markdown that shows as it was typed."""
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _quoted(markdown: str) -> str:
    """Put Markdown in a block quote, so that it cannot pass for the transcript's own lines."""
    return "\n".join(f"> {line}" if line else ">" for line in re.split("\r\n|\r|\n", markdown))


def _fenced(text: str, language: str) -> str:
    marks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{marks}{language}\n{text}\n{marks}"


def _byline(actor: Actor, moment: datetime) -> str:
    return f"**{escaped(str(actor))}**, {moment:%Y-%m-%d %H:%M}"


class Transcript:
    """A review's conversation as Markdown, without pending and hidden comments."""

    def __init__(self, review: Review) -> None:
        self.review = review

    def text(self) -> str:
        return "\n\n".join(filter(None, self._blocks())) + "\n"

    def _blocks(self) -> Iterator[str]:
        review = self.review
        yield f"# #{review.number} {escaped(review.title)}"
        labels = "".join(f" · {escaped(label.name)}" for label in review.labels.all())
        yield f"{_byline(review.author, review.created_at)} · {review.state}{labels}"
        yield review.description and _quoted(review.description)
        yield "## Timeline"
        for event in events_of(review).exclude(kind=Event.Kind.COMMENTED):
            yield from self._event(event)
        sent = Comment.objects.filter(is_pending=False).select_related("author", "applied_in", "rejected_by")
        threads = review.threads.filter(is_pending=False).select_related("revision", "resolved_by")
        for thread in threads.prefetch_related(Prefetch("comments", sent)):
            yield from self._thread(thread)

    def _event(self, event: Event) -> Iterator[str]:
        submission = event.submission if event.kind == Event.Kind.SUBMITTED else None
        did = submission.get_verdict_display() if submission else escaped(event.sentence)
        yield f"{_byline(event.actor, event.created_at)}: {did}"
        if event.kind == Event.Kind.REVISED and event.revision:
            yield event.revision.message and _quoted(event.revision.message)
        elif said := submission or event.bot_message:
            yield said.body and _quoted(said.body)

    def _thread(self, thread: Thread) -> Iterator[str]:
        yield f"## Thread {thread.pk}, on {escaped(thread.path) or 'the review'}"
        state = f"Resolved by {escaped(str(thread.resolved_by))}" if thread.resolved_by else "Open"
        where = "the base" if thread.on_base else f"revision {thread.revision.number}"
        yield f"{state}. Begun on {where}" + (
            f", under {escaped(thread.section)}." if thread.section else "."
        )
        yield thread.quote and _fenced(thread.quote, "text")
        for comment in thread.comments.all():
            yield from self._comment(comment)

    def _comment(self, comment: Comment) -> Iterator[str]:
        byline = _byline(comment.author, comment.created_at)
        if comment.is_deleted or comment.hidden_reason:
            yield f"{byline}: " + (
                "deleted" if comment.is_deleted else f"hidden ({escaped(comment.hidden_reason)})"
            )
            return
        yield byline + (" (edited)" if comment.edited_at else "")
        yield comment.body and _quoted(comment.body)
        if comment.suggestion is not None:
            applied = f", applied in revision {comment.applied_in.number}" if comment.applied_in else ""
            yield f"Suggested{', and rejected' if comment.rejected_by else applied}:"
            yield _fenced(comment.suggestion, "suggestion")
