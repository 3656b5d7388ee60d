"""The Celery tasks, and what a worker does when it starts and stops."""

import gc
import logging
import threading
from typing import Any

from celery import beat, signals

from reviewapp.celery import app
from reviewapp.engine.calls import sandboxes
from reviewapp.jobs import polling, runner
from reviewapp.jobs.connections import reusing_connection
from reviewapp.jobs.handlers import periodic
from reviewapp.models import Job
from reviewapp.models.operations import Presence
from reviewapp.worker import revisions

logger = logging.getLogger(__name__)


@app.task(name="galley.work")
@reusing_connection()
def work(lane: str) -> None:
    """Run the lane's due jobs. Every job runs here, whether the broker or the worker's poll woke it."""
    try:
        runner.drain(lane)
    except Exception:
        logger.exception("The %s lane stopped early", lane)


@app.task(name="galley.sweep")
@reusing_connection()
def sweep() -> None:
    """Queue the periodic work, such as timed syncs and reminders."""
    polling.heartbeat(Presence.SCHEDULER)
    for function in periodic():
        try:
            function()
        except Exception:  # the others still get their turn
            logger.exception("A periodic task of %s failed", function.__module__)


@signals.setup_logging.connect
def keep_djangos_logging(**kwargs: Any) -> None:
    """Do nothing. Having a receiver stops Celery from setting up logging of its own."""


@signals.celeryd_init.connect
def start(instance: Any, options: dict[str, Any], **kwargs: Any) -> None:
    def wake(lane: str) -> None:
        if instance.pool:  # None while the worker starts
            instance.pool.executor.submit(work, lane)

    lanes = options["lanes"] or Job.Lane.values
    for lane in lanes:
        app.amqp.queues.select_add(lane)  # type: ignore[arg-type]  # it takes a name too
    app.conf.worker_concurrency = runner.MOST_AT_ONCE  # threads are made as they are needed
    sandboxes.widen(runner.MOST_AT_ONCE)  # here the slots are the limit, so no job waits for a sandbox
    threading.Thread(target=polling.poll, args=[lanes, wake], name="poll", daemon=True).start()
    if Job.Lane.DOCUMENTS in lanes:
        revisions.warm_up()
    if options["with_scheduler"]:
        # Unlike `celery beat`, this does not read the setting by itself.
        scheduler = beat.EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler)
        scheduler.start()  # type: ignore[union-attr]
    gc.freeze()  # what is loaded by now stays for good, so the collector need not walk it


@signals.worker_shutting_down.connect
def stop(**kwargs: Any) -> None:
    runner.stopping.set()
