"""The Celery app. Messages only wake workers: what is to be done is in the database."""

import os
import sys

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewapp.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would load every view into the worker

SWEEP_SECONDS = 5

app = Celery("galley", include=["reviewapp.tasks"])
app.conf.update(
    task_ignore_result=True,
    task_default_queue="sweep",  # every worker takes from it, besides the queues of its lanes
    # Only a retry reconnects to RabbitMQ. Without one, the scheduler would keep a dead connection for good.
    task_publish_retry_policy={"max_retries": 1, "interval_start": 0, "interval_step": 0},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_channel_error_retry=True,  # or the worker ends when RabbitMQ closes a channel, as on a late ack
    worker_pool="threads",  # heavy work runs in sandbox processes, so threads only wait
    worker_enable_remote_control=False,
    CELERY_DB_REUSE_MAX=sys.maxsize,  # or Celery closes the connection round each task: see jobs.connections
    worker_cancel_long_running_tasks_on_connection_loss=False,
    beat_scheduler="celery.beat:Scheduler",  # keeps no file that a crash could corrupt
    beat_schedule={
        "sweep": {"task": "galley.sweep", "schedule": SWEEP_SECONDS, "options": {"expires": SWEEP_SECONDS}}
    },
)

if settings.BROKER_URL:
    patience = {"socket_connect_timeout": 5, "socket_timeout": 10, "socket_keepalive": True}
    app.conf.update(broker_url=settings.BROKER_URL, broker_transport_options=patience)
else:
    folder = settings.DATA_DIR / "broker"
    folder.mkdir(exist_ok=True)
    app.conf.update(
        broker_url="filesystem://localhost",
        broker_transport="reviewapp.jobs.broker:Transport",
        broker_transport_options={
            "data_folder_in": str(folder),
            "data_folder_out": str(folder),
            "control_folder": str(folder),
            "polling_interval": 0.05,
        },
    )
