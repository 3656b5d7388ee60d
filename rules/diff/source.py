"""The side-by-side diff of two sources, which marks changed words and recognises rewrapping and moves."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from rules.diff.rows import DiffSide, Row, rows_of_change
from rules.diff.sequences import Match, common, differences, shared_uniques
from rules.text import LINE_END, with_lf

_MIN_MOVED = 20  # letters; fewer can turn up elsewhere by chance
_NAMES = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}


@dataclass(frozen=True, slots=True)
class Hunk:
    rows: tuple[Row, ...]
    skipped: int = 0  # unchanged lines left out before it


@dataclass(frozen=True, slots=True)
class SourceDiff:
    added: int
    removed: int
    notes: tuple[str, ...]
    hunks: tuple[Hunk, ...]


class _Paragraph(NamedTuple):
    change: int  # which stretch of changed lines it is in
    lines: list[int]
    words: str


def line_counts(old: str, new: str) -> tuple[int, int]:
    """Return how many lines were added and how many removed. A changed line end counts as neither."""
    left, right = _lines(old), _lines(new)
    kept = sum(match.size for match in common(left, right))
    return len(right) - kept, len(left) - kept


def source_diff(old: str, new: str, *, context: int = 3) -> SourceDiff:
    left, right = DiffSide(old, _lines(old), "delete"), DiffSide(new, _lines(new), "insert")
    changes = list(differences(common(left.lines, right.lines), len(left.lines), len(right.lines)))
    for move in _moves(left.lines, right.lines, changes):
        for step in range(move.size):
            left.moved[move.old + step], right.moved[move.new + step] = move.new + step, move.old + step
    _note_rewrapped_moves(left, right, changes)
    return SourceDiff(
        added=sum(len(added) for _, added in changes),
        removed=sum(len(removed) for removed, _ in changes),
        notes=line_end_notes(old, new),
        hunks=tuple(_hunks(left, right, changes, context)),
    )


def _lines(text: str) -> list[str]:
    lines = with_lf(text).split("\n")
    return lines if lines[-1] else lines[:-1]


def _moves(old: list[str], new: list[str], changes: list[tuple[range, range]]) -> Iterator[Match]:
    """Yield runs of removed lines that were added somewhere else."""
    old_places = [at for lines, _ in changes for at in lines]
    new_places = [at for _, lines in changes for at in lines]
    removed, added = set(old_places), set(new_places)
    for at_old, at_new in shared_uniques([old[at] for at in old_places], [new[at] for at in new_places]):
        first, shift = old_places[at_old], new_places[at_new] - old_places[at_old]
        if first not in removed or first + shift not in added:
            continue
        while (
            first - 1 in removed and first - 1 + shift in added and old[first - 1] == new[first - 1 + shift]
        ):
            first -= 1
        last = first
        while last in removed and last + shift in added and old[last] == new[last + shift]:
            removed.remove(last)
            added.remove(last + shift)
            last += 1
        if sum(map(str.isalnum, "".join(old[first:last]))) >= _MIN_MOVED:
            yield Match(first, first + shift, last - first)


def _note_rewrapped_moves(left: DiffSide, right: DiffSide, changes: list[tuple[range, range]]) -> None:
    """Mark as moved the paragraphs that have the same words elsewhere, wrapped differently."""
    old = list(_paragraphs(left, [removed for removed, _ in changes]))
    new = list(_paragraphs(right, [added for _, added in changes]))
    for at_old, at_new in shared_uniques([each.words for each in old], [each.words for each in new]):
        removed, added = old[at_old], new[at_new]
        if removed.change != added.change and sum(map(str.isalnum, removed.words)) >= _MIN_MOVED:
            for side, lines, twins in (
                (left, removed.lines, added.lines),
                (right, added.lines, removed.lines),
            ):
                side.moved |= {at: twins[min(step, len(twins) - 1)] for step, at in enumerate(lines)}


def _paragraphs(side: DiffSide, stretches: list[range]) -> Iterator[_Paragraph]:
    def words(at: int) -> list[str]:
        start = side.starts[at]
        return [] if at in side.moved else side.unquoted[start : start + len(side.lines[at])].split()

    for change, stretch in enumerate(stretches):
        for has_words, run in groupby(stretch, lambda at: bool(words(at))):
            if has_words:
                lines = list(run)
                yield _Paragraph(change, lines, " ".join(word for at in lines for word in words(at)))


def _hunks(
    left: DiffSide, right: DiffSide, changes: list[tuple[range, range]], context: int
) -> Iterator[Hunk]:
    def unchanged(start: int, stop: int, shift: int) -> list[Row]:
        return [Row("same", left.line(at), right.line(at + shift)) for at in range(start, stop)]

    rows: list[Row] = []
    done = skipped = 0
    for removed, added in changes:
        shift = added.start - removed.start
        if rows and removed.start - done > 2 * context:
            yield Hunk((*rows, *unchanged(done, done + context, shift)), skipped)
            rows, done = [], done + context
        if not rows:
            skipped = max(removed.start - context - done, 0)
            done += skipped
        rows += [*unchanged(done, removed.start, shift), *rows_of_change(left, right, removed, added)]
        done = removed.stop
    if rows:
        shift = len(right.lines) - len(left.lines)
        yield Hunk((*rows, *unchanged(done, min(done + context, len(left.lines)), shift)), skipped)


def line_end_notes(old: str, new: str) -> tuple[str, ...]:
    """Describe changes of line ends and of the final newline, which no row shows."""
    if not old or not new:
        return ()
    notes = []
    old_lf, new_lf = with_lf(old), with_lf(new)
    is_all = old_lf.removesuffix("\n") == new_lf.removesuffix("\n")
    old_ends, new_ends = (LINE_END.findall(text) if "\r" in old or "\r" in new else [] for text in (old, new))
    if old_ends and new_ends and set(old_ends) != set(new_ends):
        notes.append(f"line ends changed from {_name(old_ends)} to {_name(new_ends)}")
    elif is_all and (count := sum(a != b for a, b in zip(old_ends, new_ends, strict=False))):
        notes.append(f"line ends changed, on {count} line{'s' * (count > 1)}")
    if old_lf.endswith("\n") != new_lf.endswith("\n"):
        notes.append(f"final newline was {'added' if new_lf.endswith(chr(10)) else 'removed'}")
    opening = "Only the" if is_all and len(notes) == 1 else "The"
    return tuple(f"{opening} {note}." for note in notes)


def _name(ends: list[str]) -> str:
    names = [name for end, name in _NAMES.items() if end in ends]
    return names[0] if len(names) == 1 else f"a mix of {' and '.join(names)}"
