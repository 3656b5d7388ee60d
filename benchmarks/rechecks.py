"""Measure the checks of a 10,000-word page after a one-word edit, against its first check.

The page is the corpus's Markdown, joined. Each category is a call of its own, as it is on a worker.
"""

import argparse
import gc
import random
import re
import statistics
import time
from collections.abc import Iterator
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
EDITS = 5
NAME = "guide.md"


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    warm_up, *others = pages(parser.parse_args().corpus)
    timed(warm_up)  # loads the word lists, which is no part of the first run's time
    gc.freeze()  # as in a worker's sandbox
    chance, ratios, whole = random.Random(1), [], []
    for text in others[:5]:
        first, edits = timed(text), []
        for _ in range(EDITS):
            at = chance.choice([found.start() for found in re.finditer(" the ", text)])
            text = f"{text[:at]} teh {text[at + 5 :]}"
            edits.append(timed(text))
        if edits[-1][2] != run_all(Context(parse(text, NAME), NAME)):
            raise SystemExit("The findings differ from those of a full run.")
        rendering = statistics.median(edit[0] for edit in edits)
        checking = statistics.median(edit[1] for edit in edits)
        ratios.append(checking / first[1])
        whole.append((rendering + checking) / (first[0] + first[1]))
        print(f"first {first[1]:.3f} s, after an edit {checking:.3f} s, rendering {rendering:.3f} s")
    print(f"ratio {statistics.median(ratios):.2f}; with rendering {statistics.median(whole):.2f}")


if __name__ == "__main__":
    main()
