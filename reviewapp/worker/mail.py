"""Jobs that send and read mail."""

from reviewapp.models import Delivery, Job
from reviewapp.notify import sending
from reviewapp.worker.handler import Handler


def _deliver(job: Job) -> None:
    for delivery in Delivery.objects.filter(pk=job.subject_id):
        sending.send(delivery)


def _fail_delivery(job: Job) -> None:
    for delivery in Delivery.objects.filter(pk=job.subject_id):
        sending.end(delivery, Delivery.State.FAILED, job.error)


HANDLERS: dict[Job.Kind, Handler] = {Job.Kind.DELIVER: Handler(_deliver, _fail_delivery, attempts=300)}


def owe_what_is_due() -> None:
    """Called by every sweep."""
