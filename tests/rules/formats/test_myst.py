import random

import pytest

from rules.edits import apply_edits, grow, plan
from rules.errors import RulesError
from rules.formats import parse
from rules.passages import MASK, prose_passages
from tests.rules.formats import generated
from tests.rules.formats.pages import Page, check, spanned, texts


def read(text, **settings):
    document = parse(text, "a.md", "myst", settings=settings)
    check(document)
    return document


def prose(document):
    """What the checks read, without the parts that are only markup."""
    found = (passage.text.replace(MASK, "").strip() for passage in prose_passages(document))
    return [text for text in found if text]


def suggest(text, words, typed):
    document, start = read(text), text.index(words)
    return apply_edits(text, plan(document, *grow(document, start, start + len(words)), typed))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("```{note}\nHot.\n```\nAfter.", ["Note", "Hot.", "After."]),
        (":::{warning} Very\n:class: dropdown\n\nhot.\n:::", ["Warning", "Very", "hot."]),
        ("```{admonition} A *title*\n---\nclass: tip\n---\nBody.\n```", ["A title", "Body."]),
        ("````{note}\n```python\nx = 1\n```\n````", ["Note", "x = 1\n"]),
        ("- One\n\n  :::{tip}\n  Two\n  :::\n- Three", ["One", "Tip", "Two", "Three"]),
        ("> ```{code-block} py\n> :caption: a.py\n> if x:\n>     y\n> ```", ["a.py", "if x:\n    y\n"]),
        ("```{versionadded} 2.0 The flag.\n```", ["Added in version 2.0", "The flag."]),
        (
            "::::{tab-set}\n:::{tab-item} A\nOne\n:::\n:::{tab-item} B\nTwo\n:::\n::::",
            ["A", "One", "B", "Two"],
        ),
        (":::{py:function} f(x)\n:async:\nDoes it.\n:::", ["py:function f(x) :async:", "Does it."]),
        ("```{plantuml}\nA --> B\n```", ["plantuml", "A --> B\n"]),
        ("```{figure} a.png\n:alt: An A\n\nThe caption.\n```", ["", "The caption."]),
        ("```{eval-rst}\n.. note:: In *reST*.\n```", ["Note", "In reST."]),
        ("```{raw} html\n<p>Raw</p><script>1</script>\n```", ["Raw"]),
        ("```{glossary}\nTerm\n    Its meaning.\n\n    More.\n```", ["Term", "Its meaning.", "More."]),
        ("(a/b)=\n# Title\n% hidden\n{.big}\nText\n+++\nMore", ["Title", "Text", "More"]),
        (
            "Term\n: One\n\n  Two\n\nOther\n\n: :::{note}\n  Three\n  :::",
            ["Term", "One", "Two", "Other", "Note", "Three"],
        ),
        (
            ":param a: The first,\n    and more.\n:return: It.",
            ["param a", "The first,\nand more.", "return", "It."],
        ),
        ("See {ref}`the list <a>`, {func}`b` and {pep}`8`.", ["See the list, b and PEP 8."]),
        ("A [span]{.c} and `code`{l=py} and ![](a.png){w=1px}.", ["A span and code and ."]),
        ("``{ref}`a` `` and \\{ref}`b`", ["{ref}`a`  and {ref}b"]),
        ("```md\n:::{note}\n% {ref}`a`\n```", [":::{note}\n% {ref}`a`\n"]),
        ("Code:\n\n    ```{note}\n    (a)=", ["Code:", "```{note}\n(a)="]),
        ("| A |\n| - |\n| {kbd}`a|b` |", ["A", "a|b"]),
    ],
)
def test_the_page_shows_the_text_and_not_the_markup(text, shown, line_end):
    document = read(text.replace("\n", line_end))
    assert texts(document) == shown
    assert not document.problems


def test_only_prose_is_checked():
    text = (
        "{func}`teh` {{ teh }} $teh*a*$ {ref}`teh` {ref}`Good <teh>`\n\n:::{teh} teh\n:teh: teh\nWords.\n:::"
    )
    assert prose(read(text)) == ["Good", "Words."]


def test_a_list_table_is_a_table():
    text = "```{list-table} Sizes\n:header-rows: 1\n\n*   - A\n    - B\n"
    text += "*   - One\n\n      Two\n    -\n```\n\nAfter"
    document = read(text)
    assert texts(document) == ["Sizes", "A", "B", "One", "Two", "", "After"]
    assert [len(Page(document.html).named(tag)) for tag in ("tr", "th", "td")] == [2, 2, 2]
    assert document.blocks[-1].within == ()


def test_labels_references_and_includes_are_recorded():
    document = read(
        "(Intro)=\n# get-pip.py\n\n"
        "{doc}`../a` {ref}`B <b>` [](c.md) <project:#d> [E](project:e.md) [F](inv:#f)"
        "\n\n```{toctree}\nG <g.md>\nh/*\n```\n\n```{literalinclude} i.py\n:lines: 1,3-\n:name: listing\n```"
    )
    assert {"get-pip-py", "get-pippy", "Intro"} <= document.anchors
    assert document.labels.keys() == {"intro", "listing"}
    assert [(r.kind, r.target) for r in document.references] == [
        ("doc", "../a"),
        ("label", "b"),
        ("doc", "g"),
    ]
    assert [link.target for link in document.links] == ["c.md", "#d", "e.md"]
    assert [(i.target, i.language, i.lines) for i in document.includes] == [("i.py", "", ((1, 1), (3, 0)))]


def test_plain_substitutions_show_their_values():
    text = "---\nmyst:\n  substitutions:\n    v: 1.10\n---\n{{ v }}, {{name}} and {{ env.x }}"
    assert texts(read(text, myst_substitutions={"name": "Kit"}))[-1] == "1.10, Kit and {{ env.x }}"


def test_an_extension_that_the_site_leaves_off_is_shown_as_typed():
    assert texts(read(":::{note}\nA\n:::", myst_enable_extensions=["deflist"])) == [":::{note}\nA\n:::"]


def test_a_fence_as_long_as_its_directives_is_a_problem():
    document = read("```{note}\n```python\nx\n```\n\nText\n\n:::{tip}\nOpen")
    assert [spanned(document, problem) for problem in document.problems] == ["```", ":::"]
    assert texts(document) == ["Note", "x\n", "Text", "Tip", "Open"]


def test_directives_nest_no_deeper_than_the_limit():
    with pytest.raises(RulesError, match="nested"):
        parse(":::{note}\n" * 2000, "a.md", "myst")


@pytest.mark.parametrize(
    ("text", "words", "typed", "expected"),
    [
        ("{ref}`old words <a>`", "old", "new", "{ref}`new words <a>`"),
        ("{ref}`old <a>`", "old", "a `b` c", "{ref}``a `b` c <a>``"),
        ("See {ref}`old <a>` now", "See {ref}`ol", "Read", "Read now"),
        ("```{code-block} py\nold = 1\n```", "old", "new", "```{code-block} py\nnew = 1\n```"),
        (
            "::::{a}\n:::{b}\nold\n:::\n::::",
            "old",
            ":::{c}\nnew\n:::",
            ":::::{a}\n::::{b}\n:::{c}\nnew\n:::\n::::\n:::::",
        ),
        ("```{admonition} old\nA\n```", "old", "`new`", "~~~{admonition} `new`\nA\n~~~"),
        ("- :::{note}\n  old\n  :::", "old", "A\n\nB", "- :::{note}\n  A\n\n  B\n  :::"),
        (":::{note}\nold\n:::\n\nend", "old\n:::\n\nend", "new", "new"),
    ],
)
def test_a_suggestion_keeps_the_markup_whole(text, words, typed, expected):
    assert suggest(text, words, typed) == expected


def test_a_title_cannot_gain_a_line():
    with pytest.raises(RulesError, match="one line"):
        suggest(":::{card} A title\nBody\n:::", "A", "A\nlong")


def test_any_mixture_of_markup_is_mapped():
    parts = (
        *(
            "```{note}",
            "```",
            ":::{tab-item} *A*",
            ":::",
            "::::{x} y",
            ":a: b",
            "---",
            "(l)=",
            "% c",
            ": d",
            "$$",
        ),
        *(
            "```{list-table}",
            "* - e",
            "  - f",
            "```{glossary}",
            "```{eval-rst}",
            "```{toctree}",
            "```{image} g",
        ),
        *(
            "{ref}`h <i>`",
            "{{ j }}",
            "[k]{.l}",
            "",
            "",
            "é words",
            "# Title",
            "```{code-block}",
            ":caption: m n",
        ),
    )
    for seed in range(300):
        rng = random.Random(seed)
        lines = [rng.choice(("", "", "", "  ", "    ", "- ", "> ")) + rng.choice(parts) for _ in range(12)]
        read("\n".join(lines) + "\n" + generated.markdown(rng) * (seed % 10 == 0))
