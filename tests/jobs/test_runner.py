from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from reviewapp.jobs import runner
from reviewapp.jobs.handlers import Handler, handlers
from reviewapp.jobs.slots import Slots
from reviewapp.models import CheckRun, Event, Job, Rendering
from tests.support.jobs import failing_jobs
from tests.support.team import PROJECT, README, as_files, work
from tests.support.waiting import wait_for


def expire_leases():
    Job.objects.exclude(due_at=None).update(due_at=timezone.now())


def test_the_job_of_a_dead_worker_is_taken_over_when_its_lease_ends(team):
    review = team.open(run=False)
    assert runner.claim("documents").kind == "prepare"
    work()
    assert review.now()["checks"]["state"] == "queued"
    expire_leases()
    work()
    assert review.now()["checks"]["state"] == "passed"
    assert not Job.objects.exists()


def test_every_job_can_run_twice(team, smtp):
    review = team.open("It works accross clusters.\n", run=False)
    while job := next(filter(None, map(runner.claim, Job.Lane.values)), None):
        runner.run(job)
        runner.run(job)
    assert len(review.findings()) == len(smtp.received) == 1
    assert sorted(Event.objects.exclude(review=None).values_list("kind", flat=True)) == [
        "bot_said",
        "checks_ended",
        "opened",
    ]


def test_a_job_that_keeps_killing_its_worker_ends_as_crashed(team):
    review = team.open(run=False)
    for _ in range(handlers()[Job.Kind.PREPARE].attempts):
        runner.claim("documents")
        expire_leases()
    work()
    assert review.now()["checks"]["state"] == "crashed"
    assert "check_failed" in review.blockers()


def test_an_upload_is_kept_when_the_broker_is_down(team, monkeypatch):
    def refuse(*arguments, **options):
        raise ConnectionRefusedError

    monkeypatch.setattr("reviewapp.jobs.queue.app.send_task", refuse)
    assert team.open().now()["checks"]["state"] == "passed"


def test_pages_are_made_again_after_the_renderer_changes(team, review):
    Rendering.objects.all().delete()
    assert "Getting the page ready" in team.reader.page(review.url)
    work()
    assert "tells you when" in team.reader.page(review.url)
    assert len(review.events("checks_ended")) == 1


def test_slow_jobs_hold_up_only_their_own_author(team, monkeypatch):
    slots = Slots(1)
    monkeypatch.setitem(runner.SLOTS, "documents", slots)
    slow = slots.take()
    assert slots.take() is None
    slow.step_aside(team.writer.actor.pk)
    theirs = team.open()
    other = team.owner.post(f"{PROJECT}/reviews", 201, files=as_files({"README.md": README}))
    work()
    assert team.owner.get(f"{PROJECT}/reviews/{other['number']}")["checks"]["state"] == "passed"
    assert theirs.now()["checks"]["state"] == "queued"
    slow.release()
    work()
    assert (theirs.now()["checks"]["state"], slots.free) == ("passed", 1)


def test_an_outage_uses_up_no_attempt(team, monkeypatch):
    def fail(revision):
        raise OperationalError

    monkeypatch.setattr("reviewapp.worker.revisions.prepare", fail)
    with failing_jobs(OperationalError):
        team.open()
    assert Job.objects.get(kind="prepare").attempts == 0


def test_the_newest_revision_is_checked_before_older_ones(team):
    review = team.open(run=False)
    team.writer.post(f"{review}/revisions", 201, files=as_files({"README.md": "# Newer\n"}))
    while (job := runner.claim("documents")).kind != "check":
        runner.run(job)
    assert CheckRun.objects.get(pk=job.subject_id).revision.number == 2


def test_a_backlog_is_rendered_and_indexed_before_it_is_checked(team):
    for _ in range(2):
        team.open(run=False)
    kinds = []
    while (job := runner.claim("documents")).kind != "check":
        kinds.append(job.kind)
        runner.run(job)
    assert kinds == ["prepare", "prepare", "index", "index"]


def test_a_wake_up_that_finds_every_slot_taken_makes_no_query(db, django_assert_num_queries, monkeypatch):
    monkeypatch.setattr(runner.SLOTS["documents"], "free", 0)
    with django_assert_num_queries(0):
        runner.drain("documents")


def test_work_raises_what_a_job_raised(team, monkeypatch):
    monkeypatch.setattr("reviewapp.worker.revisions.prepare", lambda revision: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        team.open()
    assert Job.objects.get(kind="prepare").error == "ZeroDivisionError: division by zero"


def test_a_long_job_keeps_its_lease(transactional_db, monkeypatch):
    """With real commits, since the lease is renewed by another thread, on a connection of its own."""
    monkeypatch.setattr(runner, "LEASE", timedelta(seconds=1))
    monkeypatch.setattr(runner, "SLOW_SECONDS", 0.05)

    def outlast_the_lease(job):
        first_end = runner.held(job).get().due_at
        wait_for(lambda: runner.held(job).get().due_at > first_end + runner.LEASE, 10)
        assert timezone.now() > first_end
        assert runner.claim(job.lane) is None

    monkeypatch.setitem(handlers(), Job.Kind.BOT, Handler(outlast_the_lease))
    Job.objects.create(kind=Job.Kind.BOT, subject_id=0, lane=Job.Lane.QUICK)
    work()
    assert not Job.objects.exists()
