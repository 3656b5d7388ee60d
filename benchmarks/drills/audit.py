"""Reads the database after a drill, and lists what is wrong. It needs Django to be set up."""

import hashlib
import re
import time
from collections import Counter
from collections.abc import Iterator

from benchmarks.drills.docs_site import FINDINGS
from benchmarks.drills.ledger import Ledger
from reviewapp.models import Blob, CheckRun, Comment, Delivery, Event, Job, PublishedFile, Review
from reviewapp.models.webhooks import HookDelivery

MARK = re.compile(r"\b9\d{6}\b")


def wait_for_the_workers(seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end and Job.objects.exclude(due_at=None).exists():
        time.sleep(1)


def problems(ledger: Ledger) -> list[str]:
    return [*_writes(ledger), *_blobs(), *_endings(ledger), *_repeats(), *_findings()]


def _writes(ledger: Ledger) -> Iterator[str]:
    reviews = list(Review.objects.all())
    texts = [file.text for review in reviews for file in review.head.files.filter(path__startswith="drill")]
    suggestions = [comment.suggestion or "" for comment in Comment.objects.all()]
    found = {
        "title": Counter(MARK.findall(" ".join(review.title for review in reviews))),
        "comment": Counter(MARK.findall(" ".join(Comment.objects.values_list("body", flat=True)))),
        "suggestion": Counter(MARK.findall(" ".join(suggestions))),
        "text": Counter(MARK.findall(" ".join(texts))),
    }
    merged = {review.number for review in reviews if review.state == Review.State.MERGED}
    for write in ledger.writes:
        count = write.review in merged if write.place == "merge" else found[write.place][write.mark]
        if count > 1 or count < write.is_acknowledged:
            yield f"The {write.place} {write.mark} of review {write.review} is there {count:d} times."


def _blobs() -> Iterator[str]:
    for blob in Blob.objects.iterator(chunk_size=10):
        if hashlib.sha256(blob.data).hexdigest() != blob.sha256:
            yield f"The blob {blob} does not match its hash."


def _endings(ledger: Ledger) -> Iterator[str]:
    unended = {
        "jobs are left": Job.objects.all(),
        "checks have not ended": CheckRun.objects.filter(state__in=CheckRun.UNFINISHED),
        "checks crashed": CheckRun.objects.filter(state=CheckRun.State.CRASHED),
        "mails were not sent": Delivery.objects.filter(state__in=("waiting", "owed", "failed")),
        "webhooks were not delivered": HookDelivery.objects.exclude(state=HookDelivery.State.DELIVERED),
    }
    yield from (f"{count} {what}." for what, rows in unended.items() if (count := rows.count()))
    sent = {str(token) for token in Delivery.objects.filter(state="sent").values_list("token", flat=True)}
    received = {id.strip("<").partition("@")[0] for id in ledger.mail_received}
    if sent != received:
        yield f"{len(sent - received)} sent mails never came, and {len(received - sent)} had another id."
    hooks = {id.hex for id in HookDelivery.objects.values_list("message_id", flat=True)}
    if lost := hooks - {id.removeprefix("msg_").replace("-", "") for id in ledger.hooks_received}:
        yield f"{len(lost)} webhooks never came."


def _repeats() -> Iterator[str]:
    for review in Review.objects.all():
        kinds = Counter(review.events.values_list("kind", flat=True))
        numbers = list(review.revisions.values_list("number", flat=True))
        if numbers != list(range(1, review.head.number + 1)) or kinds[Event.Kind.REVISED] != len(numbers) - 1:
            yield f"The revisions and the timeline of review {review.number} disagree."
        is_merged = review.state == Review.State.MERGED
        greetings = review.bot_messages.filter(topic="greeting").count()
        if (kinds[Event.Kind.OPENED], kinds[Event.Kind.MERGED], greetings) != (1, is_merged, 1):
            yield f"Review {review.number} was not opened, greeted or merged exactly once."
        published = set(PublishedFile.objects.filter(review=review).values_list("path", "blob"))
        if is_merged and published != set(review.head.files.values_list("path", "blob")):
            yield f"What review {review.number} published is not its newest revision."


def _findings() -> Iterator[str]:
    for review in Review.objects.all():
        for path, word in FINDINGS.items():
            for file in review.head.files.filter(path__endswith=f"/{path}"):
                if (count := file.findings.filter(quote=word).count()) != 1:
                    yield f"Review {review.number} has {count} findings on {word} in {path}."
