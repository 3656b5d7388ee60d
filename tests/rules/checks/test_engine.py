from dataclasses import replace

import pytest

from rules.checks import engine
from rules.checks.config import Config
from rules.checks.engine import MAX_FINDINGS, all_rules, level_of, run_category
from rules.checks.finding import Hit
from rules.checks.styles import preset
from rules.formats.registry import FORMATS
from tests.rules.findings import assert_flags, context_for, findings_of

RULES = {rule.id: rule for rule in all_rules()}
TODO = "hygiene.todo"


def with_check(monkeypatch, check):
    monkeypatch.setattr(engine, "rules_of", lambda category: (replace(RULES[TODO], check=check),))


def prints(text, name="README.md", rule=TODO):
    return [finding.fingerprint for finding in findings_of(rule, text, name)]


@pytest.mark.parametrize(
    ("id", "levels", "severity"),
    [
        ("links.anchor", {}, "error"),
        ("links.anchor", {"links.anchor": "notice"}, "notice"),
        ("links.anchor", {"links.anchor": "off"}, None),
        ("links.anchor", {"links": "off"}, None),
        ("links.anchor", {"links": "warning"}, "warning"),
        ("links.anchor", {"links": "off", "links.anchor": "on"}, "error"),
        ("structure.single_title", {}, None),
        ("structure.single_title", {"structure": "error"}, None),
        ("structure.single_title", {"structure.single_title": "on"}, "warning"),
    ],
)
def test_levels(id, levels, severity):
    assert level_of(RULES[id], Config(rules=levels)) == severity


@pytest.mark.parametrize("name", ["google", "microsoft"])
def test_a_preset_wakes_rules_unless_they_are_turned_off(name):
    woken = [RULES[id] for id, level in preset(name).items() if level != "off" and not RULES[id].default]
    assert woken
    for rule in woken:
        assert level_of(rule, Config(preset=name))
        assert level_of(rule, Config(preset=name, rules={rule.id: "off"})) is None


def test_findings_come_in_the_documents_order():
    found = findings_of("hygiene", "a\u200bb TODO: c [Your Name] d\u202e")
    assert [finding.rule.partition(".")[2] for finding in found] == [
        "hidden_character",
        "todo",
        "placeholder",
        "bidi",
    ]


def test_a_crash_is_no_pass(monkeypatch):
    with_check(monkeypatch, lambda context: [1 / 0])
    with pytest.raises(ZeroDivisionError):
        run_category("hygiene", context_for("Text."))


def test_a_span_outside_the_document_is_a_crash(monkeypatch):
    with_check(monkeypatch, lambda context: [Hit(0, 99, "Too far.")])
    with pytest.raises(ValueError, match="not in the document"):
        run_category("hygiene", context_for("Text."))


def test_a_hit_can_only_be_milder_than_its_rule(monkeypatch):
    with_check(
        monkeypatch, lambda context: [Hit(0, 1, "A.", severity="error"), Hit(1, 2, "B.", severity="notice")]
    )
    assert [finding.severity for finding in run_category("hygiene", context_for("Text."))] == [
        "warning",
        "notice",
    ]


def test_a_flood_is_capped_with_a_notice():
    *shown, more = findings_of(TODO, "TODO: this.\n\n" * (MAX_FINDINGS + 7))
    assert len(shown) == MAX_FINDINGS
    assert (more.severity, more.fixes) == ("notice", ())
    assert "7 more" in more.message
    assert len({finding.fingerprint for finding in (*shown, more)}) == MAX_FINDINGS + 1


def test_a_fingerprint_survives_edits_rewrapping_and_renames():
    before = prints("# Guide\n\n> Set the limit. TODO: say which one is best.")
    assert before == prints(
        "# Manual\n\nNew text.\r\n\r\n> Set the\r\n> limit. TODO:\r\n> say which is.", "b.md"
    )


def test_a_fingerprint_survives_a_wrap_inside_the_span():
    rule = "hygiene.author_note"
    assert (
        prints("> Describe the data here.", rule=rule)
        == prints("> Describe the\n> data here.", rule=rule)
        != []
    )


def test_twins_differ_and_stay_put_when_an_earlier_one_is_fixed():
    twin = "Set the limit. TODO: say which.\n\n"
    three = prints(twin * 3)
    assert len(set(three)) == 3
    assert prints("Set the limit.\n\n" + twin * 2) == three[1:]


def test_a_fingerprint_stays_when_a_later_occurrence_or_a_neighbour_is_fixed():
    first, _ = prints("Set teh limit. TODO: say whcih.\n\nRun it. TODO: say how.")
    assert prints("Set the limit. TODO: say which.\n\nRun it.") == [first]


@pytest.mark.parametrize(
    "text",
    [
        "⟦TODO⟧: a\n\n<!-- galley-disable hygiene.todo -->\n\nTODO: b\n\n<!-- galley-enable -->\n\n⟦TODO⟧: c",
        "<!-- galley-disable links, hygiene: a draft -->\n\nTODO: a",
        "<!-- galley-disable -->\n\nTODO: a\n\n<!-- galley-enable hygiene.todo -->\n\n⟦TODO⟧: b",
        "<!-- galley-disable links -->\n\n⟦TODO⟧: a",
        "<!-- galley-disable-next -->\nOne\nTODO: a\n\n⟦TODO⟧: b",
        "TODO: a <!-- galley-disable-line hygiene.todo -->\n⟦TODO⟧: b",
        "TODO: a\n\n<!-- galley-disable-file hygiene -->",
        "`<!-- galley-disable -->`\n\n⟦TODO⟧: a",
    ],
)
def test_silencing_in_markdown(text):
    assert_flags(TODO, text)


def test_silencing_in_restructuredtext():
    assert_flags(TODO, ".. galley-disable-next hygiene.todo\n\nTODO: a\n\n⟦TODO⟧: b", "a.rst")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("It is\nall teh line\nhere.", ("all ", "teh", " line")),
        ("Restart all teh old servers now.", ("…all ", "teh", " old…")),
    ],
)
def test_a_finding_is_shown_with_whole_words_of_its_line(text, shown):
    at = text.index("teh")
    assert FORMATS["github"].in_its_line(text, at, at + 3, 7) == shown
