"""Measure the checks with default settings: real fixes found, noise, cold start and growth with size.

The corpus is split by repository, taking every other one in alphabetical order. Rules are tuned on the first
half, and the misses of the second are not to be read.
"""

import argparse
import json
import random
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from reviewapp.engine import language_model
from rules.checks.builtin.grammar.word_choice import readable_sentences, word_choice
from rules.checks.context import Context
from rules.checks.engine import run_all, run_category
from rules.checks.finding import Finding
from rules.checks.model_job import model_findings, sentences_to_read
from rules.english.word_choice import words_of
from rules.formats import parse

LONGEST_FINDING = 60  # characters; a longer one points at nothing in particular
SENTENCE = "The worker reads teh queue, and custom filters lets you skip a item in it. "
SHAPES: dict[str, Callable[[int], str]] = {
    "paragraphs": lambda size: (SENTENCE * 3 + "\n\n") * (size // (3 * len(SENTENCE) + 2)),
    "one paragraph": lambda size: SENTENCE * (size // len(SENTENCE)),
    "one sentence": lambda size: SENTENCE.replace(".", ",") * (size // len(SENTENCE)),
    "one word": lambda size: "a" * size,
    "one hyphenated word": lambda size: "ab-" * (size // 3),
    "unknown words": lambda size: "".join(f"the {made_up(n)} is " for n in range(size // 16)),
}


def made_up(seed: int) -> str:
    return "".join(random.Random(seed).choices("aeioustrnlcd", k=8))


@cache
def read(path: Path) -> str:
    return path.read_bytes().decode()


def context_of(path: Path) -> Context:
    return Context(parse(read(path), path.name, html=False), path.name)


@cache
def findings(path: Path) -> list[Finding]:
    return run_all(context_of(path))


def touching(found: Sequence[Finding], fix: dict[str, Any]) -> list[Finding]:
    near = (f for f in found if f.start < fix["end"] and f.end > fix["start"])
    return [f for f in near if f.end - f.start <= LONGEST_FINDING]


def fixes_of(corpus: Path, repositories: Sequence[str]) -> list[dict[str, Any]]:
    rows = [json.loads(line) for line in read(corpus / "fixes.jsonl").split("\n") if line]
    return [fix for fix in rows if fix["origin"].partition("@")[0].partition("/")[2] in repositories]


def noise(documents: Sequence[Path]) -> list[tuple[Path, Finding]]:
    """Collect findings on well-kept documents, except about links: the corpus lacks their targets."""
    return [(path, f) for path in documents for f in findings(path) if not f.rule.startswith("links.")]


def documents_of(corpus: Path, repositories: Sequence[str]) -> list[Path]:
    return sorted(
        path for name in repositories for path in (corpus / "docs" / name).rglob("*") if path.is_file()
    )


def score(title: str, corpus: Path, repositories: Sequence[str]) -> None:
    count: Counter[str] = Counter()
    for fix in fixes_of(corpus, repositories):
        near = touching(findings(corpus / fix["doc"]), fix)
        count.update(fixes=1, found=bool(near))
        if fix["kind"] == "spelling":
            is_right = any(f.fixes and f.fixes[0].text == fix["right"] for f in near)
            count.update(slips=1, slips_found=bool(near), right=is_right)
    documents = documents_of(corpus, repositories)
    words = sum(len(read(path).split()) for path in documents)
    print(
        f"{title}: {count['found'] / count['fixes']:.1%} of {count['fixes']} fixes,"
        f" {count['slips_found'] / count['slips']:.1%} of {count['slips']} misspellings,"
        f" first fix right {count['right'] / count['slips_found']:.1%},"
        f" {1000 * len(noise(documents)) / words:.2f} findings per 1,000 words"
    )


def found_by(galley: Sequence[str], paths: Iterable[Path]) -> dict[Path, list[Finding]]:
    """Run some release of `galley check`, and keep only the rule and the span of each finding."""
    done = subprocess.run([*galley, "check", "--format", "json", *paths], capture_output=True, check=False)
    found = defaultdict(list)
    for row in json.loads(done.stdout):
        found[Path(row["path"]).resolve()].append(
            Finding(row["rule"], "notice", row["start"], row["end"], "", (), "")
        )
    return found


def model_fixes(title: str, corpus: Path, repositories: Sequence[str], model: Path, galley: str) -> None:
    """Count the fixes that a model adds to the rules of `galley`. It reads the sentences of those missed."""
    fixes, count = fixes_of(corpus, repositories), Counter[str]()
    by_rules = found_by(shlex.split(galley), {corpus / fix["doc"] for fix in fixes})
    for fix in fixes:
        if touching(by_rules[(corpus / fix["doc"]).resolve()], fix):
            count["rules"] += 1
            continue
        context = context_of(corpus / fix["doc"])
        spans = ((each, each.passage.span(*each.span) or (0, 0)) for each in readable_sentences(context))
        there = [words_of(each) for each, (start, end) in spans if start < fix["end"] and end > fix["start"]]
        context = replace(context, choices=language_model.read(model, there))
        own = [each for each in run_category("grammar", context) if each.rule == word_choice.id]
        for found in touching(own, fix)[:1]:
            text = context.document.source
            meant = text[: fix["start"]] + fix["right"] + text[fix["end"] :]
            offered = (text[: found.start] + each.text + text[found.end :] for each in found.fixes[:1])
            count.update(model=1, right=meant in offered)
    print(
        f"{title}: {count['rules']} + {count['model']} of {len(fixes)} fixes,"
        f" {(count['rules'] + count['model']) / len(fixes):.1%}; {count['right']} with the same fix"
    )


def model_noise(title: str, corpus: Path, repositories: Sequence[str], model: Path) -> None:
    documents, more, start = documents_of(corpus, repositories), 0, time.process_time()
    for context in map(context_of, documents):
        more += len(model_findings(context, language_model.read(model, sentences_to_read(context))))
    thousands = sum(len(read(path).split()) for path in documents) / 1000
    seconds = (time.process_time() - start) / thousands
    print(f"{title}: {more} findings, so {more / thousands:.2f} and {seconds:.1f} s more per 1,000 words")


def sample(documents: Sequence[Path], seed: int) -> None:
    for number, (path, f) in enumerate(random.Random(seed).sample(noise(documents), 100), 1):
        text = read(path)
        quote = (
            f"{text[max(0, f.start - 60) : f.start]}⟦{text[f.start : f.end][:60]}⟧{text[f.end : f.end + 40]}"
        )
        print(number, f.rule, repr(quote), [fix.text for fix in f.fixes[:1]])


def child_cpu(command: Sequence[str | Path]) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{command[0]} failed: {done.stderr}")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def cold_start(corpus: Path) -> None:
    """Time a new process on the README of median size, against Vale with its built-in style."""
    if not (shutil.which("galley") and shutil.which("vale")):
        sys.exit("The cold start needs galley and vale on PATH.")
    readmes = sorted(corpus.glob("docs/*/README.md"), key=lambda path: path.stat().st_size)
    readme = readmes[len(readmes) // 2]
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "vale.ini")
        settings.write_text("MinAlertLevel = suggestion\n[*]\nBasedOnStyles = Vale\n")
        runs = [
            (child_cpu(["galley", "check", readme]), child_cpu(["vale", "--config", settings, readme]))
            for _ in range(9)
        ]
    galley, vale = map(statistics.median, zip(*runs, strict=True))
    print(f"{readme}: galley {galley:.2f} s, vale {vale:.2f} s, ratio {galley / vale:.1f}")


def wall_time(corpus: Path) -> None:
    """Time all the well-kept documents, against Vale with its built-in style."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "vale.ini")
        settings.write_text("MinAlertLevel = suggestion\n[*]\nBasedOnStyles = Vale\n")
        documents = documents_of(corpus, [""])
        commands: list[list[str | Path]] = [["galley", "check"], ["vale", "--config", settings]]
        runs = [[wall_and_cpu([*command, *documents]) for command in commands] for _ in range(3)]
    for index, measure in enumerate(("wall", "CPU")):
        galley, vale = (statistics.median(run[tool][index] for run in runs) for tool in (0, 1))
        print(f"{measure}: galley {galley:.2f} s, vale {vale:.2f} s, ratio {galley / vale:.2f}")


def wall_and_cpu(command: Sequence[str | Path]) -> tuple[float, float]:
    start = time.monotonic()
    cpu = child_cpu(command)
    return time.monotonic() - start, cpu


def prose_cpu(text: str) -> float:
    context = Context(parse(text, "README.md", html=False))
    start = time.process_time()
    for category in ("spelling", "grammar", "style"):
        run_category(category, context)
    return time.process_time() - start


def growth() -> None:
    prose_cpu(SENTENCE)  # loads the word lists
    for name, make in SHAPES.items():
        small, large = prose_cpu(make(2**19)), prose_cpu(make(2**21))
        print(f"{name}: 2 MiB takes {large:.2f} s, {large / small:.1f} times as long as 0.5 MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument(
        "measure",
        nargs="?",
        default="halves",
        choices=["halves", "model-fixes", "model-noise", "sample", "cold", "wall", "growth"],
    )
    parser.add_argument("--seed", type=int, default=1, help="of the sample")
    parser.add_argument("--model", default="distilbert/distilroberta-base")
    parser.add_argument("--galley", default="galley", help="the command whose rules the model adds to")
    args = parser.parse_args()
    repositories = sorted(path.name for path in (args.corpus / "docs").iterdir())
    halves = {"first half": repositories[::2], "second half": repositories[1::2]}
    match args.measure:
        case "halves":
            for title, part in (halves | {"all": repositories}).items():
                score(title, args.corpus, part)
        case "model-fixes":
            for title, half in halves.items():
                model_fixes(title, args.corpus, half, language_model.locate(args.model), args.galley)
        case "model-noise":
            for title, half in halves.items():
                model_noise(title, args.corpus, half, language_model.locate(args.model))
        case "sample":
            sample(documents_of(args.corpus, repositories), args.seed)
        case "cold":
            cold_start(args.corpus)
        case "wall":
            wall_time(args.corpus)
        case "growth":
            growth()


if __name__ == "__main__":
    main()
