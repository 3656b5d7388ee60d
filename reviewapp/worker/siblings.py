"""Jobs that index passages."""

from reviewapp.models import Job
from reviewapp.worker.handler import Handler

HANDLERS: dict[Job.Kind, Handler] = {}
