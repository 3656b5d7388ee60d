"""Calls for the smaller things that the pages can do."""

import re
import tomllib

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.team import PROJECT, README, work

SETTINGS = f"{PROJECT}/check-settings"
RULE = {"kind": "substitute", "name": "store", "swap": {"cache": "store"}}


def test_an_id_that_no_column_holds_is_not_found(team, review):
    assert team.writer.get(f"{review}/claims/{2**63}", 404)["code"] == "not_found"
    assert team.writer.press(f"{review.url}claims/{2**63}/confirm").status_code == 404


def test_you_can_change_your_name(team):
    assert team.reader.patch("/me", name=" New  name ")["name"] == "New name"
    assert team.reader.patch("/me", 400, name=" ")["code"] == "missing"


def test_settings_are_imported_added_to_and_exported(team):
    files = [SimpleUploadedFile("galley.toml", b'vocabulary = ["kelp"]'), SimpleUploadedFile("a.cfg", b"?")]
    result = team.owner.client.post(f"/api/v1{SETTINGS}/import", {"files": files}).json()
    assert (result["imported"], len(result["skipped"])) == (["galley.toml: all of it."], 1)
    team.owner.patch(SETTINGS, rules={"spelling.slip": "off"}, custom=[RULE])
    exported = tomllib.loads(team.reader.get(f"{SETTINGS}/galley.toml").decode())
    assert exported == {"vocabulary": ["kelp"], "rules": {"spelling.slip": "off"}, "custom": [RULE]}
    rules = team.owner.list(f"{SETTINGS}/rules")
    assert [(rule["id"], rule["chosen"]) for rule in rules if rule["chosen"]] == [("spelling.slip", "off")]
    team.owner.delete(f"{SETTINGS}/custom/store")
    team.owner.delete(f"{SETTINGS}/custom/store", 404)


def test_a_rule_is_tried_without_being_saved(team):
    [found] = team.owner.post(f"{SETTINGS}/try", rule=RULE, sample="A cache, not a `cache`.")["findings"]
    assert (found["start"], found["end"], found["fixes"]) == (2, 7, ["store"])
    assert team.owner.get(SETTINGS) == {}
    assert (
        "rule.swap" in team.owner.post(f"{SETTINGS}/try", 400, rule=RULE | {"swap": {}}, sample="")["detail"]
    )


def test_previews_save_nothing(team, review):
    def preview(what, status=200, **body):
        return team.writer.post(f"{review}/previews/{what}", status, **body)

    assert "<strong>so</strong>" in preview("comment", body="**so**")["html"]
    pieces = preview("suggestion", suggestion="store", **review.span("cache"))["pieces"]
    assert pieces == [{"op": "delete", "text": "cache"}, {"op": "insert", "text": "store"}]
    assert (
        preview("suggestion", 400, suggestion="", path="README.md", start=0, end=9999)["code"] == "bad_span"
    )
    shown = preview("file", path="README.md", content="# A\n\nIt works accross hosts.\n")
    assert "<h1" in shown["html"]
    assert ["across"] in [finding["fixes"][:1] for finding in shown["findings"]]
    assert (review.text(), team.writer.list(f"{review}/threads")) == (README, [])


def test_a_page_is_given_rendered_with_or_without_its_changes(team, review):
    review.revise({"README.md": README.replace("cache", "store"), "galley.toml": "# Nothing\n"})
    page = f"{review}/pages/README.md"
    assert "cache" not in team.reader.get(page)["html"]
    assert re.search(r"<del.*cache.*</del>", team.reader.get(f"{page}?since=1")["html"])
    assert team.reader.get(f"{review}/pages/galley.toml", 400)["code"] == "not_a_document"


def test_a_proposal_is_a_draft_of_the_published_file(team, review):
    review.merge()
    made = team.writer.post(f"{PROJECT}/proposals", 201, path="README.md")
    assert (made["state"], made["title"]) == ("draft", "Change README.md")
    assert team.writer.get(f"{PROJECT}/reviews/{made['number']}/files/README.md") == README.encode()


def test_the_sample_comes_with_threads(team):
    made = team.outsider.post("/sample", 201)
    work()
    assert len(team.outsider.list(f"/projects/{made['project']}/reviews/1/threads")) == 2


def test_tasks_labels_milestones_and_the_history(team):
    review = team.open(description="- [ ] One\n- [ ] Two", run=False)
    assert team.writer.patch(f"{review}/tasks", index=1, done=True)["description"] == "- [ ] One\n- [x] Two"
    team.writer.patch(str(review), labels=["api"], milestone="1.0")
    assert {"name": "api"} in team.reader.list(f"{PROJECT}/labels")
    assert team.reader.list(f"{PROJECT}/milestones") == [{"name": "1.0"}]
    assert [e["kind"] for e in team.reader.list(f"{PROJECT}/events")] == [
        "project_created",
        *["member_set"] * 3,
    ]
