"""Old data that Galley made is pruned, and what people wrote is not."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reviewapp.actions.revision_builder import store_blob
from reviewapp.models import Blob, Delivery, Event, Finding, Job, Rendering, Review, Revision, Thread
from reviewapp.models.claims import Claim, Evidence
from reviewapp.ops.jobs import prune_if_due
from reviewapp.ops.pruning import prune
from tests.support.team import work

FIRST = "# Notes\n\nWe recieve the the mail.\n"
LONG_AGO = timezone.now() - timedelta(days=400)


def let_time_pass():
    Review.objects.update(updated_at=LONG_AGO)
    for model in (Revision, Delivery):
        model.objects.update(created_at=LONG_AGO)


@pytest.fixture
def review(team):
    review = team.open(FIRST)
    review.comment("mail", "Which mail?")
    review.revise(FIRST + "\nIt is definately here.\n")
    work()
    return review


def test_nothing_recent_is_pruned(review):
    assert set(prune().values()) == {0}


def test_an_old_revision_loses_its_rendering_and_findings_but_can_still_be_read(team, review):
    first = Finding.objects.filter(run__revision__number=1)
    dismissed, count, newest = first.first(), first.count(), review.findings()
    first.filter(pk=dismissed.pk).update(is_dismissed=True)
    let_time_pass()

    deleted = prune()

    assert (deleted["renderings"], deleted["findings"]) == (1, count - 1)
    assert count > 1
    assert (list(first.all()), review.findings()) == ([dismissed], newest)
    checks = team.owner.page(f"{review.url}checks?revision=1")
    assert "only the counts" in checks
    assert f"Checks: {count - 1} new" in checks
    assert prune()["findings"] == 0
    assert f"Checks: {count - 1} new" in team.owner.page(f"{review.url}checks?revision=1")
    team.owner.page(f"{review.url}?revision=1")
    work()
    page = team.owner.page(f"{review.url}?revision=1")
    assert "recieve" in page
    assert "Which mail?" in page


def test_zero_days_keeps_a_kind_for_ever(review, settings):
    settings.KEEP_DAYS = settings.KEEP_DAYS | {"renderings": 0}
    let_time_pass()
    assert "renderings" not in prune()
    assert Rendering.objects.count() == 2


@pytest.mark.parametrize(
    ("state", "published_path", "is_kept"),
    [("open", "", True), ("closed", "", True), ("merged", "README.md", True), ("merged", "", False)],
)
def test_an_evidence_file_stays_while_its_claim_may_be_compared(review, state, published_path, is_kept):
    documents, thread = set(Blob.objects.values_list("pk", flat=True)), Thread.objects.get()
    used, _unused = store_blob(b"port = 80\n"), store_blob(b"port = 81\n")
    evidence = Evidence.objects.create(review=thread.review, first=1, last=1, text="port = 80", blob_id=used)
    Claim.objects.create(thread=thread, evidence=evidence, published_path=published_path)
    Review.objects.update(state=state)
    let_time_pass()
    prune()
    assert set(Blob.objects.values_list("pk", flat=True)) == documents | ({used} if is_kept else set())
    assert Claim.objects.get().evidence.text == "port = 80"


def test_mail_stays_on_record_while_it_may_be_sent_or_answered(review):
    def mail(state, **fields):
        return Delivery.objects.create(address="a@example.com", state=state, **fields)

    Delivery.objects.all().delete()
    answerable, failed = mail("sent", event=Event.objects.first()), mail("failed")
    kept = {answerable, failed, mail("owed"), mail("waiting"), mail("joined", carrier=failed)}
    mail("sent"), mail("dropped"), mail("joined", carrier=answerable)
    let_time_pass()
    prune()
    assert set(Delivery.objects.all()) == kept


@pytest.mark.parametrize(("hours", "jobs"), [(24, 1), (0, 0)])
def test_it_is_queued_once_a_period(db, settings, hours, jobs):
    settings.PRUNE_HOURS = hours
    prune_if_due()
    prune_if_due()
    assert Job.objects.filter(kind="prune").count() == jobs
    work()
    prune_if_due()
    assert not Job.objects.exists()


def test_an_admin_sees_what_takes_the_space_and_prunes(review, admin):
    let_time_pass()
    admin.press("/admin/storage/prune")
    work()
    storage = admin.get("/admin/storage")
    assert {each["kind"]: each["deleted"] for each in storage["kept"]}["renderings"] == 1
    assert {"Renderings", "Findings", "Delivery logs"} <= {part["name"] for part in storage["parts"]}
    assert storage["parts"][-1]["name"] == "Everything else"
    assert "It last ran" in admin.page("/admin/storage")
