"""Claims due jobs and runs them. Any job may run twice, so each is written to allow that."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.utils import timezone

from reviewapp.models import Job
from reviewapp.worker.handlers import HANDLERS

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=20)
SLOTS = {
    lane.value: threading.Semaphore(settings.CHECK_THREADS if lane == Job.Lane.DOCUMENTS else 2)
    for lane in Job.Lane
}
IN_ORDER = (Job.Kind.SYNC, Job.Kind.PUSH, Job.Kind.REPORT)  # one at a time, for each link
stopping = threading.Event()


def due(lane: str) -> QuerySet[Job]:
    ahead = Job.objects.filter(
        lane=lane,
        kind__in=IN_ORDER,
        subject_id=OuterRef("subject_id"),
        pk__lt=OuterRef("pk"),
        due_at__isnull=False,
    )
    return Job.objects.filter(~Q(kind__in=IN_ORDER) | ~Exists(ahead), lane=lane, due_at__lte=timezone.now())


def drain(lane: str) -> None:
    """Run the lane's due jobs, unless enough threads are already doing so."""
    # Looking again after the release catches a job whose wake-up call found every slot taken.
    while not stopping.is_set() and due(lane).exists() and SLOTS[lane].acquire(blocking=False):
        try:
            if job := claim(lane):
                run(job)
        finally:
            SLOTS[lane].release()


def claim(lane: str) -> Job | None:
    # People wait for the page first, then for the checks, and nobody waits for the index.
    job = (
        due(lane)
        .order_by(
            Case(When(kind=Job.Kind.CHECK, then=1), When(kind=Job.Kind.INDEX, then=2), default=0), "due_at"
        )
        .first()
    )
    if job and held(job).update(attempts=job.attempts + 1, due_at=timezone.now() + LEASE):
        job.attempts += 1
        return job
    return None


def held(job: Job) -> QuerySet[Job]:
    """The job's row, unless another worker has claimed it since."""
    return Job.objects.filter(pk=job.pk, attempts=job.attempts)


def run(job: Job) -> None:
    handler = HANDLERS[Job.Kind(job.kind)]
    if job.attempts > handler.attempts:
        handler.give_up(job)
        held(job).update(due_at=None)
        return
    try:
        with _lease_kept(job):
            handler.run(job)
    except Exception as error:
        logger.warning(
            "Job %s failed on attempt %d", job, job.attempts, exc_info=not isinstance(error, OSError)
        )
        held(job).update(
            due_at=timezone.now() + back_off(job.attempts), error=f"{type(error).__name__}: {error}"
        )
    else:
        held(job).delete()


def back_off(attempts: int) -> timedelta:
    """At most 45 s for the first quarter of an hour, and then a quarter of an hour."""
    return timedelta(seconds=min(2**attempts, 45) if attempts < 25 else 900)


@contextmanager
def _lease_kept(job: Job) -> Iterator[None]:
    ended = threading.Event()

    def renew() -> None:
        while not ended.wait(LEASE.total_seconds() / 4):
            try:
                held(job).update(due_at=timezone.now() + LEASE)
            except DatabaseError:
                logger.warning("Could not renew the lease of job %s", job)
            finally:
                connection.close()

    keeper = threading.Thread(target=renew, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        ended.set()
        keeper.join()
