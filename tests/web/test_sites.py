"""Reviews of a site's pages: their flavour, includes, and links from outside the review."""

import io
import json
import re
import zipfile
from importlib import import_module

import pytest
from django.apps import apps

from reviewapp.models import RevisionFile
from tests.support.team import PROJECT, work

MKDOCS = "site_name: A\nmarkdown_extensions: [admonition, pymdownx.snippets]\n"
BOXED = "!!! note\n    Boxed.\n"
SITE = {
    "mkdocs.yml": MKDOCS,
    "docs/guide.md": "# Guide\n\n## Install\n",
    "docs/index.md": "[a](guide.md#install)\n",
}


def page_of(person, review, path):
    return person.page(f"{review.url}?file={path}")


def published(team, files):
    review = team.open(files)
    review.approve()
    review.merge()
    work()


def test_the_flavour_is_shown_and_a_writer_can_change_it_for_one_file(team):
    review = team.open({"mkdocs.yml": MKDOCS, "README.md": BOXED, "docs/a.md": BOXED, "docs/b.md": BOXED})
    thread = review.comment("Boxed", path="docs/a.md")

    def boxed():
        work()
        return [
            "admonition-note" in page_of(team.writer, review, p)
            for p in ("README.md", "docs/a.md", "docs/b.md")
        ]

    assert boxed() == [False, True, True]
    assert "because of <code>mkdocs.yml</code>" in page_of(team.reviewer, review, "docs/a.md")
    team.writer.press(f"{review.url}flavour", path="docs/a.md", flavour="github")
    assert boxed() == [False, False, True]
    assert review.thread(thread)["placement"]["start"] == BOXED.index("Boxed")
    team.writer.press(f"{review.url}flavour", path="docs/a.md")
    team.owner.press("/p/docs/checks/save", flavour="mkdocs")
    assert boxed() == [True, True, True]
    team.owner.press("/p/docs/checks/save", flavour="")
    assert boxed() == [False, True, True]


def test_a_change_of_the_sites_settings_renders_its_pages_again(team):
    published(team, {"mkdocs.yml": MKDOCS, "docs/index.md": "# Home\n"})
    review = team.open({"docs/a.md": BOXED})
    assert "admonition-note" in page_of(team.writer, review, "docs/a.md")
    review.revise({"mkdocs.yml": "markdown_extensions: [tables]\n"})
    assert "admonition-note" not in page_of(team.writer, review, "docs/a.md")


def test_a_zip_gives_its_site_files_and_no_other_programs_settings(team):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for path, text in {
            "a.md": "# A\n",
            "doc/conf.py": "project = 'A'\n",
            "app/config.yml": "key: b\n",
        }.items():
            opened.writestr(path, text)
    made = team.writer.upload(f"{PROJECT}/reviews", {"site.zip": archive.getvalue()})
    files = team.writer.list(f"{PROJECT}/reviews/{made['number']}/files")
    assert [file["path"] for file in files] == ["a.md", "doc/conf.py"]


def test_includes_are_shown_with_their_own_offsets_and_a_loop_ends(team):
    page = '--8<-- "parts/a.md"\n\n--8<-- "../secret.md"\n\n--8<-- "gone.md"\n'
    review = team.open(
        {**SITE, "docs/page.md": page, "parts/a.md": 'Shared words.\n\n--8<-- "docs/page.md"\n'}
    )
    shown = page_of(team.reviewer, review, "docs/page.md")
    assert '<span data-s="1000000000" data-e="1000000013">Shared words.' in shown
    notes = re.findall(r'include-note">([^<]*)', shown)
    assert [word in note for word, note in zip(["loop", "outside", "not in"], notes, strict=True)] == [
        True
    ] * 3
    found = [each["message"] for each in review.findings("links.include") if each["path"] == "docs/page.md"]
    assert found == ["“parts/a.md” includes this page again, which is a loop."]


def test_renaming_a_heading_or_a_file_is_a_finding_while_a_published_page_links_to_it(team):
    published(team, SITE)
    review = team.open({"docs/guide.md": "# Guide\n\n## Installation\n"})
    [finding] = review.findings("links.inbound")
    assert (finding["line"], finding["severity"], finding["new"]) == (3, "error", True)
    assert finding["message"].startswith("docs/index.md links to “guide.md#install”")
    review.revise({"docs/guide.md": SITE["docs/guide.md"] + "\nMore.\n"})
    assert review.findings("links.inbound") == []
    review.revise(rename={"docs/guide.md": "docs/manual.md"})
    assert "docs/guide.md is renamed" in review.findings("links.inbound")[0]["message"]
    review.revise({"docs/index.md": "[a](manual.md#install)\n"})
    assert review.findings("links") == []


def test_a_reference_leads_to_its_page(team):
    files = {
        "conf.py": "project = 'A'\n",
        "a.rst": "See :ref:`this <start>`.\n",
        "b.rst": ".. _start:\n\nB\n=\n",
    }
    review = team.open(files)
    assert f'<a href="{review.url}?file=b.rst#user-content-start"' in page_of(team.reviewer, review, "a.rst")


def test_threads_from_before_a_page_was_read_as_its_sites_stay_on_their_words(team):
    text = '---\ntitle: Setup\n---\n\n{{% alert title="Note" %}}\nKeep the key safe.\n'
    text += "{{% /alert %}}\n\n## Next {#on}\n"
    review = team.open({"hugo.toml": "title = 'A'\n", "content/a.md": text})
    RevisionFile.objects.exclude(syntax="").update(syntax="github", settings={})  # as release 0.1.0 stored it
    quotes = ["Setup", "key safe", "Next", "/alert"]
    threads = [review.comment(words, path="content/a.md") for words in quotes]
    assert "{{% alert" in page_of(team.reviewer, review, "content/a.md")
    text = text.replace("Keep", "Always keep")
    review.revise({"content/a.md": text})
    shown = page_of(team.reviewer, review, "content/a.md")
    assert "{{% alert" not in shown
    placements = [review.thread(thread)["placement"] for thread in threads]
    assert [text[each["start"] : each["end"]] for each in placements] == quotes
    mapped = [(int(start), int(end)) for start, end in re.findall(r'data-s="(\d+)" data-e="(\d+)"', shown)]
    assert all(any(a <= each["start"] and each["end"] <= b for a, b in mapped) for each in placements[:3])


def test_a_review_that_only_deletes_fails_while_a_published_page_links_to_the_file(team):
    published(team, SITE)
    review = team.open({"docs/guide.md": "# Gone\n"})
    review.revise(delete=["docs/guide.md"])
    [failed] = [run for run in team.writer.get(f"{review}/checks")["runs"] if run["failed"]]
    assert failed["error"] == "docs/index.md links to docs/guide.md, which is renamed or deleted."
    assert failed["error"] in team.writer.page(f"{review.url}checks")
    review.approve()
    assert review.blockers() != []
    team.writer.press(f"{review.url}checks/dismiss")
    team.writer.post(f"{review}/checks", status=202)
    work()
    assert review.blockers() == []
    assert team.writer.patch(f"{review}/checks", dismissed=False)["failed"]
    review.revise({"docs/index.md": "No link.\n"})
    review.approve()
    assert review.blockers() == []


def test_a_review_can_be_opened_in_a_flavour(team):
    review = team.open({"a.md": BOXED, "b.rst": "Text.\n"}, flavour="mkdocs")
    assert "admonition-note" in page_of(team.writer, review, "a.md")
    assert team.owner.get(f"{PROJECT}/check-settings")["flavours"] == {"a.md": "mkdocs"}
    team.writer.post(f"{PROJECT}/reviews", 400, files=[{"path": "a.md", "content": "A"}], flavour="word")


@pytest.mark.parametrize(("site_file", "kept"), [("hugo.toml", None), ("site/mkdocs.yml", "github")])
def test_the_upgrade_clears_a_flavour_that_nobody_chose(team, site_file, kept):
    team.open({site_file: "# Settings\n", "a.md": "# A\n"}, run=False)
    team.owner.put(f"{PROJECT}/check-settings", flavour="github", vocabulary=["Tide"])
    import_module("reviewapp.migrations.0012_detect_flavours").forget_default_flavour(apps, None)
    stored = apps.get_model("reviewapp", "Project").objects.get().check_settings
    assert (stored.get("flavour"), stored["vocabulary"]) == (kept, ["Tide"])


def test_a_zip_brings_the_code_that_its_pages_include(team):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        opened.writestr("tide/docs/a.rst", ".. literalinclude:: ../src/shown.py\n\nSee other.py too.\n")
        opened.writestr("tide/src/shown.py", "level = 3\n")
        opened.writestr("tide/src/other.py", "key = 4\n")
    review = team.open({"site.zip": archive.getvalue()})
    assert [file["path"] for file in review.now()["left_out"]] == ["src/other.py"]
    assert "level" in page_of(team.writer, review, "docs/a.rst")


def test_fix_all_safe_mends_a_notebooks_prose_and_not_its_code(team):
    prose = {"cell_type": "markdown", "metadata": {}, "source": ["# Café\n", "\n", "We recieve the jobs."]}
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "source": ["# seperate"]}
    notebook = json.dumps({"cells": [prose, code], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    review = team.open({"tour.ipynb": notebook})
    team.writer.post(f"{review}/apply", 201, all_safe_fixes=True)
    assert review.text("tour.ipynb") == notebook.replace("recieve", "receive")
