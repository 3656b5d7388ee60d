"""Starts and ends check runs."""

from collections.abc import Iterable, Sequence

from django.conf import settings
from django.db import transaction
from django.db.models import F

from reviewapp.access import Level
from reviewapp.actions.actors import bot
from reviewapp.actions.dismissals import Matcher, dismissals_of_run
from reviewapp.actions.duplicate_findings import drop_duplicates
from reviewapp.actions.events import Kind, record, touch
from reviewapp.actions.guards import locked, refuse_ended, writing
from reviewapp.actions.placements import carry_in_job
from reviewapp.actions.projects import check_job_names
from reviewapp.engine.renderings import key_of
from reviewapp.jobs import queue
from reviewapp.models import Actor, CheckRun, Finding, Job, Rendering, Review, Revision
from reviewapp.queries.checks import checks_of
from rules.checks.registry import CATEGORIES, MODEL_JOB

State = CheckRun.State


def all_jobs() -> tuple[str, ...]:
    return (*CATEGORIES, MODEL_JOB) if settings.LANGUAGE_MODEL else CATEGORIES


def queue_runs(runs: Iterable[CheckRun]) -> None:
    for run in runs:
        queue.enqueue(Job.Kind.CHECK, run.pk, Job.Lane.LINKS if run.job in ("links", MODEL_JOB) else None)


def rerun_checks(review: Review, names: Sequence[str] = (), *, by: Actor) -> list[str]:
    """Run the named categories of checks again, or all of them. Return those that will run."""
    with writing(review, by, Level.REVIEWER):
        refuse_ended(review)
        check_job_names([name for name in names if name not in all_jobs()])
        chosen = [name for name in all_jobs() if not names or name in names]
        # A file that could not be rendered gets another try: the machine may only have been busy.
        Rendering.objects.filter(key__in=map(key_of, review.head.files.all())).exclude(error="").delete()
        restart_runs(review.head, chosen)
        record(review, Kind.CHECKS_RERUN, by=by, revision=review.head, data={"jobs": ", ".join(chosen)})
        return chosen


def restart_runs(revision: Revision, names: Sequence[str]) -> None:
    runs = [revision.check_runs.get_or_create(job=name)[0] for name in names]
    for run in runs:
        run.state, run.error, run.round = State.QUEUED, "", run.round + 1
        run.save()
    queue_runs(runs)


def start_run(run: CheckRun) -> bool:
    """Mark a run as running. Return False if it has ended or been restarted meanwhile."""
    with transaction.atomic():
        # This takes the review's lock and tells open pages. Its status cannot change.
        Review.objects.filter(pk=run.revision.review_id).update(version=F("version") + 1)
        # A run that was restarted since it was read has another job.
        current = CheckRun.objects.filter(pk=run.pk, round=run.round, state__in=CheckRun.UNFINISHED)
        run.state = State.RUNNING
        return bool(current.update(state=run.state))


def end_run(run: CheckRun, findings: Sequence[Finding], *, seconds: float | None = None) -> None:
    """Store a run's result. If it broke, `run.state` and `run.error` say how, and its findings are kept."""
    revision, review = run.revision, run.revision.review
    dismissals = Matcher(review, carry_in_job)
    dismissals.mark(findings)  # carrying can be slow, so it is first done before the lock
    with locked(review):
        has_report = bool(run.error) and not dismissals_of_run(run).exists()
        outcome = State.FOUND if findings or has_report else State.PASSED
        state = run.state if run.state in CheckRun.BROKEN else outcome
        current = CheckRun.objects.filter(pk=run.pk, round=run.round, state__in=CheckRun.UNFINISHED)
        if not current.update(state=state, error=run.error, seconds=seconds):
            return
        dismissals.mark(findings)
        _store(run, findings)
        checks = checks_of(revision)
        if checks.is_unfinished:
            touch(review)
            return
        if checks.found and drop_duplicates(revision):
            checks = checks_of(revision)
        failed = [f"{each.job} ({each.outcome})" for each in checks.runs if each.has_failed]
        summary = f"failed {', '.join(failed)}" if failed else "passed"
        data = {"number": revision.number, "summary": summary, "failed": bool(failed)}
        record(review, Kind.CHECKS_ENDED, by=bot(), revision=revision, data=data)


def _store(run: CheckRun, findings: Sequence[Finding]) -> None:
    """Replace a run's findings. One that is found again keeps its id, and so its permalink."""
    if not findings:
        if run.round > 1:
            run.findings.all().delete()
        return
    known = {(f.file_id, f.rule, f.start, f.end): f.pk for f in run.findings.all()}
    run.findings.all().delete()
    for finding in findings:
        finding.id = known.pop((finding.file_id, finding.rule, finding.start, finding.end), None)
    Finding.objects.bulk_create(findings, batch_size=500)
