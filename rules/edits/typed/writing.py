"""Writes edited blocks as source. What was not edited comes out exactly as it was."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise, takewhile

from rules.document import Block, Markup, Style
from rules.edit_batch import Edit
from rules.edits.intent import reparse
from rules.edits.typed.letters import Letter, Row, Wrapper
from rules.edits.typed.retyping import Part
from rules.errors import RulesError
from rules.formats.editor import BLANK_LINE, Editor
from rules.formats.registry import format_of
from rules.formats.repairs import without_lines

_NEXT_LINE = re.compile(r"(?:\r\n?|\n)[ \t>]*[^\s>]")
_UNDERLINE = re.compile(r"(?<![^\r\n])([^\w\s])\1+(?![^\r\n])")
_MARGIN = re.compile(r"(?<=[\r\n])[ \t>]*\Z")
_LAST_NUMBER = re.compile(r"\d+(?=\D*$)")
_MAY_ENCLOSE = frozenset("$~^#+=")
_NAMES = {"strong": "bold text", "emphasis": "italics", "code": "code", "link": "links"}


@dataclass(frozen=True)
class Spelling:
    """One of the ways to write the same letters. The default is the plainest."""

    escaped: str | None = ""  # the typed signs to escape, beside those that pair up. None for none at all.
    escape: int = 0  # which of `Editor.spellings`
    delimiters: int = 0  # which of `Editor.delimiters`
    separators: tuple[bool, bool] = (False, False)  # before and after markup that touches a word
    is_fitted: bool = False  # the editor chooses how to write a line end, as with `<br>` in a cell
    escapes_first_sign: bool = False  # of a line, such as the dot in a "1." that an edit brings there


class Writer:
    def __init__(self, editor: Editor, rows: Sequence[Row], spelling: Spelling) -> None:
        self._editor, self._source, self._rows, self._spelling = editor, editor.source, rows, spelling
        self._line_end = editor.line_end_near(editor.lines.index(rows[0].start))
        self._letters: list[Letter] = []  # of the part that is being written
        self._first_signs: set[int] = set()
        self._written: Counter[Markup] = Counter()
        self._closes = cache(self._would_close)

    @property
    def split_markup(self) -> list[Markup]:
        """The inline markup that `write` closed and opened again."""
        return [markup for markup, count in self._written.items() if count > 1]

    def write(self, parts: Sequence[Part]) -> Edit:
        """Return the edit that puts the parts in place of the rows."""
        editor, first, last = self._editor, self._rows[0], self._rows[-1]
        hidden = [text for part in parts for text in self._hidden_between(part)]
        is_deleted = len(parts) == 1 and not parts[0].letters and not hidden
        if is_deleted and first.block.kind in ("paragraph", "heading") and not first.block.within:
            return without_lines(editor, first.block.start, last.block.end)
        text, opening, room = [], "", 0
        for before, part in zip([None, *parts], parts, strict=False):
            opening = self._opening(before, part, opening)[room:]
            is_code = part.row.block.kind == "code"
            words = self._code(part) if is_code else self._prose(part)
            padding, room = editor.padding(part.row.start) if words and not part.row.letters else ("", 0)
            words, room = padding + words, min(room, len(padding + words))
            whole = opening + words + ("" if part.is_plain else self._tail(part.row))
            is_cut = (
                part.row.block.kind == "heading"
                and not part.is_plain
                and (part.joined or part.opened is None)
            )
            text += [_underlined(whole, words) if is_cut else whole, *self._hidden_between(part)]
        end = max(last.end, last.block.end) + room
        if parts[-1].within != last.block.within and _NEXT_LINE.match(self._source, end):
            text.append(self._line_end + self._outer_margin(parts[-1]).rstrip())  # before the rest of a list
        return Edit(self._line_start(first), end, "".join(text))

    def _line_start(self, row: Row) -> int:
        return self._editor.line_start(row.block.start)

    def _lead(self, row: Row) -> str:
        return self._source[self._line_start(row) : row.start]

    def _tail(self, row: Row) -> str:
        return self._source[row.end : row.block.end]

    def _previous(self, row: Row) -> Row:
        return self._rows[self._rows.index(row) - 1]

    def _hidden_between(self, part: Part) -> Iterator[str]:
        """Yield what stood between joined blocks, such as a link's definition. It goes after them."""
        for row in part.joined:
            between = self._source[self._previous(row).block.end : self._line_start(row)]
            if between.strip(" \t\r\n>+"):
                yield between.rstrip(" \t\r\n>")

    def _opening(self, before: Part | None, part: Part, last_opening: str) -> str:
        """Return what stands between a part's first letter and the end of the one before."""
        row = part.row
        if before is None:
            return self._lead(row)
        margin = self._editor.paragraph_indentation(row.block, self._editor.indentation(row.end, row.end))
        if part.leaves_list or before.leaves_list:
            margin = self._outer_margin(part)
        blank_line = self._line_end + margin.rstrip() + self._line_end
        if part.opened:
            end = max((previous := self._previous(part.opened)).end, previous.block.end)
            if self._line_start(part.opened) < end:  # cells of one row
                return self._source[end : part.opened.start]
            between = self._source[end : self._line_start(part.opened)]
            needs_room = before.within != previous.block.within and not BLANK_LINE.search(between)
            return (blank_line if needs_room else between) + self._lead(row)
        if row.block.kind == "heading" and not part.is_plain:
            return blank_line + self._lead(row)
        if part.is_plain:
            return blank_line + margin
        if not self._opens_item(row.block):
            is_enclosed = self._tail(row).strip().startswith("</")
            return blank_line + margin + (self._source[row.block.start : row.start] if is_enclosed else "")
        marker = re.split(r"[\r\n]", last_opening)[-1] if before.row is row else self._lead(row)
        marker = _LAST_NUMBER.sub(lambda number: str(int(number[0]) + 1), re.sub(r"\[.\]", "[ ]", marker))
        return (blank_line if self._is_in_loose_list(row.block) else self._line_end) + marker

    def _outer_margin(self, part: Part) -> str:
        """Return the indentation and quote markers of the list that a part leaves, or else its own."""
        within = (*part.within, "item") if part.leaves_list else part.within
        blocks = reversed(self._editor.blocks_from(0, part.row.block.start + 1))
        block = next((b for b in blocks if b.within == within and self._opens_item(b)), part.row.block)
        line = self._source[self._editor.line_start(block.start) : block.start]
        return line.removesuffix(line.lstrip(" \t>"))

    def _opens_item(self, block: Block) -> bool:
        line = self._editor.line_start(block.start)
        has_marker = not self._source.startswith(self._editor.margin(line, block.start), line)
        return block.within[-1:] == ("item",) and has_marker

    def _is_in_loose_list(self, block: Block) -> bool:
        blocks = self._editor.blocks
        at = blocks.index(block)
        for a, b in (blocks[at : at + 2] * 2)[:2], (blocks[max(at - 1, 0) : at + 1] * 2)[:2]:
            if a is not b and a.within == b.within:
                return BLANK_LINE.search(self._source, a.end, b.start) is not None
        return False

    def _code(self, part: Part) -> str:
        """Write code as it is. A line end is followed by the block's margin, unless the line is empty."""
        old = part.row.letters
        followers = {a.start: b.start for a, b in pairwise(old)}
        at = next((letter.end for letter in old if letter.text.strip()), part.row.start)
        margin, text = self._editor.indentation(at, at), []
        for letter, following in zip(part.letters, [*part.letters[1:], None], strict=True):
            is_old = letter.source is not None and letter.start < letter.end
            is_as_it_was = following is None or (
                following.start < following.end and followers.get(letter.start) == following.start
            )
            if letter.text == "\n" and not (is_old and is_as_it_was):
                text.append(
                    self._line_end + (margin if following and following.text != "\n" else margin.rstrip())
                )
            else:
                text.append(letter.text if letter.source is None else letter.source)
        return "".join(text)

    def _prose(self, part: Part) -> str:
        margin = self._editor.indentation(part.row.end, part.row.end)
        is_one_line = part.row.block.kind == "heading"
        self._letters = letters = [
            replace(
                letter, source=" " if is_one_line and letter.is_space else _MARGIN.sub(margin, letter.source)
            )
            if letter.source and letter.start > part.row.end  # of a block that was joined to this one
            else letter
            for letter in part.letters
        ]
        self._first_signs = set(self._signs_that_open_lines()) if self._spelling.escapes_first_sign else set()
        return self._inline(0, len(letters), frozenset())

    def _signs_that_open_lines(self) -> Iterator[int]:
        letters = self._letters
        for start in (0, *(at + 1 for at, letter in enumerate(letters) if letter.text == "\n")):
            word = list(takewhile(lambda letter: letter.text.isalnum(), letters[start:]))
            if any(letter.is_touched for letter in letters[max(start - 1, 0) : start + len(word) + 2]):
                yield start + len(word)

    def _inline(self, at: int, end: int, opened: frozenset[Wrapper]) -> str:
        text = []
        while at < end:
            if not (unopened := self._letters[at].wrappers - opened):
                text.append(self._spelled(at))
                at += 1
                continue
            reach = {
                wrapper: next((i for i in range(at, end) if wrapper not in self._letters[i].wrappers), end)
                for wrapper in unopened
            }
            outermost = max(
                (each for each in unopened if not any(each.is_inside(other) for other in unopened)),
                key=lambda w: (w.kind != "code", reach[w], -(w.markup.start if w.markup else 0), w.kind),
            )
            last = reach[outermost]
            if outermost.kind == "code":  # it would show other markup as text, so it closes first
                last = next(
                    (i for i in range(at + 1, last) if self._opens_outside(i, outermost, opened)), last
                )
            text.append(self._wrapped(outermost, at, last, opened | {outermost}))
            at = last
        return "".join(text)

    def _opens_outside(self, at: int, code: Wrapper, opened: frozenset[Wrapper]) -> bool:
        """Return whether a letter has markup that was not written inside some code."""
        return any(not each.is_inside(code) for each in self._letters[at].wrappers - opened - {code})

    def _wrapped(self, wrapper: Wrapper, start: int, end: int, opened: frozenset[Wrapper]) -> str:
        """Write markup round some letters. Spaces at their ends stay outside it."""
        letters, first, last = self._letters, start, end
        is_touched = any(letter.is_touched for letter in letters[max(start - 1, 0) : end + 1])
        while is_touched and first < last and letters[first].is_space:
            first += 1
        while is_touched and first < last and letters[last - 1].is_space:
            last -= 1
        opening, closing = self._delimiters(wrapper, is_touched) if first < last else ("", "")
        if is_touched and first < last:
            before, after = self._spelling.separators
            if before and first and letters[first - 1].text.strip():
                opening = self._editor.separator + opening
            if after and last < len(letters) and letters[last].text.strip():
                closing += self._editor.separator
        spans = (start, first), (first, last), (last, end)
        lead, inner, trail = (self._inline(*span, opened) for span in spans)
        return lead + opening + inner + closing + trail

    def _delimiters(self, wrapper: Wrapper, is_touched: bool) -> tuple[str, str]:
        markup, way = wrapper.markup, self._spelling.delimiters
        ways = self._editor.delimiters.get(wrapper.kind, ())
        self._written.update([markup] if markup else [])
        if markup and not (way and ways and is_touched and wrapper.kind in ("strong", "emphasis")):
            return self._source[markup.start : markup.inner_start], self._source[
                markup.inner_end : markup.end
            ]
        if not ways:
            language = format_of(self._editor.document).language
            raise RulesError("no_markup", f"A file in {language} cannot have {_NAMES[wrapper.kind]}.")
        opening, closing = (half.replace("TARGET", wrapper.target) for half in ways[min(way, len(ways) - 1)])
        return opening, closing

    def _spelled(self, at: int) -> str:
        letter, spelling = self._letters[at], self._spelling
        plain = letter.text if letter.source is None else letter.source
        if letter.look[0] & Style.CODE or plain != letter.text or len(plain) != 1:
            return plain
        is_escaped = at in self._first_signs or (
            letter.source is None
            and spelling.escaped is not None
            and (plain in spelling.escaped or self._could_pair_up(at))
        )
        ways = self._editor.spellings(plain) if is_escaped else ()
        return ways[min(spelling.escape, len(ways) - 1)] if ways else plain

    def _could_pair_up(self, at: int) -> bool:
        """Return whether a sign that is text here could be markup together with another suggestion."""
        before, sign, after = (
            self._letters[i].text if 0 <= i < len(self._letters) else " " for i in (at - 1, at, at + 1)
        )
        if sign in _MAY_ENCLOSE:
            return self._closes(sign, before, after)
        return sign in self._editor.special_characters and (
            sign in "*`[]"
            or (sign == "_" and not (before + after).isalnum())
            or (sign == "<" and after.isalpha())
            or (sign == "\\" and not after.isalnum())
        )

    def _would_close(self, sign: str, before: str, after: str) -> bool:
        """Return whether a sign would end markup that another had opened. Sites differ, so it is tried."""
        signs = sign * (1 + (sign in (before, after)))
        before, after = ("" if each == sign else each for each in (before, after))
        page = reparse(self._editor.document, f"a {signs}b c{before}{signs}{after} d\n")
        return "".join(run.text for run in page.runs if not run.style).count(signs) < 2


def _underlined(heading: str, title: str) -> str:
    """Return a heading whose underline, if it has one, is at least as long as its title."""
    return _UNDERLINE.sub(lambda line: line[0].ljust(len(title), line[1]), heading)
