"""Jobs that deliver webhooks."""

from reviewapp.models import Job
from reviewapp.worker.handler import Handler

HANDLERS: dict[Job.Kind, Handler] = {}


def owe_what_is_due() -> None:
    """Called by every sweep."""
