"""Measure the checks of a 10,000-word page after a one-word edit, against its first check.

The page is the corpus's Markdown, joined. Each category is a call of its own, as it is on a worker.
A worker forks its sandboxes from a process that has checked the sample document, and so does this.
"""

import argparse
import gc
import random
import re
import statistics
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import msgspec

from reviewapp.engine import operations
from rules.checks.config import Config
from rules.checks.context import Context
from rules.checks.engine import run_all
from rules.checks.finding import Finding, in_order
from rules.checks.registry import CATEGORIES
from rules.formats import parse
from rules.sites.summary import Summary
from rules.sites.tree import Tree

WORDS = 10_000
PAGES = EDITS = 5
NAME = "guide.md"
SAMPLE = Path(__file__).parents[1] / "reviewapp" / "new_review" / "sample.md"


def pages(corpus: Path) -> Iterator[str]:
    text = ""
    for path in sorted((corpus / "docs").rglob("*.md")):
        for paragraph in re.split(r"\n(?=#+ )", path.read_text(encoding="utf-8")):
            text += paragraph + "\n"
            if len(text.split()) >= WORDS:
                yield text
                text = ""


def timed(text: str) -> tuple[float, float, list[Finding]]:
    """Return the CPU time of rendering and of checking, and the findings."""
    start = time.process_time()
    page = operations.render(operations.Source(text, NAME, "github", 100))
    rendered = time.process_time()
    summary = msgspec.convert(page.summary, Summary)
    found: list[Finding] = []
    for job in CATEGORIES:
        tree = Tree(frozenset({NAME}), {NAME: summary} if job == "links" else {})  # as a worker gives it
        found += operations.check(job, operations.CheckInput(page.packed, NAME, Config(), tree), {})
    return rendered - start, time.process_time() - rendered, in_order(found)


def ratios(text: str) -> tuple[float, float]:
    """Return an edit's share of the first run's time: of the checks alone, and with rendering."""
    chance, first, edits = random.Random(1), timed(text), []
    for _ in range(EDITS):
        at = chance.choice([found.start() for found in re.finditer(" the ", text)])
        text = f"{text[:at]} teh {text[at + 5 :]}"
        edits.append(timed(text))
    if edits[-1][2] != run_all(Context(parse(text, NAME), NAME)):
        raise ValueError("The findings differ from those of a full run.")
    rendering = statistics.median(edit[0] for edit in edits)
    checking = statistics.median(edit[1] for edit in edits)
    print(f"first {first[1]:.3f} s, after an edit {checking:.3f} s, rendering {rendering:.3f} s", flush=True)
    return checking / first[1], (rendering + checking) / (first[0] + first[1])


def report(title: str, measured: Iterable[tuple[float, float]]) -> None:
    checks, whole = map(statistics.median, zip(*measured, strict=True))
    print(f"{title}: ratio {checks:.2f}; with rendering {whole:.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    other, *measured = islice(pages(parser.parse_args().corpus), PAGES + 1)
    timed(SAMPLE.read_text("utf-8"))  # loads the word lists, which is no part of the first run's time
    gc.freeze()
    with get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        report("In a new sandbox", pool.map(ratios, measured, chunksize=1))
    timed(other)
    report("In one that has checked other pages", map(ratios, measured))


if __name__ == "__main__":
    main()
