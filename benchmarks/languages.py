"""Measure spelling in other languages: findings on published pages, and the slips that are found once added.

python -m benchmarks.languages FOLDER... [--show]

Each FOLDER is named for its language, such as `de`, and holds pages in Markdown or HTML.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rules.checks.config import Config
from rules.checks.context import Context
from rules.checks.engine import run_category
from rules.checks.finding import Finding
from rules.checks.prose.language import foreign_sentences
from rules.conversion import from_html
from rules.formats import parse
from rules.languages.dictionaries import Dictionary, dictionary_for

LONGEST = 25_000  # characters of a page, so that no one page decides the figure
SLIPS_A_PAGE = 10


def pages_in(folder: Path) -> Iterator[str]:
    for file in sorted([*folder.rglob("*.md"), *folder.rglob("*.html")]):
        text = file.read_text("utf-8")
        text = from_html(text, "images").markdown if file.suffix == ".html" else text
        yield text if len(text) < LONGEST else text[:LONGEST].rpartition("\n\n")[0]


def context_of(text: str, language: str) -> Context:
    return Context(parse(text, "page.md", html=False), f"{language}/page.md", Config())


def misspellings(context: Context) -> list[Finding]:
    return [each for each in run_category("spelling", context) if each.rule == "spelling.dictionary"]


def slipped(word: str, chance: random.Random) -> str:
    """Drop, double, swap or replace a letter."""
    at = chance.randrange(1, len(word) - 1)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    middle = chance.choice(["", letter * 2, None, chance.choice("aeinrst")])
    return head + tail[0] + letter + tail[1:] if middle is None else head + middle + tail


def with_slips(context: Context, dictionary: Dictionary) -> tuple[str, dict[int, str]]:
    """Return a page with some words made into non-words, and what each was, by where it starts."""
    source, chance = context.document.source, random.Random(0)
    runs = (run for run in context.document.runs if run.start is not None and not run.style)
    prose = "\n".join(sentence.passage.text for sentence in foreign_sentences(context))
    places = [
        (run.start + found.start(), found[0])
        for run in runs
        for found in re.finditer(r"(?<= )[^\W\d_]{5,}(?=[ ,])", run.text)
        if run.start is not None and source.startswith(run.text, run.start) and run.text in prose
    ]
    text, meant, done = "", {}, 0
    for start, word in sorted(chance.sample(places, min(len(places), SLIPS_A_PAGE))):
        if word in dictionary and (slip := slipped(word, chance)) not in dictionary:
            text += source[done:start]
            meant[len(text)] = word
            text, done = text + slip, start + len(word)
    return text + source[done:], meant


def measure(folder: Path, show: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    dictionary = dictionary_for(folder.name, {})
    assert dictionary, f"No dictionary for {folder.name} is installed."
    for text in pages_in(folder):
        context = context_of(text, folder.name)
        words = [word.text for sentence in foreign_sentences(context) for word in sentence.words]
        found = misspellings(context)
        counts.update(pages=bool(words), words=len(words), findings=len(found))
        counts.update(unlisted=sum(uses for word, uses in Counter(words).items() if word not in dictionary))
        changed, meant = with_slips(context, dictionary)
        fixes = {each.start: each.fixes for each in misspellings(context_of(changed, folder.name))}
        counts.update(slips=len(meant), found=len(meant.keys() & fixes))
        counts.update(
            mended=sum(fix.text == word for at, word in meant.items() for fix in fixes.get(at, ())[:1])
        )
        for each in found if show else ():
            fix = each.fixes[0].text if each.fixes else ""
            print(f"{text[each.start : each.end]}\t{fix}\t{text[max(each.start - 25, 0) : each.end + 25]!r}")
        for at in sorted(meant.keys() - fixes) if show else ():
            print(f"missed\t{changed[at:].split()[0]}\t{meant[at]}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument(
        "--show", action="store_true", help="list the findings, and the slips that were missed"
    )
    options = parser.parse_args()
    for folder in options.folders:
        n = measure(folder, options.show)
        print(
            f"{folder}: {n['pages']} pages, {n['words']:,} words. Per 1,000 words, "
            f"{1000 * n['findings'] / n['words']:.2f} findings ({n['findings']}), and Hunspell alone "
            f"{1000 * n['unlisted'] / n['words']:.1f}. Of {n['slips']} slips, {n['found'] / n['slips']:.1%} "
            f"were found, and {n['mended'] / n['found']:.1%} of those had the right first fix."
        )


if __name__ == "__main__":
    main()
