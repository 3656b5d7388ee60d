"""Commenting on a page of a site, part of which comes from other files."""

from playwright.sync_api import expect

from tests.browser.typist import Typist

SITE = {
    "docs/conf.py": "project = 'Kelp'\n",
    "docs/index.rst": "Kelp\n====\n\nOwn words first.\n\n"
    ".. include:: ../NEWS.rst\n   :start-after: .. begin\n\n"
    ".. literalinclude:: ../tide.py\n   :lines: 2\n\nSee :doc:`the guide <guide>`.\n",
    "docs/guide.md": "# Guide\n\n```{note}\nBoxed.\n```\n",
    "NEWS.rst": "Left out.\r\n\r\n.. begin\r\n\r\nIt is quite fast now.\r\n",
    "tide.py": "import time\nWAIT = 10\n",
}


def test_a_comment_on_included_words_lands_in_the_file_that_holds_them(stage, arrive):
    review, url = stage.open(SITE)
    writer = stage.enter(arrive, "Writer", f"{url}?file=docs/index.rst")
    expect(writer.page.locator("#document")).not_to_contain_text("Left out")
    writer.suggest("quite fast", "faster", send="Send now")
    writer.comment("WAIT", "Seconds?", "Send now")
    writer.comment("Own words", "Good.", "Send now")
    threads = [(thread["path"], thread["quote"]) for thread in stage.threads(review)]
    assert threads == [("NEWS.rst", "quite fast"), ("tide.py", "WAIT"), ("docs/index.rst", "Own words")]
    writer.page.reload()
    expect(writer.page.locator("#document mark.of-thread")).to_have_text(["Own words", "quite fast", "WAIT"])
    writer.click("Apply", writer.card("faster"))
    writer.sees("It is faster now.", "#document")
    assert stage.api.get(f"{review}/files/NEWS.rst").text == SITE["NEWS.rst"].replace("quite fast", "faster")

    writer.follow("the guide")
    expect(writer.page.locator(".admonition")).to_contain_text("Boxed.")
    writer.page.locator("#flavour summary").click()
    writer.sees("because of docs/conf.py")
    writer.click("Show as GitHub")
    expect(writer.page.locator("#document pre")).to_contain_text("Boxed.")


def test_typing_in_included_words_and_code_changes_their_files(stage, arrive):
    review, url = stage.open(SITE)
    reviewer = stage.enter(arrive, "Reviewer", f"{url}?file=docs/index.rst")
    typist = Typist(reviewer.page).on("quite").type("*so*").after("WAIT = 10").type("0 * 2")
    typist.on("Own").type("Our").is_saved()
    expect(reviewer.page.locator("[data-edits-kind=own]")).to_have_count(3)
    reviewer.page.get_by_role("combobox", name="Page").select_option("As it would be")
    for words in ("Our words first.", "It is *so* fast now.", "WAIT = 100 * 2"):
        reviewer.sees(words, "#result")
    reviewer.finish("Comment")
    stage.api.post(f"{review}/apply", json={"threads": [each["id"] for each in stage.threads(review)]})
    assert stage.api.get(f"{review}/files/NEWS.rst").text == SITE["NEWS.rst"].replace("quite", r"\*so\*")
    assert stage.api.get(f"{review}/files/tide.py").text == "import time\nWAIT = 100 * 2\n"
