"""Type random edits on rendered pages, and count those that read as the screen did, are refused or are wrong.

The result is judged by its HTML, which the code that writes the source never looks at.
"""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path

import rules
from rules.formats.registry import DEFAULT_FLAVOUR, FORMATS, format_for
from rules.text import decode
from tests.rules.edits.random_typing import OUTCOMES, trials

GROUPS = {
    **dict.fromkeys(("insert", "replace", "delete"), "words"),
    **dict.fromkeys(("enter", "join"), "breaks"),
    "style": "styles",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="each in the flavour that it is named for")
    parser.add_argument("--edits", type=int, default=20, help="for each document")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--largest", type=int, default=10**9, help="skip documents of more bytes than this")
    parser.add_argument("--show", nargs="*", choices=OUTCOMES, default=["refused", "wrong"])
    args = parser.parse_args()
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for folder in args.folders:
        flavour = folder.name if folder.name in FORMATS else DEFAULT_FLAVOUR
        for path in sorted(folder.rglob("*")):
            if path.is_file() and format_for(path.name) and path.stat().st_size <= args.largest:
                document = rules.parse(decode(path.read_bytes()).text, path.name, flavour)
                chance = random.Random(f"{args.seed}:{path.relative_to(folder)}")
                for outcome, kind, description in trials(document, path.name, chance, args.edits):
                    for row in (document.syntax, "all"):
                        counts[row, GROUPS[kind]][outcome] += 1
                    if outcome in args.show:
                        print(f"{outcome}: {document.syntax}: {path.name}: {description}")
    for (syntax, group), count in sorted(counts.items()):
        shares = ", ".join(f"{count[name] / count.total():.1%} {name} ({count[name]})" for name in OUTCOMES)
        print(f"{syntax}, {group}: {count.total()} edits: {shares}")


if __name__ == "__main__":
    main()
