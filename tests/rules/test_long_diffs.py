import random
import re

import pytest

import rules
from rules.diff import page, page_diff
from rules.diff.folding import SCREENFULS, Fold, folded
from rules.diff.unchanged import WithoutUnchanged

PARTS = {
    "paragraphs": ("", "Paragraph {0} has some *words* of its own, like word{0}.\n\n"),
    "list": ("", "1. Item {0} has some words, like word{0}.\n"),
    "quote": ("", "> Quoted {0} has some words, like word{0}.\n>\n"),
    "table": ("| Name | Use |\n| --- | --- |\n", "| row {0} | some words, like word{0} |\n"),
}


def lines_of(kind, count=150):
    head, line = PARTS[kind]
    return [head, *(line.format(number) for number in range(count))]


def diff_of(old, new):
    return page_diff(*(rules.parse("".join(lines), "a.md") for lines in (old, new)))


def shown(parts):
    return "".join(part for part in parts if isinstance(part, str))


def opened(html, parts):
    return "".join(
        part
        if isinstance(part, str)
        else opened(html, folded(html, part.start, part.end, is_whole=True, last_number=part.last_number))
        for part in parts
    )


@pytest.mark.parametrize("kind", PARTS)
@pytest.mark.parametrize("seed", range(3))
def test_leaving_out_what_is_unchanged_gives_the_same_diff(kind, seed, monkeypatch):
    chance, old = random.Random(seed), lines_of(kind)
    new = old.copy()
    edited, deleted, added = sorted(chance.sample(range(1, len(old)), 3))
    new.insert(added, PARTS[kind][1].format("new").replace("some", "quite other"))
    del new[deleted]
    new[edited] = new[edited].replace("some", "many")
    whole = diff_of(old, new)
    monkeypatch.setattr(page, "LONG_PAGE", 0)
    assert diff_of(old, new) == whole
    assert "".join(opened(whole.html, folded(whole.html)).split()) == "".join(whole.html.split())


@pytest.mark.parametrize("edited", [5, 250, 370, 478])
def test_unchanged_lists_and_tables_are_left_out_whole(edited, monkeypatch):
    old = [
        line.replace("word", f"w{copy}{kind}")
        for copy in range(2)
        for kind in PARTS
        for line in [*lines_of(kind, 58), "\nBetween.\n\n"]
    ]
    new = [line.replace("some", "many") if at == edited else line for at, line in enumerate(old)]
    short = WithoutUnchanged(*(rules.parse("".join(lines), "a.md").html for lines in (old, new)))
    assert (short.new.count("some") <= 12, short.new.count("<ol") <= 1) == (True, True)
    whole = diff_of(old, new)
    monkeypatch.setattr(page, "LONG_PAGE", 0)
    assert diff_of(old, new) == whole
    assert whole.changes == 1


@pytest.mark.parametrize("kind", PARTS)
def test_a_folded_diff_has_the_changes_their_neighbours_and_what_is_kept(kind):
    old = lines_of(kind)
    new = [line.replace("word70", "term70") for line in old]
    parts = folded(diff_of(old, new).html, keep=["".join(new).index("word20")])
    assert re.findall(r"word(\d+)", shown(parts)) == ["19", "20", "21", "69", "70", "71"]
    assert [part.blocks for part in parts if isinstance(part, Fold)] == [19, 47, 78]


def test_items_after_a_fold_keep_their_numbers():
    old = lines_of("list")
    parts = folded(diff_of(old, old[:10] + old[11:100] + old[101:]).html)
    assert [part.last_number for part in parts if isinstance(part, Fold)] == [8, 97, 148]


def test_a_long_new_page_comes_a_part_at_a_time():
    html = diff_of([], lines_of("paragraphs", 900)).html
    parts = folded(html)
    assert len(shown(parts)) < SCREENFULS + 1000
    assert [part.is_rest for part in parts if isinstance(part, Fold)] == [True]
    assert len(re.findall(r"word\d+", opened(html, parts))) == 900
