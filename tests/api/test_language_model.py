"""The model job, with the real model. The first run with `--all` downloads it, about 330 MB."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from reviewapp.cli import main
from reviewapp.engine import language_model
from reviewapp.engine.calls import TimeLimit
from rules.checks.builtin.grammar.word_choice import word_choice
from rules.checks.model_job import sentences_to_read
from rules.errors import RulesError
from tests.rules.findings import context_for

MODEL = "distilbert/distilroberta-base"
SLIP = "The package can be installed directory from the repository."
PAGE = f"# Tool\n\n{SLIP}\n\nThis section describes how to run the tests. You can sent a request to it.\n"


@pytest.fixture
def folder(pytestconfig):
    if not pytestconfig.getoption("all"):
        pytest.skip("It needs the model, so it runs only with --all.")
    return language_model.locate(MODEL)


def test_the_job_offers_an_unsafe_fix_and_reads_each_sentence_once(folder, team, settings, monkeypatch):
    settings.LANGUAGE_MODEL = MODEL
    read, run = [], TimeLimit.run

    def watched(limit, function, *args):
        if function is language_model.read:
            read.extend("".join(words) for words in args[1])
        return run(limit, function, *args)

    monkeypatch.setattr(TimeLimit, "run", watched)
    review = team.open(PAGE)
    assert len(read) == 3
    review.revise(f"{PAGE}\nImports should minimized if possible.\n")
    assert read[3:] == ["Imports should minimized if possible."]
    found = [finding for finding in review.findings() if finding["rule"] == "grammar.word_choice"]
    assert found[0]["fixes"] == ["directly"]
    assert not any("send" in finding["fixes"] for finding in found)  # a pattern has that one
    team.reviewer.post(f"{review}/checks", 202, jobs=["model"])


def test_the_command_line_reads_a_model_from_a_folder_and_fixes_nothing(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("GALLEY_LANGUAGE_MODEL", str(folder))
    (page := tmp_path / "a.md").write_text(SLIP)
    result = CliRunner().invoke(main, ["check", str(page), "--fix", "--format", "json"])
    assert [(row["rule"], row["fixes"]) for row in json.loads(result.stdout)] == [
        ("grammar.word_choice", ["directly"])
    ]
    assert page.read_text() == SLIP


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("The cache must cleared before each run.", "The cache must be cleared before each run."),
        ("Restart the server it when the file changes.", "Restart the server when the file changes."),
        ("Use the plain client, rather that a session.", "Use the plain client, rather than a session."),
        ("The server restarts when the file changes.", "The server restarts when the file changes."),
    ],
)
def test_a_word_is_added_left_out_or_replaced(folder, text, right):
    context = context_for(text)
    context = replace(context, choices=language_model.read(folder, sentences_to_read(context)))
    for hit in word_choice.check(context):
        text = text[: hit.start] + hit.fixes[0].text + text[hit.end :]
    assert text == right


def test_another_model_of_the_same_shape_is_refused(folder, monkeypatch):
    monkeypatch.setattr("rules.english.masked_model.MaskedModel.fingerprint", "another")
    with pytest.raises(RulesError, match=f"only {MODEL}"):
        language_model.load.__wrapped__(folder)


@pytest.mark.parametrize(
    ("files", "cause"), [((), "It lacks config.json"), (language_model.FILES, "damaged")]
)
def test_a_model_that_cannot_be_used_is_no_pass(team, settings, tmp_path, files, cause):
    for name in files:
        (tmp_path / name).write_text("{")
    settings.LANGUAGE_MODEL = str(tmp_path)
    [run] = [run for run in team.open(PAGE).now()["checks"]["runs"] if run["job"] == "model"]
    assert (run["state"], cause in run["error"]) == ("crashed", True)


def test_a_folder_that_is_not_there_is_not_asked_of_the_hub(tmp_path):
    with pytest.raises(RulesError, match="no such folder"):
        language_model.locate(str(tmp_path / "model"))


def test_only_paragraphs_that_the_base_lacks_are_read():
    base = context_for(PAGE.replace(SLIP, "It was another sentence before."))
    assert ["".join(words) for words in sentences_to_read(context_for(PAGE), base)] == [SLIP]
    assert sentences_to_read(context_for(PAGE, settings='rules = {"grammar.word_choice" = "off"}')) == []
