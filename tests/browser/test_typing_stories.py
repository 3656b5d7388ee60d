"""Typing on the page with other people, other keyboards and a bad connection."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.typist import Typist
from tests.support.waiting import wait_for

CODE = "wide code " * 9
TEXT = f"# We recieve it\n\nThe clint is very fast.\n\nשלום עולם\n\n```\n{CODE}\n```\n\nLast words.\n"


def own(page):
    return page.locator("[data-edits-kind=own]")


def test_typing_survives_undo_news_a_lost_connection_and_a_new_revision(stage, arrive):
    review, url = stage.open(TEXT)
    reviewer = stage.enter(arrive, "Reviewer", url)
    page, typist = reviewer.page, Typist(reviewer.page)
    typist.on("clint").type("client").on("very").type("so")
    expect(own(page)).to_have_count(2)
    typist.press("Control+z", 2)
    expect(own(page)).to_have_count(0)
    typist.press("Control+Shift+z")
    stage.comment(review, "The clint is", body="In your very words")
    expect(reviewer.card("In your very words")).to_be_visible()
    typist.type("s")
    assert typist.reading()[1] == "The clients is very fast."

    typist.is_saved()
    expect(own(page)).to_contain_text("clients")
    reviewer.click("Add a note", own(page))
    page.get_by_label("Note", exact=True).fill("A slip")
    reviewer.click("Add the note")
    expect(own(page).locator(".comment")).to_contain_text("A slip")

    page.route("**/typing/suggest", lambda route: route.abort())
    typist.after("Last words").type(" stand")
    reviewer.sees("cannot be reached", ".bar")
    stage.revise(review, "Intro.\n\n" + TEXT)
    page.unroute("**/typing/suggest")
    page.reload()
    reviewer.is_at(2)
    expect(page.locator("#document ins")).to_have_text(["clients", " stand"])

    page.get_by_role("combobox", name="Page").select_option("As it would be")
    reviewer.sees("Last words stand.", "#result")
    page.get_by_role("combobox", name="Page").select_option("Original")
    reviewer.sees("The clint is very fast.", "#document")


def test_other_keyboards_on_a_phone(stage, arrive):
    _, url = stage.open(TEXT)
    reviewer = stage.enter(arrive, "Reviewer", url, viewport={"width": 360, "height": 740})
    page, typist = reviewer.page, Typist(reviewer.page)
    ime = page.context.new_cdp_session(page)

    def compose(*steps, **replaced):
        for step in steps:
            ime.send(
                "Input.imeSetComposition", {"text": step, "selectionStart": 1, "selectionEnd": 1, **replaced}
            )
        ime.send("Input.insertText", {"text": steps[-1]})

    typist.on("very")
    compose("に", "にほん", "日本")
    compose("ご", "語")
    typist.after("recieve")  # a phone's keyboard takes up the word at the caret, and corrects it
    compose("receive", replacementStart=3, replacementEnd=10)
    typist.type("d")
    typist.on("עולם").type("חבר").press("Backspace").type("ל")
    assert typist.reading()[:3] == ["We received it", "The clint is 日本語 fast.", "שלום חבל"]
    expect(own(page)).to_have_count(3)
    heard = [
        node.get("name", {}).get("value", "").strip()
        for node in ime.send("Accessibility.getFullAXTree")["nodes"]
    ]
    assert {"insertion:", "end of insertion", "deletion:", "end of deletion"} <= set(heard)
    assert_accessible(page)
    page.locator("[data-sheet]").click()
    assert_accessible(page)


def test_a_writer_edits_and_settles_small_suggestions(stage, arrive):
    words = [f"w{number}x" for number in range(20)]
    review, url = stage.open(f"# Notes\n\n{' '.join(words)}\n\nWe recieve it.\n")
    for word in words:
        stage.comment(review, word, suggestion=word.upper())
    writer = stage.enter(arrive, "Writer", url)
    page = writer.page
    expect(page.locator("#document ins")).to_have_count(20)
    assert writer.card("W7X").bounding_box()["height"] < 36
    assert_accessible(page)
    page.locator("#document ins").last.click()
    card, mark = (page.locator(each).first.bounding_box() for each in (".card.active", "mark.active"))
    assert abs(card["y"] - mark["y"]) < 16

    writer.click("Editing")
    Typist(page).on("recieve").type("receive").after("Notes").press("Enter").type("A lead.")
    page.reload()
    writer.click("Save as revision 2")
    writer.is_at(2)
    expect(page.locator("#unsaved-edits")).to_be_hidden()
    text = stage.api.get(f"{review}/files/README.md").text
    assert text == f"# Notes\n\nA lead.\n\n{' '.join(words)}\n\nWe receive it.\n"


def test_an_empty_cell_takes_typing_and_a_second_enter_leaves_a_list(stage, arrive):
    review, url = stage.open(
        "Do:\n\n- Wash\n  - Rinse\n\n| Step | Time |\n| ---- | ---- |\n| Dry  |      |\n"
    )
    reviewer = stage.enter(arrive, "Reviewer", url)
    typist = Typist(reviewer.page).after("Rinse").press("Enter", 3).type("Then:")
    reviewer.page.locator("#document td").last.click()
    typist.type("1 hx").press("Backspace")
    assert typist.reading()[2:] == ["Rinse", "Then:", "Step", "Time", "Dry", "1 h"]
    reviewer.finish("Comment")
    stage.revise(review, stage.api.get(f"{review}/files/README.md").text.replace("Do:", "Do this:"))
    wait_for(lambda: all(each["placement"]["state"] == "same" for each in stage.threads(review)), 30)
    applied = stage.api.post(
        f"{review}/apply", json={"threads": [each["id"] for each in stage.threads(review)]}
    )
    assert applied.status_code == 201, applied.text
    assert stage.api.get(f"{review}/files/README.md").text == (
        "Do this:\n\n- Wash\n  - Rinse\n\nThen:\n\n| Step | Time |\n| ---- | ---- |\n| Dry  | 1 h  |\n"
    )


def test_a_long_page_is_typed_on_across_its_groups_of_blocks(stage, arrive):
    _, url = stage.open("".join(f"Step **{number}** is *quite* plain.\n\n" for number in range(250)))
    page = stage.enter(arrive, "Reviewer", url).page
    expect(page.locator("#document p")).to_have_count(250)
    height = page.locator("#document").bounding_box()["height"]
    typist = Typist(page)
    assert page.locator("#document").bounding_box()["height"] == pytest.approx(height, abs=1)
    first = page.locator("block-group").nth(2).locator("p").first.text_content()
    typist.before(first).press("ArrowLeft").type(" So").press("Delete").type(" ").press("Control+End").type(
        "!"
    )
    reading = typist.reading()
    assert (len(reading), reading[-1]) == (249, "Step 249 is quite plain.!")
    assert any(block.endswith(f"plain. So {first}") for block in reading)
