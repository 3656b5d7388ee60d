"""Carries out typed edits on rows of letters, which gives the blocks that the page should then show."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from urllib.parse import quote

from rules.document import Container, Style
from rules.edits.shown import Shape, Shown, Stretch, shape_of
from rules.edits.typed.letters import STYLES, TYPEABLE, Letter, Row, Wrapper

_ADDRESS = re.compile(r"://|www\.|\w@\w", re.IGNORECASE)
_ENDS_A_TARGET = re.compile(r"""[\s<>()\[\]{}`"\\|]""")


@dataclass(frozen=True, slots=True)
class Piece:
    """Typed text in one style. "\\n" is Enter. A link with no `link` is the one that is there already."""

    text: str
    style: int = 0
    link: str = ""


@dataclass(frozen=True, slots=True)
class Typed:
    """One edit on the page: the words of a span are deleted, and the pieces are put in their place."""

    start: int
    end: int
    pieces: tuple[Piece, ...] = ()


@dataclass(frozen=True, slots=True)
class _Break:
    """The start of another block. Without `row`, it was typed."""

    start: int
    end: int
    row: Row | None = None
    is_deleted: bool = False


@dataclass
class Part:
    """A block of the edited page."""

    row: Row  # the block whose kind and markup it has
    opened: Row | None  # the block in whose place it starts. None if Enter made it.
    letters: list[Letter] = field(default_factory=list)
    joined: list[Row] = field(default_factory=list)  # the blocks whose starts were deleted
    is_plain: bool = False  # a new paragraph that follows a heading or a list
    leaves_list: bool = False  # Enter was pressed twice before it, or before an earlier part of its row

    @property
    def within(self) -> tuple[Container, ...]:
        within = self.row.block.within
        while self.leaves_list and within[-1:] == ("item",):
            within = within[:-1]
        return within

    @property
    def is_empty(self) -> bool:
        return not any(letter.is_shown and not letter.is_space for letter in self.letters)

    @property
    def shown(self) -> Shown:
        shape: Shape = ("paragraph", self.within, 0) if self.is_plain else shape_of(self.row.block)
        return shape, tuple(_stretches(self.letters))

    @property
    def shown_after_box(self) -> Shown:
        """A box such as AsciiDoc's `NOTE:` holds one paragraph, so a new one may follow it instead."""
        if self.is_new and self.within[-1:] == ("admonition",):
            return ("paragraph", self.within[:-1], 0), self.shown[1]
        return self.shown

    @property
    def is_new(self) -> bool:
        return self.opened is None and all(each.source is None for each in self.letters if each.is_shown)


def retyped(rows: Sequence[Row], edits: Sequence[Typed], *, keeps_spaces: bool) -> list[Part]:
    """Return the blocks that the rows become. With `keeps_spaces`, the page shows each of several spaces."""
    items: list[Letter | _Break] = list(rows[0].letters)
    for before, row in pairwise(rows):
        items += [_Break(before.end, row.start, row), *row.letters]
    for edit in edits:
        row = next((row for row in reversed(rows) if row.start <= edit.start), rows[0])
        items = _edited(items, edit, splits=row.block.kind not in ("code", "cell"))
    parts = _parts(rows[0], items)
    for part in parts:
        if part.row.block.kind != "code":
            part.letters = list(_spaced(part.letters, keeps_spaces))
    return parts


def _edited(items: list[Letter | _Break], edit: Typed, *, splits: bool) -> list[Letter | _Break]:
    first = next((at for at, item in enumerate(items) if item.end > edit.start), len(items))
    last = first
    while edit.start < edit.end and last < len(items) and items[last].start < edit.end:
        last += 1
    before, covered, after = items[:first], items[first:last], items[last:]
    deleted = [item for item in covered if isinstance(item, Letter) and item.is_shown]
    left = [
        replace(item, is_deleted=True) if isinstance(item, _Break) else item
        for item in covered
        if isinstance(item, _Break) or not item.is_shown
    ]
    beside = [_touch(before, range(len(before) - 1, -1, -1)), _touch(after, range(len(after)))]
    typed = _typed(edit, deleted, [letter for letter in beside if letter], splits=splits)
    return [*before, *typed, *left, *after]


def _touch(items: list[Letter | _Break], order: range) -> Letter | None:
    """Mark and return the first letter that is shown, unless the block ends before it."""
    for at in order:
        item = items[at]
        if isinstance(item, _Break):
            break
        if item.is_shown:
            items[at] = replace(item, is_touched=True)
            return item
    return None


def _typed(
    edit: Typed, deleted: list[Letter], beside: list[Letter], *, splits: bool
) -> Iterator[Letter | _Break]:
    """Yield an edit's letters. Any that only restyle the deleted ones keep their source."""
    near = [*deleted, *beside]
    near = [letter for letter in near if not letter.base[0] & Style.LABEL] or near
    around = deleted[0].wrappers if deleted else frozenset()
    if not deleted and len(beside) == 2:
        around = beside[0].wrappers & beside[1].wrappers
    characters = [(character, piece) for piece in edit.pieces for character in piece.text]
    old = "".join(" " if splits and letter.text == "\n" else letter.text for letter in deleted)
    is_one_to_one = all(len(letter.text) == 1 for letter in deleted)
    repeat = "".join(character for character, _ in characters).find(old) if is_one_to_one else -1
    for at, (character, piece) in enumerate(characters):
        if character == "\n" and splits:
            yield _Break(edit.end, edit.end)
            continue
        same = deleted[at - repeat] if 0 <= repeat <= at < repeat + len(deleted) else None
        style, target = (same or near[0]).base if near else (0, "")
        if piece.link or not piece.style & Style.LINK:
            style, target = style & ~(Style.LINK | Style.URL), ""
        others = {each for each in (same.wrappers if same else around) if not each.style & TYPEABLE}
        wrappers = frozenset({*others, *_wrappers_for(piece, style, [same, *near] if same else near)})
        letter = Letter(character, None, edit.end, edit.end, wrappers, (style, target), is_touched=True)
        if same and not (same.look[0] ^ letter.look[0]) & Style.CODE:
            letter = replace(letter, text=same.text, source=same.source)
        yield letter


def _wrappers_for(piece: Piece, inherited: int, near: list[Letter]) -> Iterator[Wrapper]:
    """Yield markup for each of a piece's styles: what the letters near it have, or else new."""
    for kind, style in STYLES.items():
        if not piece.style & style & ~inherited:
            continue
        if style is Style.LINK and piece.link:
            yield Wrapper(kind, style, _ENDS_A_TARGET.sub(lambda found: quote(found[0]), piece.link.strip()))
            continue
        there = (
            wrapper
            for letter in near
            for wrapper in letter.wrappers
            if wrapper.style & style and not wrapper.style & TYPEABLE & ~piece.style
        )
        if wrapper := next(there, None if style is Style.LINK else Wrapper(kind, style)):
            yield wrapper


def _parts(first: Row, items: list[Letter | _Break]) -> list[Part]:
    parts = [Part(first, first)]
    for item in items:
        part = parts[-1]
        if isinstance(item, Letter):
            part.letters.append(item)
        elif item.row is None:
            if not (item.is_deleted or part.is_empty):  # no format has an empty paragraph
                parts.append(Part(part.row, None, leaves_list=part.leaves_list))
            elif not item.is_deleted and part.opened is None and part.within[-1:] == ("item",):
                part.leaves_list = True
        elif not item.is_deleted:
            parts.append(Part(item.row, item.row))
        else:
            part.joined.append(item.row)
            if part.is_empty:  # a whole block was deleted, so the next stays what it was
                part.row = item.row
    kept = parts[:1]
    for part in parts[1:]:
        if part.opened is None and part.is_empty:
            kept[-1].letters += [letter for letter in part.letters if not letter.is_shown]
            kept[-1].joined += part.joined
            continue
        part.is_plain = part.leaves_list or (part.is_new and part.row.block.kind == "heading")
        kept.append(part)
    return kept


def _spaced(letters: list[Letter], keeps_spaces: bool) -> Iterator[Letter]:
    """Leave one space or line wrap where an edit brings several together, and none at a block's ends."""
    groups = [list(group) for _, group in groupby(letters, lambda letter: letter.is_space)]
    for at, group in enumerate(groups):
        wraps = [letter for letter in group if letter.text == "\n"]
        is_as_it_was = all(
            a.end == b.start and a.start < a.end <= b.start < b.end for a, b in pairwise(group)
        )
        if not group[0].is_space or not any(letter.is_touched for letter in group):
            yield from group
        elif at in (0, len(groups) - 1):
            continue
        elif is_as_it_was or (not wraps and (keeps_spaces or group[0].look[0] & Style.CODE)):
            yield from group
        else:
            yield replace((wraps or group)[0], is_touched=True)


def _stretches(letters: list[Letter]) -> Iterator[Stretch]:
    """Yield each letter with its look. An address that is edited may become a link, or be one no longer."""
    for _, group in groupby(letters, lambda letter: letter.is_space):
        word = list(group)
        is_address = any(letter.is_touched for letter in word) and (
            _ADDRESS.search("".join(letter.text for letter in word))
            or any(letter.base[0] & Style.URL for letter in word)
        )
        for letter in word:
            if letter.text:
                has_own_target = any(each.style & Style.LINK for each in letter.wrappers)
                is_free = is_address and (letter.base[0] & Style.URL or not has_own_target)
                yield letter.text, None if is_free else letter.look
