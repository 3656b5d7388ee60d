"""`galley check` with a team's Vale set-up, and the real Vale."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from reviewapp.cli import main
from reviewapp.http import vale_packages
from rules.checks.vale import confinement, landlock
from tests.support.vale import HEDGES, INI, SET_UP, SPELLING, STYLE, zipped

pytestmark = pytest.mark.needs("vale")

SCRIPT = "extends: script\nmessage: a\nscope: raw\nscript: |\n  "


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def check(files, *arguments):
    """Return the result, and each finding as (rule, its words, its fixes)."""
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            Path(name).symlink_to(content)
        else:
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    result = CliRunner().invoke(main, ["check", ".", "--format=json", *arguments], catch_exceptions=False)
    texts = {
        row["path"]: Path(row["path"]).read_bytes().decode("utf-8-sig") for row in json.loads(result.stdout)
    }
    rows = json.loads(result.stdout)
    return result, [(r["rule"], texts[r["path"]][r["start"] : r["end"]], r["fixes"]) for r in rows]


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_findings_sit_on_their_words_with_a_link_and_a_fix(saved):
    page = "# Guide\n\nWeb site first. 🚀 Then `perhaps` the web site, perhaps.\n"
    files = {**SET_UP, "a.md": page, "b.rst": "It is a *web site*.\n", "c.txt": "A web site.\n"}
    result, found = check({path: saved(text) for path, text in files.items()})
    assert found == [
        ("vale.House.Terms", "Web site", ["Website"]),
        ("vale.House.Terms", "web site", ["website"]),
        ("vale.House.Hedges", "perhaps", []),
        ("vale.House.Terms", "web site", ["website"]),
    ]
    assert (result.exit_code, result.stderr) == (1, "")
    assert json.loads(result.stdout)[0]["message"].endswith(" https://example.com/terms")


def test_sections_levels_ignore_patterns_and_comments_hold():
    ini = f"{INI}TokenIgnores = (@@[^@]+@@)\n[old/*]\nHouse.Terms = NO\nHouse.Hedges = error\n"
    ini += "House.Retired = warning\n[*.xml]\nTransform = a.xsl\n"  # neither bears on these pages
    page = (
        "<!-- vale off -->\n\nA web site accross it.\n\n<!-- vale on -->\n\nSee @@a web site@@.\n\n"
        "<!-- vale House.Hedges = NO -->\n\nIt is perhaps so.\n\n"
        "<!-- galley-disable-next vale.House.Terms -->\n\nA web site.\n"
    )
    files = {**SET_UP, ".vale.ini": ini, "a.md": page, "old/b.md": "A web site, perhaps.\n"}
    result, found = check({f"docs/{path}": text for path, text in files.items()})
    assert (found, result.exit_code) == ([("vale.House.Hedges", "perhaps", [])], 1)
    assert check({"galley.toml": "[rules]\nvale.House.Hedges = 'notice'"})[0].exit_code == 0


def test_a_vocabulary_serves_both_tools_and_a_mistake_that_both_see_is_shown_once():
    ini = "StylesPath = styles\nVocab = Ours\n[*]\nBasedOnStyles = Vale\n"
    words = {"styles/config/vocabularies/Ours/accept.txt": "[Tt]eh\n"}
    _, found = check({".vale.ini": ini, **words, "a.md": "It works accross teh the the hosts.\n"})
    assert found == [
        ("vale.Vale.Spelling", "accross", ["across"]),
        ("vale.Vale.Repetition", "the the", ["the"]),
    ]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"styles/House/Bad.yml": HEDGES.replace("perhaps", "'(a'")}, "House.Bad cannot run: error parsing"),
        ({"styles/House/Bad.yml": "extends: ["}, "House.Bad cannot run: it is not valid YAML"),
        ({"styles/House/Bad.yml": "a: " + "[" * 100_000}, "House.Bad cannot run: it is not valid YAML"),
        ({"styles/House/Bad.yml": b"\x00\x01\x02"}, "styles/House/Bad.yml was not read"),
        (
            {"styles/House/Bad.yml": f"{SCRIPT}matches := [{{begin: 1, end: 9999}}]"},
            "House.Bad cannot run: a",
        ),
        ({"styles/House/Bad.yml": f"{SPELLING}ignore: [../../../a.txt]"}, "“ignore” may name a file outside"),
        ({"styles/House/Bad.yml": f"{SPELLING}DicPath: /words"}, "“DicPath” may name a file outside"),
        ({"styles/House/Bad.yml": f"{SPELLING}ignore: !!binary L3dvcmRz"}, "holds binary data"),
        ({"styles/.vale-config/a.txt": "NLPEndpoint = somewhere"}, "“NLPEndpoint” in .vale.ini was left"),
        ({"b.md": "---\ntitle: a: b\n---\n\nText.\n"}, "Vale could not check b.md: yaml"),
        ({".vale.ini": INI.replace("House", "House, Gone")}, "The style Gone is not in styles/"),
        ({".vale.ini": f"{INI}House.Gone = YES"}, "House.Gone cannot run"),
        ({".vale.ini": f"Vocab = Gone\n{INI}"}, "The vocabulary Gone"),
        ({".vale.ini": f"NLPEndpoint = somewhere\n{INI}"}, "“NLPEndpoint” in .vale.ini was left out"),
        (
            {".vale.ini": f"Packages = Google\n{INI}"},
            "The package Google is missing. Run `galley check --online`",
        ),
    ],
)
def test_what_cannot_run_is_named_and_is_no_pass_while_the_rest_runs(files, cause):
    result, found = check({**SET_UP, **files, "a.md": "It is perhaps so.\n"})
    assert cause in result.stderr
    assert [each for each in found if each[0].startswith("vale")] == [("vale.House.Hedges", "perhaps", [])]
    assert result.exit_code == 2


def test_actions_and_the_vocabulary_offer_replacements():
    def rule(token, name, *params):
        return HEDGES.replace("perhaps", token) + f"action: {{name: {name}, params: {[*params]}}}"

    files = {
        ".vale.ini": f"Vocab = Ours\n{INI}Vale.Terms = YES\n",
        "styles/config/vocabularies/Ours/accept.txt": "TideWatch\n",
        "styles/config/actions/Up.tengo": 'suggestions := [import("text").to_upper(match)]',
        "styles/House/Up.yml": rule("ssh", "suggest", "Up.tengo"),
        "styles/House/Hyphen.yml": rule("fully-grown", "edit", "regex", "-", " "),
        "styles/House/Auto.yml": rule("auto-run", "convert", "simple"),
    }
    _, found = check({**files, "a.md": "Let tidewatch auto-run a fully-grown job by ssh.\n"})
    assert [fixes for _, _, fixes in found] == [["TideWatch"], ["auto run"], ["fully grown"], ["SSH"]]


def test_alerts_that_vale_cannot_place_each_find_their_own_words():
    page = "| A |\n| - |\n" + f"| {'So it goes. ' * 30}A web **site** is up. |\n" * 2
    _, found = check({**SET_UP, "a.md": page})
    assert [words for rule, words, _ in found if rule.startswith("vale")] == ["web **site"] * 2


def test_a_notebook_is_checked_in_its_cells_and_not_in_its_outputs():
    output = {"output_type": "stream", "name": "stdout", "text": ["It is perhaps so."]}
    cells = [
        {"cell_type": "markdown", "source": ["# A\n", "\n", "See the web site."]},
        {"cell_type": "code", "source": ["run()"], "outputs": [output]},
    ]
    notebook = json.dumps({"cells": cells, "nbformat": 4}, indent=1)
    _, found = check({**SET_UP, ".vale.ini": INI.replace("rst", "ipynb"), "a.ipynb": notebook})
    assert found == [("vale.House.Terms", "web site", ["website"])]


def test_word_lists_are_read_wherever_they_lie_in_the_project_and_are_no_documents():
    files = {
        ".vale.ini": INI,
        "styles/House/Words.yml": f"{SPELLING}ignore:\n  - .words # ours\n  - ../tools/more.txt\n",
        ".words": "frobnitz\n",
        "tools/more.txt": "zorkmid\naccross\n",
    }
    _, found = check({**files, "a.md": "The frobnitz costs a zorkmid or a blorple.\n"})
    assert found == [("vale.House.Words", "blorple", [])]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({".vale.ini": INI.replace("styles", "../styles")}, "StylesPath in .vale.ini is outside the project"),
        ({"styles": Path("../styles")}, "The style House is not in"),
        ({"styles/House/Terms.yml": Path("../../../styles/House/Terms.yml")}, "Terms.yml was not read"),
        ({".vale.ini": f"Packages = ../styles/House\n{INI}"}, "Its path is outside the project"),
    ],
)
def test_styles_outside_the_repository_are_not_read(files, cause):
    outside = {f"../styles/{path}": text for path, text in STYLE.items()}
    result, found = check({**outside, ".vale.ini": INI, **files, "a.md": "A web site.\n"})
    assert (found, result.exit_code) == ([], 2)
    assert cause in result.stderr


def test_links_within_the_repository_are_followed():
    shared = {f"shared/{path}": text for path, text in STYLE.items()}
    links = {"styles/House": Path("../shared/House"), "styles/again": Path()}
    result, found = check({**shared, **links, ".vale.ini": INI, "a.md": "It is perhaps so.\n"})
    assert (found, result.stderr) == ([("vale.House.Hedges", "perhaps", [])], "")


@pytest.mark.needs("asciidoctor")
def test_a_page_cannot_make_vale_include_another_file(tmp_path, monkeypatch):
    monkeypatch.setattr(landlock, "is_available", lambda: False)
    (other := tmp_path / "other.txt").write_text("A web site.\n")
    ini = "StylesPath = styles\n[asciidoctor]\nsafe-mode-level = 0\n[*]\nBasedOnStyles = House\n"
    pages = {"a.rst": f".. include:: {other}\n\nperhaps\n", "a.adoc": f"include::{other}[]\n\nperhaps\n"}
    _, found = check({**SET_UP, ".vale.ini": ini, **pages})
    assert [rule for rule, _, _ in found if rule.startswith("vale")] == ["vale.House.Hedges"] * 2


@pytest.mark.skipif(not landlock.is_available(), reason="The kernel has no Landlock.")
@pytest.mark.parametrize("has_landlock", [True, False])
def test_the_kernel_stops_what_the_copy_would_let_through(has_landlock, tmp_path, site, monkeypatch):
    monkeypatch.setattr(landlock, "is_available", lambda: has_landlock)
    monkeypatch.setattr(confinement, "_ABSOLUTE", re.compile("(?!)"))
    monkeypatch.setattr(confinement, "_REFUSED", ())
    (words := tmp_path / "words.txt").write_text("frobnitz\n")
    files = {".vale.ini": INI, "styles/House/Words.yml": f"{SPELLING}ignore: {words}"}
    result, _ = check({**files, "a.md": "It is a frobnitz.\n"})
    assert ("permission denied" in result.stderr) == has_landlock
    sentences = "extends: existence\nmessage: a\nscope: sentence\ntokens: [is]"
    check({".vale.ini": f"NLPEndpoint = {site.url}\n{INI}Lang = de\n", "styles/House/Is.yml": sentences})
    assert bool(site.asked or site.posted) != has_landlock


def test_a_package_is_fetched_by_its_name_in_vales_library_and_kept(site, monkeypatch):
    library = [{"name": "House", "url": site.serve("/latest/House.zip", zipped(STYLE))}]
    monkeypatch.setattr(vale_packages, "LIBRARY", site.serve("/library.json", json.dumps(library).encode()))
    files = {".vale.ini": f"Packages = House\n{INI}", "a.md": "It is perhaps so.\n"}
    assert check(files, "--online")[1] == check(files)[1] == [("vale.House.Hedges", "perhaps", [])]
    assert site.asked == ["/library.json", "/latest/House.zip"]
    result, _ = check({".vale.ini": f"Packages = Other\n{INI}"}, "--online")
    assert (result.exit_code, "library has no package of that name" in result.stderr) == (2, True)


def test_a_package_brings_its_styles_and_its_own_settings():
    package = zipped({f"Ours/{path}": text for path, text in SET_UP.items()})
    result, found = check(
        {".vale.ini": "Packages = Ours.zip\n", "Ours.zip": package, "a.md": "A web site.\n"}
    )
    assert (found, result.stderr) == ([("vale.House.Terms", "web site", ["website"])], "")


def test_without_vale_the_check_is_no_pass_unless_it_is_turned_off(monkeypatch):
    monkeypatch.setenv("PATH", "")
    result, _ = check({**SET_UP, "a.md": "A web site.\n"})
    assert (result.exit_code, "Vale is not installed" in result.stderr) == (2, True)
    assert check({"galley.toml": "[rules]\nvale = 'off'"})[0].exit_code == 0
