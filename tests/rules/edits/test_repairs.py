"""The page differs only in the suggested words. ⟦ ⟧ marks the span that is replaced."""

import pytest

import rules
from rules.edits import Change, Meaning, apply_edits, plan, plan_batch, with_one_space
from rules.errors import RulesError
from tests.rules.edits.test_plan import selected, suggest

GUIDE = "\n\n[the guide]: https://example.com\n"
TARGETS = "\n\n.. _PHP Faker: https://example.com/a\n.. _Python: https://example.com/b\n"

MARKDOWN = {
    "a reference's label": ("Read [the ⟦guide⟧]." + GUIDE, "manual", "Read [the manual][the guide]." + GUIDE),
    "a collapsed reference": ("[⟦the⟧ guide][]" + GUIDE, "a", "[a guide][the guide]" + GUIDE),
    "a reference inside the span": (
        "⟦Read [the guide] now⟧." + GUIDE,
        "See [the manual] later",
        "See [the manual][the guide] later." + GUIDE,
    ),
    "markup in a reference": ("[the ⟦guide⟧]" + GUIDE, "`docs`", "[the `docs`][the guide]" + GUIDE),
    "an image's label": ("![the ⟦guide⟧]" + GUIDE, "map", "![the map][the guide]" + GUIDE),
    "a number that comes to open a line": (
        "Set it to\n⟦about ⟧1. Then run.",
        "",
        "Set it to\n1\\. Then run.",
    ),
    "a year at the start": ("⟦Last year⟧. Then", "2024", "2024\\. Then"),
    "a dash that opens a line": ("One\n⟦and⟧ two", "-", "One\n\\- two"),
    "an emptied item": ("- Formats\n  - ⟦Old one⟧\n  - New one", "", "- Formats\n  - New one"),
    "an emptied last item": ("1. a\n2. **⟦b⟧**", "", "1. a"),
    "an emptied first step": ("1. ⟦a⟧\n2. b\n", "", "1. b\n"),
    "an item's emptied line": ("- a\n  ⟦b⟧\n- c\n", "", "- a\n- c\n"),
    "an emptied first cell": ("h | i\n-|-\n⟦a⟧ | b\n", "", "h | i\n-|-\n| | b\n"),
    "an emptied task": ("- [ ] ⟦a⟧\n- [x] b\n", "", "- [x] b\n"),
    "two emptied items": ("- ⟦a\n- b⟧\n- c\n", "", "- c\n"),
    "an emptied item with items": ("- ⟦a⟧\n  - b\n", "", "- \n  - b\n"),
    "an emptied heading": ("a\n\n## ⟦b⟧\n\nc\n", "", "a\n\nc\n"),
    "an emptied line": ("> a\n> ⟦b⟧\n> c\n", "", "> a\n> c\n"),
    "spaces that would break the line": ("a ⟦b⟧ \nc", "", "a \nc"),
    "punctuation before a closing delimiter": (
        "**⟦注意⟧**这是文本。",
        "注意：",
        "<strong>注意：</strong>这是文本。",
    ),
    "underscores that end up in a word": ("un⟦ ⟧_real_", "", "un*real*"),
    "a star that finds a partner": ("⟦six⟧ or 4*5", "2*3", "2\\*3 or 4*5"),
    "a bracket in a link": ("[⟦a⟧](u)", "b]", "[b\\]](u)"),
    "half of an emphasis": ("a **b ⟦c** d⟧ e", "x", "a **b x** e"),
    "the border of a cell": ("|h|i|\n|-|-|\n|a ⟦b|c⟧ d|\n", "x", "|h|i|\n|-|-|\n|a x| d|\n"),
    "text that runs into an address": ("https://a.org⟦ and⟧ b", "s", "<https://a.org>s b"),
    "a new heading": ("⟦Usage⟧\n", "## Usage", "## Usage\n"),
    "a new list": ("⟦One⟧ two\n", "- One", "- One two\n"),
    "new emphasis": ("a ⟦b c⟧", "**b c**", "a **b c**"),
    "a new reference": ("⟦this⟧" + GUIDE, "[the guide]", "[the guide]" + GUIDE),
    "emphasis taken away": ("a ⟦**b**⟧", "b", "a b"),
    "a heading made a paragraph": ("⟦## a⟧\n", "a", "a\n"),
    "another address": ("[a](⟦old⟧.md)", "new", "[a](new.md)"),
}
RST = {
    "a phrase reference": ("Use `⟦PHP Faker⟧`_." + TARGETS, "it", "Use `it <PHP Faker_>`__." + TARGETS),
    "a word reference": ("Use ⟦Python⟧_." + TARGETS, "the tool", "Use `the tool <Python_>`__." + TARGETS),
    "a phrase's first word": ("Use `⟦PHP⟧ Faker`_." + TARGETS, "", "Use  `Faker <PHP Faker_>`__." + TARGETS),
    "the word before a literal block": ("Run ⟦it⟧::\n\n  make\n", "", "Run : ::\n\n  make\n"),
    "an emptied reference": ("Use ⟦Python⟧_." + TARGETS, "", "Use ." + TARGETS),
    "an anonymous reference": ("⟦a⟧__\n\n__ https://a.org\n", "b c", "`b c`__\n\n__ https://a.org\n"),
    "a title that is linked to": ("⟦Use⟧\n===\n\nUse_\n", "Usage", ".. _Use:\n\nUsage\n=====\n\nUse_\n"),
    "a link whose name is used again": (
        "`⟦a⟧ <https://a.org>`_ or a_\n",
        "b",
        "`b <https://a.org>`_ or a_\n\n.. _a: https://a.org\n",
    ),
    "a word that touches markup": ("a⟦ ⟧*b*", "", "a\\ *b*"),
    "code under a caption": (
        ".. code-block:: sh\n   :caption: Run\n\n   ⟦make⟧\n",
        "build",
        ".. code-block:: sh\n   :caption: Run\n\n   build\n",
    ),
    "a glossary's term": ("A :term:`⟦worker⟧`.", "process", "A :term:`process <worker>`."),
    "a star that opens nothing": ("Pass ⟦them⟧ on", "*args", "Pass \\*args on"),
    "an emptied item": ("- a\n- ⟦b⟧\n- c\n", "", "- a\n- c\n"),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "marked", "typed", "expected"),
    [*(("a.md", *case) for case in MARKDOWN.values()), *(("a.rst", *case) for case in RST.values())],
    ids=[*MARKDOWN, *RST],
)
def test_only_the_words_change(name, marked, typed, expected, line_end):
    assert suggest(marked.replace("\n", line_end), typed, name) == expected.replace("\n", line_end)


def test_what_no_repair_mends_is_refused():
    with pytest.raises(RulesError) as refusal:
        suggest("Run this::\n\n    ⟦make⟧\n\nDone.\n", "", "a.rst")
    assert refusal.value.code == "breaks_page"


@pytest.mark.parametrize(
    ("name", "marked", "typed", "expected"),
    [
        ("a.md", "a ⟦b⟧", "*c*", "a \\*c\\*"),
        ("a.md", "⟦b⟧", "# c", "\\# c"),
        ("a.md", "a `⟦b⟧`", "*c*", "a `*c*`"),
        ("a.md", "<p>a ⟦b⟧</p>", "<c>", "<p>a &lt;c></p>"),
        ("a.md", "a ⟦*b*⟧", "*b*", "a \\*b\\*"),
        ("a.rst", "a ⟦b⟧", "c_", "a c\\_"),
    ],
)
def test_literal_text_is_escaped_where_it_would_be_markup(name, marked, typed, expected):
    document, start, end = selected(marked, name)
    assert apply_edits(document.source, plan(document, start, end, typed, literal=True)) == expected


def test_a_batch_is_checked_as_a_whole():
    document = rules.parse("a\nb c - d [the guide]" + GUIDE, "a.md")
    changes = [
        Change(2, 4, ""),
        Change(4, 6, ""),
        Change(11, 14, "a"),
        Change(15, 20, "map"),
        Change(16, 18, "x"),
    ]
    planned = plan_batch(document, changes)
    assert apply_edits(document.source, planned.edits) == "a\n\\- d [a map][the guide]" + GUIDE
    assert {index: error.code for index, error in planned.refused.items()} == {4: "overlap"}


def test_a_fix_may_change_markup_but_keeps_a_link_that_it_respells():
    document = rules.parse("#Title [teh]\n\n[teh]: u\n", "a.md")
    planned = plan_batch(document, [Change(1, 1, " ", Meaning.FIX), Change(8, 11, "the", Meaning.FIX)])
    assert apply_edits(document.source, planned.edits) == "# Title [the][teh]\n\n[teh]: u\n"


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("It is ⟦very⟧ fast.", "It is fast."),
        ("It is **⟦very⟧** fast.", "It is fast."),
        ("It is fast ⟦too⟧.", "It is fast."),
        ("It is ⟦very⟧\nfast.", "It is\nfast."),
        ("- ⟦Very⟧ fast", "- fast"),
        ("It is (⟦very⟧ fast)", "It is (fast)"),
        ("It is *⟦very⟧ fast* now", "It is *fast* now"),
        ("It is [very ⟦fast⟧](u) now", "It is [very](u) now"),
        ("It is ⟦very ⟧fast.", "It is fast."),
        ("It is ⟦un⟧safe.", "It is safe."),
        ("It is⟦,⟧ fast.", "It is fast."),
    ],
)
def test_a_deletion_can_take_one_space_along(marked, expected):
    document, start, end = selected(marked)
    assert apply_edits(document.source, plan(document, *with_one_space(document, start, end), "")) == expected
