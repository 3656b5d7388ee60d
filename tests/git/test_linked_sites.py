"""A site in a linked repository, of which the review holds only a part."""

import re
from html import unescape
from pathlib import Path

import pytest

from tests.support.linking import link
from tests.support.vale import INI, SET_UP, SPELLING

SPHINX = {
    "README.md": "# Kelp\n\n(not-a-label)=\n",
    "NEWS.rst": "Shared words.\n",
    "docs/conf.py": "extensions = ['myst_parser']\n",
    "docs/guide.rst": ".. _start:\n\nGuide\n=====\n\n.. include:: ../NEWS.rst\n\n:ref:`faq`, :ref:`gone`\n",
    "docs/faq.md": "(faq)=\n# FAQ\n\nSee {ref}`start`.\n",
    "app/config.yml": "password: a\n",
}


def test_a_page_gets_its_settings_its_includes_and_the_labels_of_its_site(team, host):
    review = link(team, f"{host.repo(SPHINX).page}/blob/main/docs/guide.rst")
    assert review.paths() == ["NEWS.rst", "docs/conf.py", "docs/guide.rst"]
    assert "Shared words." in team.reviewer.page(f"{review.url}?file=docs/guide.rst")
    assert [each["message"] for each in review.findings("links")] == [
        "No page of the site defines the label “gone”."
    ]
    review.revise({"docs/guide.rst": ".. _begin:\n\nGuide\n=====\n"})
    assert [each["message"][:28] for each in review.findings("links")] == ["docs/faq.md links to “start”"]


def test_a_commit_that_renames_a_heading_is_told_of_the_page_that_links_to_it(team, host):
    files = {"mkdocs.yaml": "site_name: A\n", "docs/a.md": "## Install\n", "docs/b.md": "[a](/a/#install)\n"}
    repo = host.repo(files)
    repo.commit({"docs/a.md": "## Setup\n\n!!! note\n    Boxed.\n"})
    review = link(team, f"{repo.page}/commit/{repo.tip()}")
    assert "admonition-note" in team.reviewer.page(review.url)
    assert [(each["rule"], each["new"]) for each in review.findings("links")] == [("links.inbound", True)]


def test_a_link_to_another_file_of_the_repository_opens_it_for_members(team, host):
    repo = host.repo(
        {"README.md": "See [the code](src/a.py).\n", "src/a.py": "WAIT = 10\n", "b.py": "KEY = 1\n"}
    )
    review = link(team, repo.url)
    address = unescape(re.search(r'href="([^"]*git/file[^"]*)"', team.reviewer.page(review.url))[1])
    assert team.reviewer.page(address) == "WAIT = 10\n"
    assert (
        team.reviewer.browser.get(address.replace("src/a.py", "b.py").replace("src%2Fa", "b")).status_code
        == 302
    )
    draft = {"path": "README.md", "revision": 1, "start": 0, "end": 3, "suggestion": "[key](b.py)"}
    preview = team.reviewer.press(f"{review.url}compose/suggestion", **draft)
    assert (b"key" in preview.content, b"git/file" in preview.content) == (True, False)


@pytest.mark.needs("vale")
def test_a_page_is_checked_by_its_repositorys_vale_set_up(team, host):
    repo = host.repo({**SET_UP, "docs/a.md": "# A\n\nThe web site is up.\n"})
    review = link(team, f"{repo.page}/blob/main/docs/a.md")
    assert review.paths() == ["docs/a.md"]
    assert [each["rule"] for each in review.findings("vale")] == ["vale.House.Terms"]
    repo.commit({".vale.ini": f"{INI}House.Terms = NO\n"})
    review.sync()
    assert review.findings("vale") == []


@pytest.mark.needs("vale")
def test_a_set_up_may_have_links_empty_lists_and_word_lists_beside_it(team, host):
    files = {
        ".vale.ini": Path("tools/settings"),
        "tools/settings": f"Vocab = Ours\n{INI}",
        "styles/House": Path("../tools/rules"),
        "tools/rules/Words.yml": f"{SPELLING}ignore: .words\n",
        "styles/config/vocabularies/Ours/accept.txt": "",
        ".words": "frobnitz\n",
    }
    repo = host.repo({**files, "a.md": "# A\n\nA blorple has the frobnitz.\n"})
    review = link(team, f"{repo.page}/blob/main/a.md")
    assert [each["message"] for each in review.findings("vale")] == ["Is 'blorple' a word?"]
    assert not any(run["error"] for run in team.writer.get(f"{review}/checks")["runs"])
    repo.commit({"tools/rules/Other.yml": Path("../../../Other.yml")})
    review.sync()
    errors = [run["error"] for run in team.writer.get(f"{review}/checks")["runs"]]
    assert "styles/House/Other.yml was not read" in "".join(errors)
