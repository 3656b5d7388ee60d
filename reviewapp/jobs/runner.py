"""Claims due jobs and runs them. Any job may run twice, so each is written to allow that."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache

from django.conf import settings
from django.db import Error, connection
from django.db.models import BigIntegerField, Case, Exists, OuterRef, QuerySet, When
from django.utils import timezone

from reviewapp.http.error_mapping import as_outage
from reviewapp.jobs.handlers import handlers
from reviewapp.jobs.queue import LANES, wake
from reviewapp.jobs.slots import SLOW_JOBS_A_SLOT, SLOW_SECONDS, Slot, Slots
from reviewapp.lib import logs, metrics
from reviewapp.models import Job

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=20)
SLOTS = {lane: Slots(settings.CHECK_THREADS if lane == Job.Lane.DOCUMENTS else 2) for lane in Job.Lane.values}
MOST_AT_ONCE = sum(slots.count for slots in SLOTS.values()) * (1 + SLOW_JOBS_A_SLOT)
stopping = threading.Event()


def due(lane: str) -> QuerySet[Job]:
    """Return the lane's jobs that may start now."""
    jobs = Job.objects.filter(lane=lane, due_at__lte=timezone.now())
    if in_order := [kind for kind, each in handlers().items() if each.in_order and LANES[kind] == lane]:
        alike = Job.objects.filter(lane=lane, kind__in=in_order, subject_id=OuterRef("subject_id"))
        ahead = alike.filter(pk__lt=OuterRef("pk"), due_at__isnull=False)
        jobs = jobs.exclude(Exists(ahead), kind__in=in_order)
    if authors := SLOTS[lane].authors_who_must_wait():
        jobs = jobs.alias(author=_author()).exclude(author__in=authors)
    return jobs


@cache
def _author() -> Case:
    known = (When(kind=kind, then=each.author) for kind, each in handlers().items() if each.author)
    return Case(*known, default=0, output_field=BigIntegerField())


@cache
def _rank() -> Case:
    return Case(*(When(kind=kind, then=each.rank) for kind, each in handlers().items()), default=0)


def drain(lane: str) -> None:
    """Run the lane's due jobs, unless enough threads are already doing so."""
    # Looking again after the release catches a job whose wake-up call found every slot taken.
    slots = SLOTS[lane]
    while not stopping.is_set() and slots.free and due(lane).exists() and (slot := slots.take()):
        try:
            if job := claim(lane):
                run(job, slot)
        finally:
            slot.release()


def claim(lane: str) -> Job | None:
    """Take the lease on the lane's next job. Return None if there is none, or another worker was quicker."""
    job = due(lane).order_by(_rank(), "due_at").first()
    if job and held(job).update(attempts=job.attempts + 1, due_at=timezone.now() + LEASE):
        job.attempts += 1
        return job
    return None


def held(job: Job) -> QuerySet[Job]:
    """Return a queryset of the job's row, which is empty if another worker has claimed it since."""
    return Job.objects.filter(pk=job.pk, attempts=job.attempts)


def run(job: Job, slot: Slot | None = None) -> None:
    """Run a claimed job, and then delete its row or schedule a retry."""
    handler = handlers()[job.kind]
    if job.attempts > handler.attempts:
        handler.give_up(job)
        held(job).update(due_at=None)
        return
    try:
        with _logged(job), _lease_kept(job, slot):
            handler.run(job)
    except Exception as error:
        held(job).update(
            attempts=job.attempts - bool(as_outage(error)),  # an outage is not the job's fault
            due_at=timezone.now() + back_off(job.attempts),
            error=f"{type(error).__name__}: {error}",
        )
    else:
        held(job).delete()


def back_off(attempts: int) -> timedelta:
    """Return the wait before a retry: at most 45 s for the first quarter of an hour, then 15 minutes."""
    return timedelta(seconds=min(2**attempts, 45) if attempts < 25 else 900)


@contextmanager
def _lease_kept(job: Job, slot: Slot | None) -> Iterator[None]:
    """Renews the job's lease from a thread, which also frees the slot of a job that turns out slow."""
    ended = threading.Event()

    def renew() -> None:
        pause: float = SLOW_SECONDS
        while not ended.wait(pause):
            pause = LEASE.total_seconds() / 4
            try:
                held(job).update(due_at=timezone.now() + LEASE)
                author = held(job).values_list(_author(), flat=True).first()
                if slot and author and slot.step_aside(author):
                    wake(job.lane)
            except Error:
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


@contextmanager
def _logged(job: Job) -> Iterator[None]:
    """Record the attempt in the log and the metrics."""
    began, outcome = time.monotonic(), "done"
    with logs.about(job_id=job.pk, kind=job.kind, subject_id=job.subject_id, attempt=job.attempts):
        try:
            yield
        except Exception as error:
            outcome = "failed"
            logger.warning("Job failed: %s", error, exc_info=not isinstance(error, OSError))
            raise
        else:
            logger.info("Job done", extra={"fields": {"ms": round(1000 * (time.monotonic() - began))}})
        finally:
            metrics.count("galley_job_attempts_total", kind=job.kind, outcome=outcome)
            metrics.observe_seconds("galley_job_seconds", time.monotonic() - began, lane=job.lane)
