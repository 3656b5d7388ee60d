"""What each kind of job does, and what is done when it keeps failing."""

from reviewapp.actions.accounts import bot
from reviewapp.actions.checks import end_run
from reviewapp.actions.events import locked
from reviewapp.actions.merging import cancel_queued_merge, merge_review, note_conflict
from reviewapp.bot.reading import read
from reviewapp.errors import Refusal
from reviewapp.models import CheckRun, Event, Job, Review, Revision
from reviewapp.queries.readiness import Readiness
from reviewapp.worker import checking, claims, git, mail, preparing, siblings, statistics, webhooks
from reviewapp.worker.handler import Handler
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


def _let_bot_read(job: Job) -> None:
    event = Event.objects.select_related("review").get(pk=job.subject_id)
    assert event.review
    with locked(event.review):
        # The job goes in the transaction of what it causes, so the bot never speaks twice.
        if Job.objects.filter(pk=job.pk).delete()[0]:
            read(event, event.review)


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


HANDLERS = {
    Job.Kind.PREPARE: Handler(
        lambda job: preparing.prepare(_revision(job)),
        lambda job: _crash(job, *_revision(job).check_runs.all()),
    ),
    Job.Kind.CARRY: Handler(lambda job: preparing.carry(_revision(job))),
    Job.Kind.CHECK: Handler(lambda job: checking.check(_run(job)), lambda job: _crash(job, _run(job))),
    Job.Kind.BOT: Handler(_let_bot_read),
    Job.Kind.MERGE: Handler(_merge),
    Job.Kind.COMPARE: Handler(lambda job: note_conflict(Review.objects.get(pk=job.subject_id))),
    **claims.HANDLERS,
    **git.HANDLERS,
    **mail.HANDLERS,
    **siblings.HANDLERS,
    **webhooks.HANDLERS,
}
CHORES = (git.owe_what_is_due, mail.owe_what_is_due, webhooks.owe_what_is_due, statistics.gather_if_due)
