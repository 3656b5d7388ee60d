"""The Celery tasks. Celery's Django support gives each a sound database connection."""

import socket
from typing import Any

from celery import signals
from django.utils import timezone

from reviewapp.celery import app
from reviewapp.jobs import wake
from reviewapp.models import Heartbeat, Job
from reviewapp.worker import runner
from reviewapp.worker.handlers import CHORES


@app.task(name="galley.work")
def work(lane: str) -> None:
    runner.drain(lane)


@app.task(name="galley.sweep")
def sweep() -> None:
    """Finds what is overdue: retries, jobs of dead workers, and jobs whose wake-up call was lost."""
    Heartbeat.objects.update_or_create(host=socket.gethostname(), defaults={"at": timezone.now()})
    for chore in CHORES:
        chore()
    for lane in Job.Lane.values:
        for _ in runner.due(lane)[:2]:
            wake(lane)


@signals.worker_ready.connect
def sweep_at_once(**kwargs: Any) -> None:
    sweep.delay()


@signals.worker_shutting_down.connect
def take_no_more(**kwargs: Any) -> None:
    runner.stopping.set()
