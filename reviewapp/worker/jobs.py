"""The handlers of the core's jobs."""

from django.db.models import Case, Exists, F, OuterRef, When

from reviewapp.actions.actors import bot
from reviewapp.actions.checks import end_run
from reviewapp.actions.departures import drop_departed_reviewers
from reviewapp.actions.merging import cancel_queued_merge, merge_review, note_conflict
from reviewapp.errors import Refusal
from reviewapp.jobs.handlers import Handler, author_of_subject
from reviewapp.models import CheckRun, Job, Review, Revision
from reviewapp.queries.readiness import Readiness
from reviewapp.worker import checks, revisions
from rules.errors import RulesError


def _revision(job: Job) -> Revision:
    return Revision.objects.select_related("review__project").get(pk=job.subject_id)


def _run(job: Job) -> CheckRun:
    return CheckRun.objects.select_related("revision__review__project").get(pk=job.subject_id)


def _crash(job: Job, *runs: CheckRun) -> None:
    for run in runs:
        run.state, run.error = (
            CheckRun.State.CRASHED,
            f"The worker gave up after {job.attempts - 1} attempts.",
        )
        end_run(run, [])


def _merge(job: Job) -> None:
    review = Review.objects.get(pk=job.subject_id)
    if review.merge_queued_by is None or Readiness(review).blockers:
        return
    version = review.version
    try:
        merge_review(review, by=review.merge_queued_by, message=review.merge_message, if_queued=True)
    except (Refusal, RulesError) as refusal:
        if review.version == version:  # otherwise it has changed, and may yet become ready
            cancel_queued_merge(review, refusal.message, by=bot())


_revision_author = author_of_subject(Revision.objects.all())
_is_of_newest_revision = Exists(
    CheckRun.objects.filter(pk=OuterRef("subject_id"), revision__review__newest=F("revision"))
)
_is_beside_a_running_check = Exists(
    CheckRun.objects.filter(pk=OuterRef("subject_id"), revision__check_runs__state=CheckRun.State.RUNNING)
)
HANDLERS = {
    Job.Kind.PREPARE: Handler(
        lambda job: revisions.prepare(_revision(job)),
        lambda job: _crash(job, *_revision(job).check_runs.all()),
        author=_revision_author,
    ),
    Job.Kind.CARRY: Handler(lambda job: revisions.carry(_revision(job)), author=_revision_author),
    Job.Kind.CHECK: Handler(
        lambda job: checks.check(_run(job)),
        lambda job: _crash(job, _run(job)),
        # People wait for a page first, then for its checks, and not for older revisions' checks.
        # Checks of one revision wait for each other's lock on the review, so other reviews' come first.
        rank=Case(When(~_is_of_newest_revision, then=4), When(_is_beside_a_running_check, then=3), default=2),
        author=author_of_subject(CheckRun.objects.all(), "revision__author"),
    ),
    Job.Kind.MERGE: Handler(_merge),
    Job.Kind.COMPARE: Handler(lambda job: note_conflict(Review.objects.get(pk=job.subject_id))),
}
PERIODIC = [drop_departed_reviewers]
