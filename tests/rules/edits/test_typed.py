"""What is typed on the page becomes source that shows exactly that."""

import json
import random
import re
from pathlib import Path

import pytest

import rules
from rules.edit_batch import apply_edits
from rules.edits.typed import Piece, Typed, suggestions_for, text_after
from rules.errors import RulesError
from tests.rules.edits.random_typing import trials

SAMPLES = sorted(Path(__file__).with_name("samples").iterdir())
CODE, ITALIC, BOLD, LINK = 1, 2, 4, 16


def typing(name, marked, *typed):
    """Return the document, and an edit for each ⟦span⟧. What is typed is text or a piece."""
    document, edits = rules.parse(re.sub("[⟦⟧]", "", marked), name), []
    for at, (found, text) in enumerate(zip(re.finditer("⟦[^⟧]*⟧", marked), typed, strict=True)):
        pieces = [Piece(text) if isinstance(text, str) else text]
        edits.append(Typed(found.start() - 2 * at, found.end() - 2 * at - 2, tuple(pieces)))
    return document, edits


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "marked", "typed", "expected"),
    [
        ("a.md", "A ⟦big⟧ dog.\n", "*small* [x]", "A \\*small\\* \\[x\\] dog.\n"),
        ("a.md", "A ⟦big⟧ dog.\n", "snake_case & a < b", "A snake_case & a < b dog.\n"),
        ("a.md", "A ⟦big⟧ dog.\n", "<b>", "A \\<b> dog.\n"),
        ("a.md", "⟦⟧Dogs\n", "# ", "\\# Dogs\n"),
        ("a.md", "It is ⟦very⟧ fast.\n", "", "It is fast.\n"),
        ("a.md", "End.  ⟦Next⟧ one.\n", "Last", "End.  Last one.\n"),
        ("a.md", "A __⟦big⟧__ dog.\n", Piece("small", BOLD), "A __small__ dog.\n"),
        ("a.md", "A **big ⟦red** old⟧ dog.\n", "", "A **big** dog.\n"),
        ("a.md", "A **big⟦⟧** dog.\n", ",", "A **big**, dog.\n"),
        ("a.md", "A **⟦big⟧ red** dog.\n", "big", "A big **red** dog.\n"),
        ("a.md", "A ⟦big\nred⟧ dog.\n", Piece("big red", BOLD), "A **big\nred** dog.\n"),
        ("a.md", "Run ⟦a*b⟧ now.\n", Piece("a*b", CODE), "Run `a*b` now.\n"),
        ("a.md", "See ⟦this⟧.\n", Piece("this", LINK, "a b.md"), "See [this](a%20b.md).\n"),
        ("a.md", "See [⟦this⟧](a.md).\n", "this", "See this.\n"),
        ("a.md", "See [⟦it⟧].\n\n[it]: a.md\n", Piece("that", LINK), "See [that][it].\n\n[it]: a.md\n"),
        ("a.md", "See ⟦⟧.\n", "https://a.org/x", "See https://a.org/x.\n"),
        ("a.md", "A ⟦![cat](c.png) and ⟧dog.\n", "", "A dog.\n"),
        ("a.md", "One.⟦⟧ Two.\n", "\n", "One.\n\nTwo.\n"),
        ("a.md", "> One **and⟦⟧ two**.\n", "\n", "> One **and**\n>\n> **two**.\n"),
        ("a.md", "Up to⟦⟧ 1. Then\n", "\n", "Up to\n\n1\\. Then\n"),
        ("a.md", "# Title⟦⟧\n\nText.\n", "\nLead.", "# Title\n\nLead.\n\nText.\n"),
        ("a.md", "- a\n  - b⟦⟧\n- c\n", "\nnew\nnewer", "- a\n  - b\n  - new\n  - newer\n- c\n"),
        ("a.md", "1. a⟦⟧\n\n2. b\n", "\nnew", "1. a\n\n2. new\n\n2. b\n"),
        ("a.md", "- [x] a⟦⟧\n", "\nb", "- [x] a\n- [ ] b\n"),
        ("a.md", "- a⟦⟧\n\nEnd.\n", "\n\nOne.\nTwo.", "- a\n\nOne.\n\nTwo.\n\nEnd.\n"),
        ("a.md", "1. a\n   - b⟦⟧\n2. c\n", "\nd\n\nText.", "1. a\n   - b\n   - d\n\nText.\n\n2. c\n"),
        ("a.md", "> - a⟦⟧\n> - b\n", "\n\nText.", "> - a\n>\n> Text.\n>\n> - b\n"),
        ("a.rst", ".. note::\n\n   - a⟦⟧\n", "\n\nText.", ".. note::\n\n   - a\n\n   Text.\n"),
        ("a.adoc", "* a⟦⟧\n* b\n", "\n\nText.", "* a\n\nText.\n\n* b\n"),
        ("a.md", "Run `a⟦b⟧c`.\n", "b", "Run `a`b`c`.\n"),
        ("a.md", "Run `a⟦⟧ c`.\n", "\n", "Run `a`\n\n`c`.\n"),
        ("a.md", "Run `a⟦b⟧c`.\n", Piece("b", BOLD | CODE), "Run `a`**`b`**`c`.\n"),
        ("a.md", "See <https://a.org/⟦x⟧>.\n", Piece("y", LINK), "See <https://a.org/y>.\n"),
        ("a.md", "<p>Run ⟦it⟧.</p>\n", Piece("it", CODE), "<p>Run <code>it</code>.</p>\n"),
        ("a.md", "<p>One.⟦⟧ Two.</p>\n", "\n", "<p>One.</p>\n\n<p>Two.</p>\n"),
        ("a.md", "# A⟦\n\n⟧b\nc\n", " ", "# A b c\n"),
        ("a.md", "| a |\n|---|\n| b⟦⟧ |\n", "\nc", "| a |\n|---|\n| b<br>c |\n"),
        ("a.adoc", "NOTE: One.⟦⟧\n", "\nTwo.", "NOTE: One.\n\nTwo.\n"),
        ("a.adoc", "term:: One.⟦⟧ Two.\n", "\n", "term:: One.\n+\nTwo.\n"),
        ("a.md", "<pre><code>a ⟦b⟧\n</code></pre>\n", "c", "<pre><code>a c\n</code></pre>\n"),
        ("a.mdx", '```js title="A ⟦b⟧"\nx\n```\n', "c", '```js title="A c"\nx\n```\n'),
        ("a.adoc", ":experimental:\n\n⟦A⟧ `btn:[Go]`\n", "B", ":experimental:\n\nB `btn:[Go]`\n"),
        ("a.md", "One.⟦\n\n⟧Two.\n", " ", "One. Two.\n"),
        ("a.md", "- a⟦\n- ⟧b\n- c\n", "", "- ab\n- c\n"),
        ("a.md", "One.⟦\n\n[x]: a.md\n\n⟧Two [x].\n", " ", "One. Two [x].\n\n[x]: a.md\n"),
        ("a.md", "A.\n\n⟦B.\n\n## ⟧C\n", "", "A.\n\n## C\n"),
        ("a.md", "A.\n\n⟦B.⟧\n\nC.\n", "", "A.\n\nC.\n"),
        ("a.md", "- a\n- ⟦b⟧\n- c\n", "", "- a\n- c\n"),
        ("a.md", "| a |\n|---|\n| ⟦b⟧ |\n", "x|y", "| a |\n|---|\n| x\\|y |\n"),
        ("a.md", "- a\n\n  ```\n  x⟦⟧\n  ```\n", "\n  *y*", "- a\n\n  ```\n  x\n    *y*\n  ```\n"),
        ("a.md", "    x⟦\n⟧    y\n", "", "    xy\n"),
        ("a.mdx", "import A from 'a'\n\nUse ⟦it⟧.\n", "{x} <y>", "import A from 'a'\n\nUse \\{x} \\<y>.\n"),
        ("a.rst", "A ⟦big⟧ dog.\n", "*small* x_", "A \\*small\\* x\\_ dog.\n"),
        ("a.rst", "A ⟦big⟧ger dog.\n", Piece("big", BOLD), "A **big**\\ ger dog.\n"),
        ("a.rst", "See ⟦this⟧.\n", Piece("this", LINK, "https://a.org"), "See `this <https://a.org>`__.\n"),
        ("a.rst", "Title⟦⟧\n=====\n\nText.\n", "\nLead.", "Title\n=====\n\nLead.\n\nText.\n"),
        ("a.rst", "Title⟦\n=====\n\n⟧two\n", " ", "Title two\n=========\n"),
        ("a.rst", "1. a⟦⟧\n2. b\n", "\nnew", "1. a\n2. new\n3. b\n"),
        ("a.rst", "1. a⟦\n2. ⟧b\n3. c\n", "", "1. ab\n2. c\n"),
        ("a.rst", "Do:⟦\n\n- ⟧a\n- b\n", " ", "Do: a\n\n- b\n"),
        ("a.rst", "Do:⟦\n\n- ⟧a\n  b\n", " ", "Do: a\nb\n"),
        ("a.rst", ".. note:: One.⟦⟧ Two.\n", "\n", ".. note:: One.\n\n   Two.\n"),
        ("a.adoc", "A ⟦big⟧ger dog.\n", Piece("big", BOLD), "A **big**ger dog.\n"),
        ("a.adoc", "See ⟦this⟧.\n", Piece("this", LINK, "a.html"), "See link:a.html[this].\n"),
        ("a.adoc", "* a⟦⟧\n** b\n", "\n*x*", "* a\n* {asterisk}x{asterisk}\n** b\n"),
        ("a.txt", "One.⟦⟧ Two.\n", " *x*\n", "One. *x*\n\nTwo.\n"),
    ],
)
def test_typing_gives_plain_source(name, marked, typed, expected, line_end):
    document, edits = typing(name, marked.replace("\n", line_end), typed)
    assert text_after(document, edits) == expected.replace("\n", line_end)


def test_a_suggestion_covers_whole_words_and_edits_in_one_word_share_it():
    document, edits = typing("a.md", "We re⟦c⟧ei⟦f⟧e it⟦⟧.\n", "C", "v", "s")
    found = [
        (document.source[s.change.start : s.change.end], s.change.text)
        for s in suggestions_for(document, edits)
    ]
    assert found == [("receife", "reCeive"), ("it", "its")]


@pytest.mark.parametrize(
    ("first", "second"), [("*", "*"), ("\\`", "`"), ("[", "](a)"), ("<a ", ">"), ("~~", "~~")]
)
def test_signs_in_two_suggestions_do_not_pair_up(first, second):
    document, edits = typing("a.md", "A ⟦⟧big red dog⟦⟧ ran.\n", f"[1] {first}", f"{second} [2]")
    assert (
        rules.parse(text_after(document, edits), "a.md").blocks[0].text
        == f"A [1] {first}big red dog{second} [2] ran."
    )


@pytest.mark.parametrize(
    ("name", "flavour", "sign"),
    [
        ("a.md", "github", "$"),
        ("a.md", "mkdocs", "$"),
        ("a.md", "myst", "$$"),
        ("a.mdx", "mdx", "$"),
        ("a.adoc", "github", "#"),
    ],
)
def test_signs_that_a_site_pairs_stay_text_when_suggestions_are_applied_in_turn(name, flavour, sign):
    document = rules.parse("A big red dog ran.\n", name, flavour)
    text = document.source
    for each in reversed(suggestions_for(document, [Typed(at, at, (Piece(sign),)) for at in (2, 13)])):
        text = apply_edits(text, [each.change])
    plain = [run.text for run in rules.parse(text, name, flavour).runs if not run.style]
    assert "".join(plain) == f"A {sign}big red dog{sign} ran."


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("flavour", "before", "after"),
    [
        (
            "github",
            "| a | b |\n|---|---|\n|  | |\n|| c |\n",
            "| a | b |\n|---|---|\n| new | new |\n|new| c |\n",
        ),
        ("github", "| a      |\n|--------|\n|        |\n", "| a      |\n|--------|\n| new    |\n"),
        ("github", "<table><tr><td></td></tr></table>\n", "<table><tr><td>new</td></tr></table>\n"),
        ("mkdocs", "| a | b |\n|---|---|\n|  | c |\n", "| a | b |\n|---|---|\n| new | c |\n"),
        ("myst", "```{list-table}\n* - a\n  -\n```\n", "```{list-table}\n* - a\n  - new\n```\n"),
        ("rst", "+---+---+\n|   | b |\n+---+---+\n", "+-----+---+\n| new | b |\n+-----+---+\n"),
        ("rst", "=  ==  =\na      c\n=  ==  =\n", "=  ===  =\na  new  c\n=  ===  =\n"),
        ("rst", ".. list-table::\n\n   * -\n     - b\n", ".. list-table::\n\n   * - new\n     - b\n"),
        ("asciidoc", "|===\n|a | |c\n|===\n", "|===\n|a |new |c\n|===\n"),
    ],
)
def test_empty_cells_take_typing(flavour, before, after, line_end):
    name = {"rst": "a.rst", "asciidoc": "a.adoc"}.get(flavour, "a.md")
    document = rules.parse(before.replace("\n", line_end), name, flavour)
    places = map(int, re.findall(r'data-s="(\d+)" data-e="\1"', document.html))
    edits = [Typed(at, at, (Piece("new"),)) for at in places]
    assert text_after(document, edits) == after.replace("\n", line_end)


def test_typing_in_a_notebook_writes_its_json():
    cell = {"cell_type": "markdown", "metadata": {}, "source": ["One.⟦⟧ Two."]}
    marked = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}, indent=1, ensure_ascii=False)
    result = json.loads(text_after(*typing("a.ipynb", marked, ' "*x*"\n')))
    assert result["cells"][0]["source"] == ['One. "\\*x\\*"\n', "\n", "Two."]


@pytest.mark.parametrize(
    ("name", "marked", "typed", "code"),
    [
        ("a.md", "One.⟦⟧\n", "\n", "no_change"),
        ("a.txt", "A ⟦big⟧ dog.\n", Piece("big", BOLD), "no_markup"),
        ("a.rst", "A *⟦big⟧* dog.\n", Piece("big", BOLD | ITALIC), "cannot_be_typed"),
        ("a.md", "One.\n\n[x]: ⟦a⟧.md\n", "b", "not_text"),
    ],
)
def test_what_a_format_cannot_show_is_refused(name, marked, typed, code):
    (suggestion,) = suggestions_for(*typing(name, marked, typed))
    assert suggestion.error.code == code
    if code != "no_change":
        with pytest.raises(RulesError):
            text_after(*typing(name, marked, typed))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_the_page_reads_as_the_screen_did(sample):
    document = rules.parse(sample.read_text("utf-8"), sample.name, sample.stem)
    found = list(trials(document, sample.name, random.Random(sample.stem), 40))
    assert [where for outcome, _, where in found if outcome == "wrong"] == []
    assert sum(outcome == "right" for outcome, *_ in found) > 0.6 * len(found)  # samples are mostly markup
