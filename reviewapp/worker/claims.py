"""Jobs that compare claims with their evidence."""

from reviewapp.models import Job
from reviewapp.worker.handler import Handler

HANDLERS: dict[Job.Kind, Handler] = {Job.Kind.CLAIMS: Handler(lambda job: None)}
