"""The job that indexes a revision's sentences, and rechecks reviews if the template has changed."""

from django.db.models import Value

from reviewapp.jobs.handlers import Handler, author_of_subject
from reviewapp.models import Job, Review, Revision
from reviewapp.siblings.actions import follow_template
from reviewapp.siblings.indexing import Indexer


def _index(job: Job) -> None:
    """Index a revision, unless it is no longer the newest: that one has a job of its own."""
    for review in Review.objects.filter(newest=job.subject_id).select_related("newest", "project"):
        Indexer().follow(review)
        follow_template(review.project)


HANDLERS: dict[Job.Kind, Handler] = {
    # Before checks. Otherwise each worker's first check of consistency would index the whole backlog.
    Job.Kind.INDEX: Handler(_index, rank=Value(1), author=author_of_subject(Revision.objects.all()))
}
