from dataclasses import replace

import httpx
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from reviewapp.git.addresses import parse_address
from reviewapp.git.forges.github import GitHub
from reviewapp.git.forges.records import GHOST
from reviewapp.git.remotes import Remote
from reviewapp.models import Delivery, Job
from reviewapp.pulls import linking
from tests.support.git_server import TOKEN, git
from tests.support.linking import give_token, link, start
from tests.support.pulls import REPOSITORIES, PullReview, connect, deliver, later, link_account
from tests.support.team import PROJECT, work

only_github = pytest.mark.parametrize("forge", ["github"], indirect=True)
only_gitlab = pytest.mark.parametrize("forge", ["gitlab"], indirect=True)


def test_a_pull_request_gets_one_review_that_follows_it_to_its_merge(team, forge, proposed):
    forge.is_draft, forge.reviewers = True, ["ann"]
    path = connect(team, forge.repo.url, TOKEN)  # which forge it is, is found out
    review = PullReview.of(team, 7)
    now = review.now()
    assert (now["title"], now["description"], now["state"]) == (
        "Explain the queue",
        "From the forge.",
        "draft",
    )
    assert now["pull_request"] == {"url": forge.url, "number": 7, "state": "open"}
    assert (now["author"]["name"], now["author"]["kind"]) == ("bob", "forge")
    assert f"ann (on {'GitHub' if forge.kind == 'github' else 'GitLab'})" in team.writer.page(
        f"{review.url}conversation"
    )
    assert start(team, forge.url, 201)["number"] == review.number

    forge.title, forge.is_draft, forge.reviewers = "Explain it better", False, []
    forge.push({"README.md": f"{proposed}\nMore.\n"}, onto="main")
    assert [deliver(*forge.hook()) for _ in range(2)] == [202, 202]
    work()
    now = review.now()
    assert (now["title"], now["state"], now["revision"]) == ("Explain it better", "open", 2)
    assert team.writer.list(f"{review}/reviewers") == []
    assert team.owner.list(f"{path}/deliveries")[0]["outcome"] == "Added revision 2."

    review.reword("long", "slow")
    for forge.state in ("closed", "open", "merged"):
        later()
        assert review.now()["state"] == review.now()["pull_request"]["state"] == forge.state
    assert review.text() == f"{proposed}\nMore.\n"  # without the edit that was never pushed
    assert team.owner.get(f"{PROJECT}/published/README.md").decode() == review.text()
    assert len(team.owner.list(f"{PROJECT}/reviews")) == 1


@only_github
def test_one_that_changes_no_wanted_document_passes_until_it_does(team, forge):
    connect(team, forge.repo.page, TOKEN, paths=["docs/"])
    assert (forge.status, team.owner.list(f"{PROJECT}/reviews")) == ("success", [])
    pasted = start(team, forge.url)
    work()
    assert team.writer.get(f"{PROJECT}/links/{pasted['id']}")["error_code"] == "no_document"
    forge.push({"docs/guide.md": "# Guide\n"})
    later()
    assert (forge.status, PullReview.of(team, 7).paths()) == ("pending", ["docs/guide.md"])


def test_success_is_for_the_documents_that_were_approved(team, forge, review, proposed):
    review.submit("approve", by=team.owner)  # who connected it
    assert (forge.status, forge.has_approval_by("galley-bot")) == ("success", True)
    assert len(team.writer.list(f"{review}/submissions")) == 1
    newer = forge.push({"README.md": f"{proposed}\nNobody has read this.\n"})
    later()
    assert {each["state"] for each in forge.statuses if each["commit"] == newer} == {"pending"}
    review.submit("approve", by=team.owner)
    assert forge.status == "success"


@only_github
def test_applied_edits_go_back_at_once_if_the_owner_says_so(team, forge, review):
    review.reword("long", "slow")
    assert "Push the edits to GitHub" in team.writer.page(review.url)
    assert b"slow" not in forge.repo.read("README.md", "docs")
    team.owner.patch(forge.connection, pushes_at_once=True)
    git(forge.repo.bare, "symbolic-ref", forge.ref, "refs/heads/docs")
    review.reword("cache", "store")
    assert forge.repo.read("README.md", "docs").decode() == review.text()
    assert (review.link()["commit"], review.now()["revision"]) == (forge.head, 3)


@only_github
def test_those_already_open_can_be_left_out_and_brought_in(team, forge):
    path = connect(team, forge.repo.page, TOKEN, include_open=False)
    later()
    assert team.owner.list(f"{PROJECT}/reviews") == []
    team.owner.post(f"{path}/bring-in", 204)
    work()
    assert PullReview.of(team, 7)


@only_github
def test_a_review_that_was_linked_before_is_kept_and_not_mirrored_unless_asked(team, forge):
    give_token(team, forge.repo.server.url)
    review = link(team, forge.url)
    review.comment("whole", "Said in private")
    connect(team, forge.repo.page, TOKEN)
    assert (PullReview.of(team, 7).number, forge.find("Said in private")) == (review.number, [])
    review.approve(team.writer)  # who pasted it, and is its author no longer
    team.owner.put(f"{review}/mirroring", mirrors_comments=True)
    work()
    assert len(forge.find("Said in private")) == 1


@only_github
def test_a_pasted_pull_request_ends_with_its_merge_too(team, forge):
    give_token(team, forge.repo.server.url)
    review = link(team, forge.url)
    forge.state = "merged"
    assert start(team, f"{forge.url}/files", 201)["number"] == review.number
    assert team.writer.page(team.writer.press("/new/save", url=forge.url)["HX-Redirect"]).count("/p/docs/1/")
    review.sync()
    assert review.now()["state"] == "merged"


@only_github
def test_a_name_proves_nothing_and_a_linked_member_is_themselves(team, forge, review):
    team.reviewer.patch("/me", name="ann")
    forge.give_verdict("ann", "approve")
    later()
    assert "approvals" in review.blockers()
    link_account(team.reviewer, "ann")
    link_account(team.writer, "bob")
    review.comment("whole", "Not ready", pending=True)
    forge.give_verdict("ann", "approve")
    later()
    assert (review.blockers(), review.now()["author"]["name"]) == ([], "Writer")
    assert (review.talk(), forge.find("Not ready")) == ([], [])


def test_missing_rights_are_named_and_the_hook_can_be_pasted(team, forge):
    forge.may_push = forge.may_administer = False
    shown = team.owner.get(connect(team, forge.repo.page, TOKEN))
    assert ["role" in each for each in shown["missing_rights"]] == [True]
    page = team.owner.page(f"/p/docs/repositories/{shown['id']}")
    assert all(each in page for each in (shown["hook_url"], shown["hook_secret"], "rights are missing"))
    assert TOKEN not in page + str(shown)


@only_github
def test_a_bad_address_or_token_is_refused_with_its_cause(team, forge):
    for given, code in [
        ({"token": "wrong"}, "sign_in_wall"),
        ({"token": ""}, "bad_credential"),
        ({"url": f"{forge.repo.page}-missing"}, "dead_link"),
        ({"url": "git@example.com:o/r.git"}, "bad_url"),
        ({"forge": "bitbucket"}, "bad_forge"),
        ({"app_id": "12", "private_key": "no key"}, "bad_credential"),
    ]:
        assert (
            team.owner.post(REPOSITORIES, 400, **{"url": forge.repo.page, "token": TOKEN} | given)["code"]
            == code
        )
    assert team.owner.list(REPOSITORIES) == team.owner.list(f"{PROJECT}/git/credentials") == []


def test_a_hook_with_a_bad_signature_is_refused_and_disconnecting_removes_it(team, forge, review):
    url, headers, body = forge.hook()
    assert [deliver(url, headers, f"{body} ") for _ in range(2)] == [403, 403]
    assert [each["failed"] for each in team.owner.list(f"{forge.connection}/deliveries")] == [True, False]
    assert not Job.objects.exists()
    team.owner.delete(forge.connection)
    assert (forge.hooks, deliver(url, headers, body), review.now()["state"]) == ({}, 403, "open")


@only_github
def test_a_revoked_token_is_shown_and_the_backlog_follows_the_new_one(team, forge, review):
    forge.token = "a-new-token"
    review.comment("whole", "Kept for later")
    later()
    later()
    assert team.owner.get(forge.connection)["token_refused"]
    assert "no longer works" in team.owner.page("/p/docs/")
    assert Delivery.objects.filter(address=team.owner.email, subject__contains="new token").count() == 1
    team.owner.post(REPOSITORIES, 201, url=forge.repo.page, token=forge.token)
    work()
    assert (len(forge.find("Kept for later")), len(forge.hooks)) == (1, 1)
    assert (team.owner.get(forge.connection)["error"], review.link()["report_error"]) == ("", "")


@only_github
def test_a_private_projects_comments_wait_for_the_owner_when_the_repository_turns_public(team, forge, review):
    forge.repo.private = False
    review.comment("whole", "Our secret")
    work()
    assert forge.find("Our secret") == []
    later()
    assert team.owner.get(forge.connection)["needs_choice"]
    assert Delivery.objects.filter(address=team.owner.email, subject__contains="public now").count() == 1
    team.owner.patch(forge.connection, may_publish=False)
    forge.say("ann", "From outside")
    later()
    assert (forge.find("Our secret"), review.talk()) == ([], [["Our secret"], ["From outside"]])
    team.owner.patch(forge.connection, may_publish=True)
    work()
    assert len(forge.find("Our secret")) == 1


@only_github
def test_a_github_app_signs_in_with_its_key(team, forge):
    key = rsa.generate_private_key(65537, 2048)
    forge.app_key = key.public_key()
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL)
    pem = key.private_bytes(*form, serialization.NoEncryption()).decode().replace("\n", "\r\n")
    team.owner.post(REPOSITORIES, 400, url=forge.repo.page, app_id="13", private_key=pem)
    made = team.owner.post(REPOSITORIES, 201, url=forge.repo.page, app_id="12", private_key=pem)
    work()
    assert made["missing_rights"] == ["The App needs write access to Commit statuses."]
    assert (PullReview.of(team, 7).paths(), forge.status) == (["README.md"], "pending")


@only_gitlab
@pytest.mark.parametrize(
    ("may_write", "place"), [(True, (2, "docs")), (False, (1, "refs/merge-requests/7/head"))]
)
def test_a_forks_status_goes_where_gitlab_takes_it(team, forge, may_write, place):
    forge.source, forge.may_write_to_fork = forge.repo.server.repo({"a": "\n"}, "someone/tide"), may_write
    connect(team, forge.repo.page, TOKEN)
    assert (forge.statuses[-1]["project"], forge.statuses[-1]["ref"]) == place


@pytest.mark.parametrize(
    ("host", "api"),
    [
        ("github.com", "api.github.com"),
        ("acme.ghe.com", "api.acme.ghe.com"),
        ("git.acme.com", "git.acme.com/api/v3"),
    ],
)
def test_each_kind_of_github_has_its_api_elsewhere(host, api):
    assert GitHub(Remote.parse(f"https://{host}/o/r.git"), None).api_url == f"https://{api}/repos/o/r"
    assert parse_address(f"https://{host}/o/r/pull/1").forge == "github"


@only_github
def test_a_code_that_comes_back_from_another_forge_is_not_passed_on(team, forge, review, monkeypatch):
    team.owner.patch(forge.connection, client_id="galley")
    monkeypatch.setattr(linking, "_signed_in_person", lambda *arguments: replace(GHOST, id="1", login="ann"))

    def come_back(to):
        answer = team.writer.press(f"/p/docs/repositories/{forge.connection.rpartition('/')[2]}/sign-in")
        asked = httpx.URL(answer.headers["HX-Redirect"]).params
        return team.writer.browser.get(to or asked["redirect_uri"], {"state": asked["state"], "code": "a"})

    another = GitHub(Remote.parse("https://forge.example.com/a/b.git"), None)
    assert come_back(linking.callback_url(another)).status_code == 403
    assert not team.writer.actor.forge_accounts.exists()
    assert come_back(None).status_code == 302
    assert team.writer.actor.forge_accounts.exists()
