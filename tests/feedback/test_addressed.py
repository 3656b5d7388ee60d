"""Was my feedback addressed?"""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.team import README


@pytest.fixture
def feedback(team, review):
    return lambda: team.reviewer.list(f"{review}/feedback")


def decide(person, review, thread, state, **more):
    return person.put(f"{review}/threads/{thread['id']}/feedback", state=state, **more)


def test_each_thread_gets_its_verdict(team, review, feedback):
    review.apply(review.suggest("long job", "slow job"))
    reworded = review.suggest("carry on", "go on")
    team.writer.press(f"{review.url}apply", thread=reworded["id"], suggestion="get on")
    review.comment("the cache", 'Say "the page cache".')
    review.comment("It needs no account.")
    review.comment("front of any")
    review.comment("Usage", by=team.owner)
    review.comment("Install", pending=True)
    text = review.text().replace("the cache", "the page cache").replace(" It needs no account.", "")
    review.revise(text.replace("front of", "front\nof"))

    found = feedback()
    assert [item["verdict"] for item in found] == ["applied", "changed", "applied", "removed", "untouched"]
    assert found[1]["then"]["words"] == "carry on"
    assert found[1]["now"]["words"] == "get on"
    assert [item["wanted"] for item in found] == ["slow job", "go on", "the page cache", None, None]
    assert "See what became of your 5 comments" in team.reviewer.page(review.url)
    assert "Changed differently" in team.reviewer.page(f"{review.url}feedback")


def test_threads_on_a_file_and_on_the_review(team):
    review = team.open({"README.md": README, "a.md": "One two.\n", "b.md": "Gone soon.\n"})
    for path in ("README.md", "a.md", "b.md", ""):
        team.reviewer.post(f"{review}/threads", path=path, body="Hm.")
    review.comment("Gone", path="b.md")
    review.revise({"README.md": README + "\nMore.\n", "a.md": "One\ntwo.\n"}, delete=["b.md"])
    verdicts = [item["verdict"] for item in team.reviewer.list(f"{review}/feedback")]
    assert verdicts == ["changed", "untouched", "removed", "changed", "removed"]
    assert "This file is gone." in team.reviewer.page(f"{review.url}feedback")


def test_resolving_in_silence_is_called_out(team, review, feedback):
    silent, answered, changed, own = (review.comment(w) for w in ("cache", "queue", "long", "Usage"))
    team.writer.post(f"{review}/threads/{answered['id']}/comments", body="It is right.")
    team.writer.post(f"{review}/threads/{silent['id']}/comments", body="Not sent.", pending=True)
    review.revise(README.replace("long", "slow"))
    for thread in (silent, answered, changed):
        team.writer.patch(f"{review}/threads/{thread['id']}", state="resolved")
    team.reviewer.patch(f"{review}/threads/{own['id']}", state="resolved")
    assert [item["passed_over"] for item in feedback()] == [True, False, False, False]


def test_a_change_beside_the_words_is_not_called_out(team, review, feedback):
    thread = review.comment("seconds", "Add a comma")
    review.revise(README.replace("seconds for", "seconds, for"))
    team.writer.patch(f"{review}/threads/{thread['id']}", state="resolved")
    assert [(item["verdict"], item["passed_over"]) for item in feedback()] == [("untouched", False)]


def test_a_confirmation_holds_while_the_words_stand(team, review, feedback):
    thread = review.suggest("a long job", "a slow job")
    assert feedback()[0]["state"] == "unanswered"
    review.apply(thread)
    for _ in range(2):
        assert decide(team.reviewer, review, thread, "confirmed")["state"] == "confirmed"
    assert len(review.events("feedback_confirmed")) == 1
    review.revise(review.text().replace("a slow job", "a slow\njob"))
    assert feedback()[0]["state"] == "confirmed"
    review.revise(README)
    assert (feedback()[0]["state"], feedback()[0]["verdict"]) == ("waiting", "untouched")


def test_reopening_hands_the_review_back(team, review, feedback):
    thread = review.comment("cache")
    team.writer.patch(f"{review}/threads/{thread['id']}", state="resolved")
    assert review.now()["status"] == "awaiting-review"
    item = decide(team.reviewer, review, thread, "reopened")
    assert (item["state"], item["thread"]["state"]) == ("reopened", "open")
    assert review.now()["status"] == "awaiting-response"
    review.revise(README + "\nMore.\n")
    assert feedback()[0]["state"] == "waiting"


def test_refusals(team, review):
    thread, unsent = review.comment("cache"), review.comment("queue", pending=True)
    review.revise(README + "\nMore.\n")
    assert decide(team.writer, review, thread, "confirmed", status=403)["code"] == "not_yours"
    assert decide(team.reviewer, review, unsent, "confirmed", status=409)["code"] == "not_feedback"
    stale = decide(team.reviewer, review, thread, "confirmed", status=409, revision=1)
    assert stale["code"] == "stale_revision"


def test_queries_do_not_grow_with_threads(team, review):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            team.reviewer.page(f"{review.url}feedback")
        return len(captured)

    review.comment("cache")
    review.revise(README.replace("cache", "store"))
    few = queries()
    for words in ("queue", "long", "Usage"):
        team.reviewer.post(f"{review}/threads", body="Why?", path="README.md", quote=words, revision=1)
    assert queries() == few
