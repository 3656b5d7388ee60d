"""The drills' audit must be able to fail."""

from benchmarks.drills.audit import problems
from benchmarks.drills.ledger import Ledger, Write
from reviewapp.models import Blob, CheckRun, Comment, Delivery, Event, PublishedFile
from tests.support.team import work

HARM = {
    "is there 0 times": lambda: Comment.objects.update(body="Lost"),
    "is there 2 times": lambda: Comment.objects.update(body="9000001 9000001"),
    "does not match its hash": lambda: Blob.objects.update(data=b"9000002"),
    "checks have not ended": lambda: CheckRun.objects.update(state="running"),
    "mails were not sent": lambda: Delivery.objects.update(state="owed"),
    "exactly once": lambda: Event.objects.filter(kind="submitted").update(kind="merged"),
    "is not its newest revision": lambda: PublishedFile.objects.all().delete(),
}


def test_the_audit_passes_sound_data_and_finds_each_kind_of_harm(team, smtp):
    review = team.open({"drill.md": "# Number 9000002\n"})
    review.comment("Number", "9000001", path="drill.md")
    review.merge()
    work()
    writes = [
        Write("comment", "9000001", 1, True),
        Write("text", "9000002", 1, True),
        Write("title", "9000003"),
    ]
    ledger = Ledger(writes, [message["Message-ID"] for _, message in smtp.received])
    assert problems(ledger) == []
    assert "never came" in str(problems(Ledger(writes)))
    for words, do in HARM.items():
        assert words not in str(problems(ledger))
        do()
        assert words in str(problems(ledger))
