import re

import pytest

from reviewapp.models import Finding
from tests.support.team import PROJECT, README, work


def refusal(problem):
    (only,) = problem["refusals"]
    return only["code"]


def test_only_the_span_changes_and_the_suggester_is_credited(review):
    thread = review.suggest("10", "30", nth=1)
    revision = review.apply(thread)
    assert review.text() == README.replace("10 seconds for the queue", "30 seconds for the queue")
    assert (revision["number"], [actor["handle"] for actor in revision["co_authors"]]) == (2, ["reviewer"])
    after = review.thread(thread)
    assert (after["state"], after["placement"]["state"], after["placement"]["text"]) == (
        "resolved",
        "edited",
        "30",
    )


def test_a_double_click_makes_one_revision(review):
    thread = review.suggest("long", "slow")
    review.apply(thread)
    assert refusal(review.apply(thread, status=409)) == "already_applied"
    assert review.now()["revision"] == 2


def test_a_lookalike_line_is_left_alone(review):
    thread = review.suggest("10", "30")
    review.revise(README.replace("Wait 10 seconds for the cache.\n\n", ""))
    assert review.thread(thread)["placement"] == {"state": "lost", "start": None, "end": None, "text": ""}
    assert refusal(review.apply(thread, status=409)) == "text_deleted"
    assert "10 seconds for the queue" in review.text()


def test_changed_words_are_refused_with_then_and_now(review):
    thread = review.suggest("long", "slow")
    review.revise(README.replace("long", "lengthy"))
    (refused,) = review.apply(thread, status=409)["refusals"]
    assert (refused["code"], refused["then"], refused["now"]) == ("text_changed", "long", "lengthy")


def test_it_applies_to_a_moved_and_rewrapped_line_before_the_worker_has_carried_it(team, review):
    thread = review.suggest("carry on", "get on")
    head, _, usage = README.partition("## Usage\n\n")
    moved = usage.replace(", and ", ",\nand ") + "\n" + head
    team.writer.post(f"{review}/revisions", 201, files=[{"path": "README.md", "content": moved}])
    assert review.thread(thread)["placement"]["state"] == "pending"
    review.apply(thread)
    assert review.text() == moved.replace("carry on", "get on")


@pytest.mark.parametrize("together", [True, False])
def test_neighbours_on_one_line_both_hold(review, together):
    threads = [review.suggest("long", "very slow"), review.suggest("job", "task")]
    for batch in [threads] if together else [[thread] for thread in threads]:
        review.apply(*batch)
    assert review.text() == README.replace("long job", "very slow task")
    text = review.text()
    spans = [review.thread(thread)["placement"] for thread in threads]
    assert [text[span["start"] : span["end"]] for span in spans] == ["very slow", "task"]


def test_identical_suggestions_merge(team, review):
    revision = review.apply(review.suggest("long", "slow"), review.suggest("long", "slow", by=team.owner))
    assert review.text() == README.replace("long", "slow")
    assert len(revision["co_authors"]) == 2


def test_a_batch_with_an_overlap_changes_nothing(review):
    threads = [
        review.suggest("account", "login"),
        review.suggest("long job", "task"),
        review.suggest("job", "run"),
    ]
    problem = review.apply(*threads, status=409)
    assert problem["refusals"][0] | {"detail": ""} == {
        "thread": threads[2]["id"],
        "code": "overlap",
        "detail": "",
    }
    assert review.now()["revision"] == 1


def test_all_that_apply_passes_over_the_rest(team, review):
    review.suggest("long job", "task")
    review.suggest("job", "run")
    review.suggest("account", "login", pending=True)
    review.comment("cache")
    review.apply(all_suggestions=True)
    assert review.text() == README.replace("long job", "task")


@pytest.mark.parametrize("text", [" ", "slow  ", ""])
def test_white_space_is_kept_exactly(review, text):
    review.apply(review.suggest("long", text))
    assert review.text() == README.replace("long", text)


def test_an_empty_span_inserts(team, review):
    at = README.index("long")
    thread = team.reviewer.post(f"{review}/threads", path="README.md", start=at, end=at, suggestion="very ")
    review.revise("Intro.\n\n" + README)
    review.apply(thread)
    assert review.text() == "Intro.\n\n" + README.replace("long", "very long")


def test_new_lines_match_their_neighbours_and_keep_the_quote(team):
    review = team.open(b"# A\n\n> One sentence here.\r\n> Another.\r\n")
    review.apply(review.suggest("sentence here", "line\nand a second"))
    assert review.bytes() == b"# A\n\n> One line\r\n> and a second.\r\n> Another.\r\n"


def test_a_repair_shows_in_the_card_before_it_is_applied(team):
    review = team.open({"README.rst": "Tool\n====\n\nText.\n"})
    thread = review.suggest("Tool", "Toolbox", path="README.rst")
    assert "===" in team.writer.page(review.url).partition('class="change"')[2].partition("</div>")[0]
    review.apply(thread)
    assert review.text("README.rst") == "Toolbox\n=======\n\nText.\n"


def test_a_fence_in_a_comment_is_a_suggestion_even_round_a_fence(review):
    block = "Run:\n\n```sh\ntidewatch make\n```"
    thread = review.comment(
        "Wait 10 seconds for the cache.", f"Show it.\n\n```suggestion\n{block}\n```\n\nThanks."
    )
    assert (thread["suggestion"], thread["comments"][0]["body"]) == (block, "Show it.\n\n\nThanks.")
    review.apply(thread)
    assert review.text() == README.replace("Wait 10 seconds for the cache.", block)


def test_a_reply_can_suggest_something_else(team, review):
    thread = review.suggest("long", "slow")
    team.owner.post(f"{review}/threads/{thread['id']}/comments", body="```suggestion\nbig\n```")
    assert [actor["handle"] for actor in review.apply(thread)["co_authors"]] == ["owner"]
    assert "a big job" in review.text()


def test_the_writer_can_reword_it(review):
    thread = review.suggest("long", "slow")
    review.apply(thread, replacements={thread["id"]: "slowish"})
    assert "a slowish job" in review.text()


def test_what_is_refused_when_written(team, review):
    assert review.suggest("long", "long", status=400)["code"] == "no_change"
    assert team.reviewer.post(f"{review}/threads", 400, path="README.md", suggestion="x")["code"] == "no_span"
    span = review.span("cache") | {"revision": 1}
    review.revise(README.replace("Wait 10 seconds for the cache.\n\n", ""))
    assert team.reviewer.post(f"{review}/threads", 409, suggestion="x", **span)["code"] == "text_deleted"
    assert team.reviewer.post(f"{review}/threads", 201, body="Gone?", **span)["placement"]["state"] == "lost"


def test_a_character_that_the_encoding_cannot_hold(team):
    review = team.open("Café is “good” here.\n".encode("cp1252"))
    problem = team.reviewer.post(
        f"{review}/threads", 400, path="README.md", start=0, end=4, suggestion="咖啡"
    )
    assert problem["code"] == "unencodable_character"


def test_settled_and_unsent_suggestions_are_refused(team, review):
    resolved, rejected = review.suggest("long", "slow"), review.suggest("cache", "store")
    unsent, comment = review.suggest("queue", "line", pending=True), review.comment("account")
    team.writer.patch(f"{review}/threads/{resolved['id']}", state="resolved")
    team.writer.post(f"{review}/threads/{rejected['id']}/reject")
    problem = review.apply(resolved, rejected, unsent, comment, status=409)
    assert [each["code"] for each in problem["refusals"]] == [
        "resolved",
        "rejected",
        "not_found",
        "no_suggestion",
    ]


def test_nothing_applies_to_a_review_that_is_queued_ended_or_archived(team, review):
    thread = review.suggest("long", "slow")
    team.writer.post(f"{review}/merge", 202, when_ready=True)
    assert review.apply(thread, status=409)["code"] == "merge_queued"
    team.writer.patch(review, state="closed")
    assert review.apply(thread, status=409)["code"] == "review_closed"
    team.writer.patch(review, state="open")
    team.owner.patch(PROJECT, archived=True)
    assert review.apply(thread, status=409)["code"] == "archived"


def test_a_fix_from_an_older_revision_still_lands(team):
    review = team.open("We recieve jobs. It works accross clusters.\n")
    for finding in review.findings("spelling"):
        review.apply(findings=[finding["id"]])
    assert review.text() == "We receive jobs. It works across clusters.\n"
    assert refusal(review.apply(findings=[finding["id"]], status=409)) == "text_changed"


def test_fix_all_safe_makes_one_revision(team):
    review = team.open("# A\n\n### B\n\nWe recieve the the jobs.\n")
    assert review.apply(all_safe_fixes=True)["number"] == 2
    work()
    assert review.text() == "# A\n\n### B\n\nWe receive the jobs.\n"
    assert [finding["rule"] for finding in review.findings()] == ["structure.heading_jump"]


def test_fix_all_safe_tries_each_stored_fix_before_it_writes(team):
    text = 'We recieve jobs.\n\nIt prints "seperate".\n\nIt works accross hosts.\n'
    review = team.open(text)
    Finding.objects.filter(quote="seperate").update(fixes=[{"text": "separate", "safe": True}])
    Finding.objects.filter(quote="accross").update(fixes=[{"text": "`across`", "safe": True}])
    passed_over = review.apply(all_safe_fixes=True)["passed_over"]
    assert review.text() == text.replace("recieve", "receive")
    assert [each["code"] for each in passed_over] == ["not_safe", "not_safe"]


def test_only_the_wording_that_was_seen_is_applied(team, review):
    thread = review.suggest("long", "slow")
    shown = re.search(r'name="shown" value="([^"]+)"', team.writer.page(review.url))[1]
    team.reviewer.patch(f"{review}/comments/{thread['comments'][0]['id']}", suggestion="terrible")
    assert b"The suggestion has changed" in team.writer.press(f"{review.url}apply", shown=shown).content
    assert refusal(review.apply(thread, expected={thread["id"]: "slow"}, status=409)) == "suggestion_changed"
    review.apply(thread, expected={thread["id"]: "terrible"})


def test_a_rejection_and_an_application_can_be_taken_back(team, review):
    thread = review.suggest("long", "slow")
    path = f"{review}/threads/{thread['id']}"
    team.writer.post(f"{path}/reject")
    team.writer.delete(f"{path}/reject", 200)
    review.apply(thread)
    team.writer.post(f"{review}/revisions/1/restore")
    team.writer.patch(path, state="open")
    assert review.apply(thread)["number"] == 4
