"""The rule for a table of contents that leaves out a section."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import unquote

from rules.checks import Context, Hit, rule
from rules.checks.builtin.structure.headings import outline
from rules.checks.helpers import quoted, trimmed
from rules.document import Block, Document, Link, Style, styles_with
from rules.spans import Spans

MIN_ENTRIES = 3
MIN_SHARE_LISTED = 0.6  # below this, the list is a choice of highlights
BESIDE = 80  # characters

_OWN_ANCHOR = re.compile(r"""(?:\b(?:id|name)=["']|\{ ?#)([^\s"'}]+)""")


@rule(
    "structure.stale_contents",
    summary="The table of contents leaves out a section",
    why="A section that was added later cannot be found from the top of the page.",
    bad="- [Get](#get)\n- [Run](#run)\n- [Stop](#stop)\n\n## Get\n\n## Run\n\n⟦## Tune⟧\n\n## Stop",
    good="- [Get](#get)\n- [Run](#run)\n- [Stop](#stop)\n\n## Get\n\n## Run\n\n## Stop",
)
def stale_contents(context: Context) -> Iterator[Hit]:
    document = context.document
    entries = _longest_list_of_links(document)
    if len(entries) < MIN_ENTRIES:
        return
    listed = {unquote(link.target[1:]).lower() for link in entries} | {_name(link.text) for link in entries}
    following = [heading for heading in document.headings if heading.start > entries[-1].end]
    if all(listed.isdisjoint(_names(heading, document)) for heading in following[:2]):
        return  # it does not start with what follows it, so it is some other list
    families = defaultdict(list)
    for heading, parent in outline(document):
        if heading.start > entries[-1].end and heading.text.strip():
            families[parent and parent.start, heading.level].append(heading)
    for family in families.values():
        missing = [heading for heading in family if listed.isdisjoint(_names(heading, document))]
        present = len(family) - len(missing)
        if present > 1 and present >= MIN_SHARE_LISTED * len(family):
            for heading in missing:
                message = (
                    f"The table of contents lists the sections beside {quoted(heading.text)}, but not it."
                )
                yield Hit(*trimmed(document, heading.start, heading.end), message)


def _names(heading: Block, document: Document) -> list[str]:
    """Return what a link may call a heading: its text, its anchor, or an anchor written beside it."""
    own = _OWN_ANCHOR.findall(document.source, max(0, heading.start - BESIDE), heading.end + BESIDE)
    return [_name(heading.text), heading.anchor, *map(str.lower, own)]


def _name(text: str) -> str:
    return " ".join(text.lower().split())


def _longest_list_of_links(document: Document) -> list[Link]:
    inward = [link for link in document.links if link.target.startswith("#")]
    if len(inward) < MIN_ENTRIES:
        return []
    lists = (list(items) for is_entry, items in groupby(document.blocks, _is_entry) if is_entry)
    longest = Spans((block.start, block.end) for block in max(lists, key=len, default=[]))
    return [link for link in inward if link.start in longest]


def _is_entry(block: Block) -> bool:
    linked = styles_with(Style.LINK)
    return "item" in block.within and all(
        run.style in linked or not any(map(str.isalpha, run.text)) for run in block.runs
    )
