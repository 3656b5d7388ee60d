import json
import re

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.typist import Typist

PHONE = {"width": 360, "height": 740}


def page_of(name, verb="keeps"):
    filler = "".join(f"Step {number} of {name} is plain.\n\n" for number in range(25))
    return (
        f"# The {name} page\n\n{filler}The {name} tool {verb} its files.\n\n{filler.replace('Step', 'Note')}"
    )


NAMES = ["amber", "birch", "cedar", "dune", "elder", "fern", "gorse", "hazel"]


def open_many(stage):
    review, url = stage.open({f"docs/{name}.md": page_of(name) for name in NAMES})
    files = [{"path": f"docs/{name}.md", "content": page_of(name, "stores")} for name in NAMES]
    stage.api.post(f"{review}/revisions", json={"files": files}).raise_for_status()
    return review, url


def assert_accessible_at_any_width(page):
    assert_accessible(page)
    wide = page.viewport_size
    page.set_viewport_size(PHONE)
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.set_viewport_size(wide)


def test_all_changes_loads_as_it_is_read_and_takes_comments_in_any_file(stage, arrive):
    review, url = open_many(stage)
    stage.comment(review, "Note 20 of hazel", "docs/hazel.md", body="Far down.")
    writer = stage.enter(arrive, "Writer", url)
    writer.follow("All changes")
    page, last = writer.page, writer.page.locator(".changed-file").last
    writer.sees("The amber tool", "#document")
    expect(last).not_to_contain_text("tool")
    expect(page.locator("#document")).not_to_contain_text("Step 3 of amber")
    writer.click("Show 24 unchanged blocks")
    writer.sees("Step 3 of amber", "#document")

    page.keyboard.press("n")
    expect(page.locator(".of-thread", has_text="Note 20 of hazel")).to_be_in_viewport()
    expect(writer.card("Far down.")).to_be_in_viewport()
    writer.suggest("hazel tool", "hazel program", send="Send now")
    last.locator("del", has_text="keeps").select_text()
    writer.write_comment("Why not this?")
    threads = stage.threads(review)
    assert [thread["path"] for thread in threads] == ["docs/hazel.md"] * 3
    expect(writer.card("Why not this?")).to_contain_text("The hazel tool keeps its files.")
    assert_accessible_at_any_width(page)

    # A new revision leaves the reader in the same file.
    writer.card("program").click()
    page.keyboard.press("a")
    writer.is_at(3)
    expect(last.locator("ins", has_text="program")).to_be_in_viewport()
    assert "The hazel program stores" in stage.api.get(f"{review}/files/docs/hazel.md").text

    # A thread that begins in a folded passage opens it.
    stage.comment(review, "Step 9 of hazel", "docs/hazel.md", body="Live.")
    expect(last.locator(".of-thread", has_text="Step 9 of hazel")).to_be_visible()


def test_all_changes_takes_typing_and_underlines_findings_in_any_file(stage, arrive):
    review, url = open_many(stage)
    stage.revise(review, page_of("cedar", "recieves"), "docs/cedar.md")
    reviewer = stage.enter(arrive, "Reviewer", url + "changes?since=1")
    reviewer.follow("All changes")
    page = reviewer.page
    reviewer.sees("The birch tool", "#document")
    typist = Typist(page).after("amber tool").type("s").after("birch tool").press("Enter").type("It")
    typist.is_saved()
    expect(page.locator("[data-edits-kind=own]")).to_have_count(2)
    reviewer.click("Commenting")
    page.locator("mark.of-finding", has_text="recieves").click()
    expect(page.locator(".card.finding")).to_contain_text("receives")
    reviewer.finish("Comment")
    threads = [thread["id"] for thread in stage.threads(review)]
    stage.api.post(f"{review}/apply", json={"threads": threads}).raise_for_status()
    assert "The amber tools stores" in stage.api.get(f"{review}/files/docs/amber.md").text
    assert "The birch tool\n\nIt stores" in stage.api.get(f"{review}/files/docs/birch.md").text


def test_keys_go_from_file_to_file_and_search_goes_to_the_words(stage, arrive):
    review, url = open_many(stage)
    stage.comment(review, "amber tool", "docs/amber.md", body="First thought.")
    stage.comment(review, "fern tool", "docs/fern.md", body="Second thought.")
    person = stage.enter(arrive, "Reviewer", url + "changes?since=1")
    page, current = person.page, person.page.locator(".tree [aria-current]")

    def press_and_reach(key, name):
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(current).to_contain_text(name)

    fern = page.locator(".tree a", has_text="fern")
    expect(fern).to_contain_text("1 unread")
    page.keyboard.press("n")
    expect(person.card("First thought")).to_be_focused()
    press_and_reach("n", "fern")
    expect(person.card("Second thought")).to_be_focused()
    expect(fern).not_to_contain_text("unread")
    press_and_reach("v", "gorse")
    person.sees("1 of 8 viewed", "#files")
    press_and_reach(",", "fern")
    page.keyboard.press("]")
    expect(page.locator("#document ins")).to_be_in_viewport()
    press_and_reach("]", "gorse")
    expect(page.locator("#document ins")).to_be_in_viewport()

    page.keyboard.press("f")
    page.keyboard.type("CED")
    expect(page.locator(".tree a:visible")).to_have_count(1)
    press_and_reach("Enter", "cedar")

    with page.expect_navigation():
        page.keyboard.press("/")
    page.get_by_label("Search this review").fill("note 24 dun")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert_accessible_at_any_width(page)
    person.follow("Note 24 of dune")
    expect(page.locator("#document p", has_text="Note 24 of dune")).to_be_in_viewport()
    assert page.evaluate("String(getSelection())") == "Note 24"

    page.goto("/p/docs/?q=gorse+stores")
    expect(page.locator(".review-row .match").first).to_contain_text(
        re.compile("docs/gorse.md.*The gorse tool stores")
    )


def test_the_editor_scrolls_to_a_finding_and_its_preview_follows(stage, arrive):
    text = page_of("amber") * 2 + "We recieve 😀 it.\n\n" + page_of("birch")
    review, url = stage.open(text.replace("\n", "\r\n"))
    writer = stage.enter(arrive, "Writer", url + "edit")
    page, finding = writer.page, writer.page.locator(".editor-findings li", has_text="recieve")
    expect(page.locator(".cm-header").first).to_contain_text("The amber page")
    finding.get_by_role("button").first.click()
    expect(page.locator(".finding-underline", has_text="recieve")).to_be_in_viewport()
    expect(page.locator("#preview p", has_text="recieve")).to_be_in_viewport()

    page.keyboard.press("Control+Home")
    expect(page.locator("#preview h1").first).to_be_in_viewport()
    writer.click("Fix", finding)
    expect(page.locator(".CodeMirror-line", has_text="We receive")).to_be_in_viewport()

    page.keyboard.press("Control+f")
    page.get_by_role("textbox", name="Find").fill("of BIRCH is")
    writer.sees("1 of 50", ".find")
    page.get_by_label("Replace with").fill("$& (a)")
    writer.click("Replace all")
    assert_accessible_at_any_width(page)
    with page.expect_navigation():
        writer.click("Save as a revision")
    saved = text.replace("recieve", "receive").replace("of birch is", "$& (a)").replace("\n", "\r\n")
    assert stage.api.get(f"{review}/files/README.md").text == saved


def test_a_fix_in_a_notebook_leaves_it_json(stage, arrive):
    def notebook(*lines):
        cell = {"cell_type": "markdown", "metadata": {}, "source": list(lines)}
        return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}, indent=1)

    _, url = stage.open({"a.ipynb": notebook('Open "café" in the\n', "the menu.")})
    writer = stage.enter(arrive, "Writer", url + "edit")
    before = writer.source.input_value()
    writer.click("Fix", writer.page.locator("#preview"))
    expect(writer.source).not_to_have_value(before)
    [cell] = json.loads(writer.source.input_value())["cells"]
    assert "".join(cell["source"]).split() == ["Open", '"café"', "in", "the", "menu."]


def test_keys_reach_the_last_of_many_threads_in_another_file_and_go_on_from_the_screen(stage, arrive):
    review, url = stage.open({"a.md": page_of("amber"), "b.md": page_of("birch")})
    for number in range(8):
        stage.comment(review, f"Step {number}", "a.md", body=f"Thought {number}.")
    person = stage.enter(arrive, "Reviewer", url + "?file=b.md")
    person.page.keyboard.press("p")
    expect(person.card("Thought 7.")).to_be_focused()
    person.page.keyboard.press("Escape")
    person.page.get_by_text("Step 5 of").evaluate("(it) => scrollBy(0, it.getBoundingClientRect().top - 100)")
    person.page.keyboard.press("n")
    expect(person.card("Thought 5.")).to_be_focused()
