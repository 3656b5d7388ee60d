"""Finds the source that shows some typed edits exactly, by trying spellings and parsing each result."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import pairwise

from rapidfuzz.distance import Postfix, Prefix

from rules.document import Block, Document
from rules.edit_batch import Edit, apply_edits
from rules.edits.intent import reparse
from rules.edits.planning import dedented, fit, plan_all
from rules.edits.selection import grow
from rules.edits.shown import Shown, difference, span_of
from rules.edits.typed.letters import TypedPage, read_row
from rules.edits.typed.retyping import Typed, retyped
from rules.edits.typed.writing import Spelling, Writer
from rules.edits.verifying import plan
from rules.errors import RulesError
from rules.formats.registry import format_of
from rules.text import LINE_END, check_span, with_lf

_WORD = r"(?:(?![\u0e00-\u0eff\u3000-\u9fff])[^\W_]|['’](?=\w))"  # not in scripts that have no spaces
_WORD_END = re.compile(rf"{_WORD}{{1,40}}\Z")
_WORD_START = re.compile(rf"{_WORD}{{1,40}}")
_TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "…": "..."})  # some generators add it
_NOT_TEXT = "This is markup, not text. Select it, and edit its source."
_WRONG = 10**9


def source_for(document: Document, edits: Sequence[Typed]) -> Edit:
    """Return one suggestion for edits that are in order: a span, and its new source as a person edits it.

    Raises RulesError if they change nothing, or if the format cannot show what was typed.
    """
    for edit in edits:
        check_span(document.source, edit.start, edit.end)
    return _Search(document, edits).run() if document.blocks else _verbatim(document.source, edits)


def _verbatim(source: str, edits: Sequence[Typed]) -> Edit:
    """Return the suggestion for a file that has no page, such as code that a page includes."""
    start, end = edits[0].start, edits[-1].end
    typed = [Edit(e.start - start, e.end - start, "".join(piece.text for piece in e.pieces)) for e in edits]
    least = Edit(start, end, apply_edits(source[start:end], typed))
    if with_lf(least.text) == with_lf(source[start:end]):
        raise RulesError("no_change", "It changes nothing.")
    return _widened(source, least, *_words(source, least))


class _Search:
    def __init__(self, saved: Document, edits: Sequence[Typed]) -> None:
        self._saved, self._embedded = saved, format_of(saved).embedded(saved)
        self._document = document = self._embedded.document if self._embedded else saved
        if self._embedded:
            edits = [Typed(*self._embedded.inward(e.start, e.end), e.pieces) for e in edits]
        self._start, self._end = edits[0].start, edits[-1].end
        self._typed = "".join(piece.text for edit in edits for piece in edit.pieces)
        self._editor, page = format_of(document).editor(document), TypedPage(document)
        first, last = (_block_index(document.blocks, offset) for offset in (self._start, self._end))
        self._rows = [read_row(self._editor, page, block) for block in document.blocks[first : last + 1]]
        if not self._rows or any(a.end > b.start for a, b in pairwise(self._rows)):
            raise RulesError("far_apart", "These words are not together in the source. Edit each part alone.")
        ends = [offset for edit in edits for offset in (edit.start, edit.end)]
        if any(
            each.start < at < each.end
            for row in self._rows
            for each in row.letters
            if each.text
            for at in ends
        ):
            raise RulesError("not_text", _NOT_TEXT)
        self._parts = retyped(self._rows, edits, keeps_spaces=not format_of(document).has_markup)
        blocks = page.blocks()
        self._targets = {link.target for link in document.links}
        shown = {tuple(p.shown for p in self._parts), tuple(p.shown_after_box for p in self._parts)}
        self._expected = [self._folded([*blocks[:first], *each, *blocks[last + 1 :]]) for each in shown]
        self._difference = cache(self._compare)
        self._error = RulesError(
            "cannot_be_typed",
            f"This cannot be written in {format_of(document).language} without changing the page round it.",
        )

    def run(self) -> Edit:
        best = Spelling()
        if self._suggestion(best) is None:
            raise RulesError("no_change", "It changes nothing.")
        least, tried = self._score(best), [best]
        for choices in self._choices() if least else ():
            start = best
            for spelling in (replace(start, **choice) for choice in choices):  # type: ignore[arg-type]
                if least and (score := self._score(spelling)) < least:
                    least, best = score, spelling
                    tried.insert(0, best)
        # A suggestion is applied with `plan`, which may repair what is left, such as a link's label.
        for spelling in tried[:2]:
            if self._score(spelling, is_repaired=True) == 0 and (found := self._suggestion(spelling)):
                return found
        raise self._error

    def _choices(self) -> Iterator[list[dict[str, object]]]:
        """Yield the options for each aspect of the spelling in turn, the plainer first."""
        signs = "".join(sign for sign in dict.fromkeys(self._typed) if self._editor.spellings(sign))
        likely = "".join(sign for sign in signs if sign in self._editor.special_characters)
        groups = dict.fromkeys(["", None, *(likely + signs)[:3], likely, signs])
        escapes: list[dict[str, object]] = [
            {"escaped": group, "escape": way} for way in range(2) for group in groups
        ]
        yield escapes
        yield [{"is_fitted": True}] if "\n" in self._typed else []
        yield [{"delimiters": way} for way in (1, 2, 3)]
        yield [{"separators": sides} for sides in ((False, True), (True, False), (True, True))]
        yield [{"escapes_first_sign": True}]
        yield escapes

    def _score(self, spelling: Spelling, *, is_repaired: bool = False) -> int:
        try:
            if (change := self._suggestion(spelling)) is None:
                return _WRONG
            span = change.start, change.end, change.text
            edits = plan(self._saved, *span) if is_repaired else plan_all(self._saved, [span])
            return self._difference(apply_edits(self._saved.source, edits))
        except RulesError as error:
            self._error = self._error if error.code in ("breaks_page", "blank_line") else error
            return _WRONG

    def _compare(self, source: str) -> int:
        edited = reparse(self._saved, source)
        embedded = format_of(edited).embedded(edited)
        edited = embedded.document if embedded else edited
        problems = max(len(edited.problems) - len(self._document.problems), 0)
        actual = self._folded(TypedPage(edited).blocks())
        return problems + min(difference(expected, actual) for expected in self._expected)

    def _folded(self, blocks: Iterable[Shown]) -> list[Shown]:
        """Even out what a parser may write in its own way: quotes, and the target of a new link."""
        return [
            (
                shape,
                tuple(
                    (
                        text and text.translate(_TYPOGRAPHY),
                        look and (look[0], look[1] if look[1] in self._targets else ""),
                    )
                    for text, look in stretches
                ),
            )
            for shape, stretches in blocks
        ]

    def _suggestion(self, spelling: Spelling) -> Edit | None:
        """Return the least that differs, widened to whole words and markup. None if nothing does."""
        source, writer = self._document.source, Writer(self._editor, self._rows, spelling)
        whole = writer.write(self._parts)
        old, new = source[whole.start : whole.end], whole.text
        if old == new:
            return None
        head = max(min(Prefix.similarity(old, new), self._start - whole.start), 0)
        tail = max(min(Postfix.similarity(old[head:], new[head:]), whole.end - self._end), 0)
        least = Edit(whole.start + head, whole.end - tail, new[head : len(new) - tail])
        for markup in writer.split_markup:  # else `plan` would take the new delimiters for its content
            least = _widened(source, least, min(markup.start, least.start), max(markup.end, least.end))
        exact = _widened(source, least, *grow(self._document, *_words(source, least)))
        change = self._editable(exact, is_fitted=spelling.is_fitted)
        if self._embedded:
            return Edit(*self._embedded.outward(change.start, change.end), change.text)
        return change

    def _editable(self, exact: Edit, *, is_fitted: bool) -> Edit:
        """Return a suggestion that gives an exact edit once its lines are indented, as `plan` does."""
        editor, lines = self._editor, LINE_END.split(exact.text)
        if len(lines) == 1:
            return exact
        starts = exact.start, editor.line_start(exact.start), editor.line_start(self._rows[0].block.start)
        wider = [_widened(editor.source, exact, min(start, exact.start), exact.end) for start in starts]
        plain = replace(exact, text="\n".join(dedented(lines, editor.indentation(exact.start, exact.end))))
        for each in () if is_fitted else (plain, *wider):
            with suppress(RulesError):
                fitted = fit(editor, each.start, each.end, with_lf(each.text))
                if fitted and with_lf(fitted.text) == with_lf((exact if each is plain else each).text):
                    return replace(each, text=with_lf(each.text))
        return plain


def _block_index(blocks: Sequence[Block], offset: int) -> int:
    """Return the block that shows an offset. Spans of blocks can overlap, so their text decides first."""
    around = [at for at, block in enumerate(blocks) if block.start <= offset <= block.end]
    showing = [
        at for at in around if any(start <= offset <= end > 0 for start, end in map(span_of, blocks[at].runs))
    ]
    if not around:
        raise RulesError("not_text", _NOT_TEXT)
    return (showing or around)[0]


def _words(source: str, edit: Edit) -> tuple[int, int]:
    """Return an edit's span with the words that it cuts. One that holds no word takes one beside it."""
    start, end = edit.start, edit.end
    before = _WORD_END.search(source, max(start - 40, 0), start)
    after = _WORD_START.match(source, end)
    texts = source[start:end], edit.text
    if before and (any(_WORD_START.match(text + source[end : end + 2]) for text in texts)):
        start = before.start()
    if after and (any(_WORD_END.search(source[max(edit.start - 1, 0) : edit.start] + t[-1:]) for t in texts)):
        end = after.end()
    if not _WORD_START.search(source, start, end):
        start, end = (before.start(), end) if before else (start, after.end() if after else end)
    return start, end


def _widened(source: str, edit: Edit, start: int, end: int) -> Edit:
    return Edit(start, end, source[start : edit.start] + edit.text + source[edit.end : end])
