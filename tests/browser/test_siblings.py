"""Saying it once: siblings, a template and drift."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.siblings.readmes import SLIP, readme
from tests.support.server import checked


def open_file_menu(person):
    person.page.get_by_label("More about this file").click()


def test_a_suggestion_goes_to_its_siblings_and_to_a_later_review(stage, arrive):
    review, url = stage.open(
        {"README.md": readme("Kelp"), "cli.md": readme("Reef"), "web.md": readme("Wrack")}
    )
    reviewer = stage.enter(arrive, "Reviewer", url)
    reviewer.suggest(SLIP, "across", "A slip.", send="Send now")
    reviewer.comment("10 seconds", "Why so long?", send="Send now")
    expect(reviewer.card("Why so long?")).not_to_contain_text("Also in")
    reviewer.click("Also in 2 other files")
    reviewer.sees(f"one Reef server {SLIP} all", "#dialog")
    assert_accessible(reviewer.page)
    reviewer.dialog.get_by_label("web.md").uncheck()
    reviewer.click("Copy to the chosen places")
    expect(reviewer.card("A slip.")).to_contain_text("1 linked copy")
    assert [thread["path"] for thread in stage.threads(review)] == ["README.md", "README.md", "cli.md"]
    reviewer.follow("cli.md")
    expect(reviewer.card("A slip.")).to_contain_text("Copied from another thread")
    assert reviewer.highlight("A slip.") == SLIP

    _, later = stage.open({"new.md": readme("Dulse")})
    reviewer.page.goto(later)
    open_file_menu(reviewer)
    reviewer.click("Apply my comments from…")
    reviewer.sees("Why so long?", "#unplaced")
    assert_accessible(reviewer.page)
    reviewer.click("Copy to the chosen places")
    expect(reviewer.card("A slip.")).to_have_count(1)


def test_a_template_finds_what_is_left_of_it_and_drift_offers_a_siblings_fix(stage, arrive):
    shared = "Each worker keep its own copy of the cache."
    template = "# [Tool name]\n\n## Install\n\nList the steps that a new user takes.\n\n## Limits\n"
    ours = f"# Kelp\n\n## Install\n\nList all the steps that new users take.\n\n{shared}\n"
    review, url = stage.open({"README.md": ours, "start.md": template, "web.md": shared})
    writer = stage.enter(arrive, "Writer", f"{url}?file=start.md")
    open_file_menu(writer)
    writer.click("Use as the project’s template…")
    writer.sees("README.md in #", "#dialog")
    assert_accessible(writer.page)
    writer.click("Use as the template")
    expect(writer.dialog).to_be_hidden()
    stage.revise(review, shared.replace("keep", "keeps"), "web.md")
    checked(stage.api, review)

    writer.page.goto(f"{url}checks")
    writer.sees("This instruction is left over from the template.")
    writer.sees("The template's section “Limits” is missing.")
    [drift] = [
        f for f in stage.api.get(f"{review}/findings").json()["results"] if f["rule"] == "consistency.drift"
    ]
    writer.page.goto(f"{url}findings/{drift['id']}")
    writer.card("changed “keep” to “keeps”").get_by_role("button", name="keeps").click()
    writer.is_at(3)
    assert stage.api.get(f"{review}/files/README.md").text == ours.replace("keep", "keeps")
