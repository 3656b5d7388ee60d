"""The diff of two rendered pages: the new page, with the changes marked in it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from rules.diff.blocks import BlockDiffer
from rules.diff.formatting import describe_block
from rules.diff.html_marks import wrap_atom
from rules.diff.html_outline import Atom, Leaf, Outline, attributes, with_class
from rules.diff.pairing import UnitPair, pair_units
from rules.diff.removed_blocks import show_removed
from rules.diff.sequences import common_size, longest_increasing, shared_uniques
from rules.diff.similarity import Unit
from rules.diff.source import line_end_notes
from rules.diff.tokens import unquoted
from rules.diff.unchanged import WithoutUnchanged
from rules.document import Document
from rules.formats.elements import HEADINGS
from rules.text import with_lf

LONG_PAGE = 100_000  # characters of HTML
_FEW_WORDS = 4  # a block this short reads better as reworded than as replaced


@dataclass(frozen=True, slots=True)
class PageDiff:
    """The marked page. New text has `data-s` and `data-e`, deleted text `data-old-s` and `data-old-e`."""

    html: str
    notes: tuple[str, ...]
    changes: int


class _Page(Outline):
    def __init__(self, document: Document) -> None:
        super().__init__(document.html)
        self.units = [self._unit(at, leaf) for at, leaf in enumerate(self.leaves)]
        self._code = sorted(
            (block.start, block.language) for block in document.blocks if block.kind == "code"
        )

    def atoms(self, indexes: range) -> list[Atom]:
        return [atom for at in indexes for atom in self.leaves[at].atoms]

    def shape(self, at: int) -> str:
        leaf = self.leaves[at]
        start = next((atom.start for atom in leaf.atoms if atom.start is not None), -1)
        index = bisect_right(self._code, start, key=lambda code: code[0]) if leaf.element.tag == "pre" else 0
        return describe_block(leaf, self._code[index - 1][1] if index else "")

    def _unit(self, at: int, leaf: Leaf) -> Unit:
        texts = (
            f" {attributes(atom.inner).get('src', '')} " if atom.tag else atom.text for atom in leaf.atoms
        )
        return Unit(" ".join("".join(texts).split()), at, leaf.element.tag in HEADINGS)


def page_diff(old_document: Document, new_document: Document) -> PageDiff:
    """Mark the changes in the new page. The HTML holds only sanitised tags, escaped text and the marks.

    Of a document, it reads only the source, the HTML, and each code block's start and language.
    """
    if len(new_document.html) > LONG_PAGE:
        if not old_document.html:
            return PageDiff(f'<div class="diff-added">{new_document.html}</div>', (), 1)
        short = WithoutUnchanged(old_document.html, new_document.html)
        diff = _marked(replace(old_document, html=short.old), replace(new_document, html=short.new))
        if html := short.restored(diff.html):
            return replace(diff, html=html)
    return _marked(old_document, new_document)


def _marked(old_document: Document, new_document: Document) -> PageDiff:
    old, new = _Page(old_document), _Page(new_document)
    in_order, out_of_order = _pair_blocks(old, new)
    pairs = in_order + out_of_order
    moved = {at for pair in out_of_order for at in pair.new}
    added = set(range(len(new.leaves))).difference(*(pair.new for pair in pairs))
    removed = sorted(set(range(len(old.leaves))).difference(*(pair.old for pair in pairs)))

    differ = BlockDiffer(old, new)
    for pair in pairs:
        _compare(old, new, pair, differ)
    for at in moved:
        if at - 1 not in moved and (flows := new.leaves[at].flows):
            differ.note_on(flows[0], "moved")
    differ.marks.write(new)
    for at in added:
        for atom in new.leaves[at].atoms:
            new.tokens[atom.index] = wrap_atom(atom, "ins")
    _add_class(new, added, "diff-added")
    _add_class(new, moved, "diff-moved")
    stayed = {at: pair.new[-1 if at == pair.old[-1] else 0] for pair in in_order for at in pair.old}
    changes = (
        differ.changes + show_removed(old, new, removed, stayed) + sum(at - 1 not in added for at in added)
    )

    html = "".join(new.tokens).replace("</ins><ins>", "").replace("</del><del>", "")
    return PageDiff(html, _notes(old_document.source, new_document.source, changes), changes)


def _pair_blocks(old: _Page, new: _Page) -> tuple[list[UnitPair], list[UnitPair]]:
    """Return the pairs of blocks that stayed in order, and those that moved."""
    similar = [pair for pair in pair_units(old.units, new.units) if pair.is_similar]
    stayed = [similar[index] for index in longest_increasing([pair.new.start for pair in similar])]
    moved = sorted(set(similar) - set(stayed), key=lambda pair: pair.new.start)
    moved_old = {at for pair in moved for at in pair.old}
    moved_new = {at for pair in moved for at in pair.new}
    end = UnitPair(range(len(old.leaves), 0), range(len(new.leaves), 0))
    edges = [UnitPair(range(0), range(0)), *stayed, end]
    for before, after in pairwise(edges):
        removed = [at for at in range(before.old.stop, after.old.start) if at not in moved_old]
        added = [at for at in range(before.new.stop, after.new.start) if at not in moved_new]
        stayed += _reworded(old, new, removed, added) if removed and added else ()
    return stayed, moved


def _reworded(old: _Page, new: _Page, removed: list[int], added: list[int]) -> Iterator[UnitPair]:
    """Pair less similar blocks too, where it is plain which took the place of which."""
    old_tags = [old.leaves[at].element.tag for at in removed]
    new_tags = [new.leaves[at].element.tag for at in added]
    same_tags = (
        list(enumerate(range(len(added)))) if old_tags == new_tags else shared_uniques(old_tags, new_tags)
    )
    for index in longest_increasing([at for _, at in same_tags]):
        at_old, at_new = removed[same_tags[index][0]], added[same_tags[index][1]]
        left, right = old.units[at_old].words, new.units[at_new].words
        is_short = max(len(left), len(right)) <= _FEW_WORDS and old.leaves[at_old].element.tag != "tr"
        if is_short or 2 * common_size(left, right) >= min(len(left), len(right)):
            yield UnitPair(range(at_old, at_old + 1), range(at_new, at_new + 1))


def _compare(old: _Page, new: _Page, pair: UnitPair, differ: BlockDiffer) -> None:
    before, after = old.leaves[pair.old[0]], new.leaves[pair.new[0]]
    is_code = before.element.tag == after.element.tag == "pre"
    if len(pair.old) == len(pair.new) == 1 and len(before.flows) == len(after.flows):
        for left, right in zip(before.flows, after.flows, strict=True):
            differ.compare(left, right, is_code=is_code)
    else:
        differ.compare(old.atoms(pair.old), new.atoms(pair.new), is_code=is_code)
    shapes = old.shape(pair.old[0]), new.shape(pair.new[0])
    notes = [" → ".join(shapes)] if shapes[0] != shapes[1] else []
    if len(pair.old) != len(pair.new):
        notes.append("split" if len(pair.old) < len(pair.new) else f"joined from {len(pair.old)} blocks")
    if notes and after.atoms:
        differ.note_on(after.atoms, ", ".join(notes))


def _add_class(page: _Page, indexes: set[int], name: str) -> None:
    """Give a class to the outermost elements that hold only these leaves."""
    paths = [page.leaves[at].element.path() for at in indexes]
    counts = Counter(element for path in paths for element in path)
    for element in {next(each for each in path if counts[each] == each.leaves) for path in paths}:
        if element.tag:
            page.tokens[element.first] = with_class(page.tokens[element.first], name)
        else:
            page.tokens[element.first] = f'<div class="{name}">' + page.tokens[element.first]
            page.tokens[element.last] += "</div>"


def _notes(old: str, new: str, changes: int) -> tuple[str, ...]:
    notes = line_end_notes(old, new)
    if changes or with_lf(old).removesuffix("\n") == with_lf(new).removesuffix("\n"):
        return notes
    if unquoted(old).split() == unquoted(new).split():
        return (*notes, "Only wrapping or spacing changed in the source.")
    return (*notes, "The source changed in a way that does not show here. The source view has it.")
