"""One rule for every format: after a change, the page differs only in the words that were changed.

The edited source is parsed and compared. If it differs elsewhere, the format's `Editor` offers repairs, and
the first that makes the rule hold is kept. A change that holds markup is repaired too, but never refused.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from rules.document import Document
from rules.edit_batch import Edit, EditBatch, Overlap, apply_edits
from rules.edits.intent import Change, Intent, Meaning, adds_markup, intent_of, reparse
from rules.edits.planning import clashing, fit
from rules.edits.shown import Page, difference
from rules.errors import RulesError
from rules.formats.editor import Repair
from rules.formats.embedded import Embedded
from rules.formats.registry import format_of
from rules.formats.repairs import leftovers, repairs
from rules.text import check_span

MOST_TRIES = 40  # for one change. Each is a parse of the whole document.

_LETTERS = re.compile(r"[^\W_](?:[^\W_]|[ '’-])*")


@dataclass
class Planned:
    edits: list[Edit] = field(default_factory=list)
    refused: dict[int, RulesError] = field(default_factory=dict)  # by the change's place in the batch


def plan(document: Document, start: int, end: int, text: str, *, literal: bool = False) -> list[Edit]:
    """Return the edits, in order, that put `text` in a span. There are none if it changes nothing.

    With `literal`, the text is shown as it is, and is escaped where the format would read it as markup.
    Raises RulesError if no repair keeps the rest of the page as it is.
    """
    planned = plan_batch(document, [Change(start, end, text, Meaning.LITERAL if literal else Meaning.SOURCE)])
    for error in planned.refused.values():
        if error.code != "no_change":
            raise error
    return planned.edits


def plan_batch(document: Document, changes: Sequence[Change]) -> Planned:
    """Return one set of edits for the changes that can be made together, and why the others cannot.

    Identical changes count once. Of two that overlap, the earlier in the batch is made.
    """
    if not (inner := format_of(document).embedded(document)):
        return _Planner(document, partial(_edited, document)).plan(changes)
    inward, refused = {}, {}
    for index, change in enumerate(changes):
        try:
            check_span(document.source, change.start, change.end)
            start, end = inner.inward(change.start, change.end)
            inner.encode([Edit(start, end, change.text)])
        except RulesError as error:
            refused[index] = error
        else:
            inward[index] = replace(change, start=start, end=end)
    planned = _Planner(inner.document, partial(_edited_within, document, inner)).plan(list(inward.values()))
    indexes = list(inward)
    return Planned(
        inner.encode(planned.edits), refused | {indexes[at]: e for at, e in planned.refused.items()}
    )


def _edited(document: Document, edits: list[Edit]) -> Document:
    return reparse(document, apply_edits(document.source, edits))


def _edited_within(document: Document, inner: Embedded, edits: list[Edit]) -> Document:
    edited = _edited(document, inner.encode(edits))
    embedded = format_of(edited).embedded(edited)
    return embedded.document if embedded else edited


class _Planner:
    def __init__(self, document: Document, edited: Callable[[list[Edit]], Document]) -> None:
        self._edited = edited
        self._document, self._page = document, Page(document)
        self._editor = format_of(document).editor(document)
        self._checked: list[Intent] = []  # the page is as expected with all of these together
        self._others: list[Intent] = []
        self._refused: dict[Change, RulesError] = {}
        self._parsed = document  # with the edits that were tried last

    def plan(self, changes: Sequence[Change]) -> Planned:
        intents = list(self._intents(changes))
        words = [intent for intent in intents if intent.is_words and self._needs_check(intent.change)]
        self._settle(words)
        for intent in intents:
            if intent not in words:
                self._add_markup(intent)
        return Planned(
            self._edits([*self._checked, *self._others]),
            {index: self._refused[change] for index, change in enumerate(changes) if change in self._refused},
        )

    def _intents(self, changes: Sequence[Change]) -> Iterator[Intent]:
        taken = EditBatch(self._document.source, ())
        for change in dict.fromkeys(changes):
            try:
                edit = fit(self._editor, change.start, change.end, change.text)
            except RulesError as error:
                self._refused[change] = error
                continue
            if (
                edit is None
                and change.meaning is Meaning.LITERAL
                and self._editor.hidden(change.start, change.end)
            ):
                edit = Edit(change.start, change.end, change.text)  # the markup itself is to be shown
            if edit is None:
                self._refused[change] = RulesError("no_change", "It changes nothing.")
            elif edit not in (near := taken.touching(edit.start, edit.end)):
                if clashing([*near, edit]):
                    self._refused[change] = RulesError("overlap", "It overlaps another change in this batch.")
                else:
                    taken.add(edit.start, edit.end, edit.text)
                    yield intent_of(self._editor, change, edit)

    def _needs_check(self, change: Change) -> bool:
        texts = self._document.source[change.start : change.end], change.text
        is_markup_fix = change.meaning is Meaning.FIX and not all(map(_LETTERS.fullmatch, texts))
        return format_of(self._document).has_markup and not is_markup_fix

    def _settle(self, intents: list[Intent]) -> None:
        """Accept changes in bulk while the rule holds, so that a batch usually costs one parse."""
        if len(intents) == 1:
            try:
                self._add_words(intents[0])
            except RulesError as error:
                self._refused[intents[0].change] = error
        elif intents:
            tidied = [next(self._drafts(intent)) for intent in intents]
            if self._try([*self._checked, *tidied]) == 0:
                self._checked += tidied
            else:
                self._settle(intents[: len(intents) // 2])
                self._settle(intents[len(intents) // 2 :])

    def _add_words(self, intent: Intent) -> None:
        is_literal = intent.change.meaning is Meaning.LITERAL
        for draft in self._drafts(intent):
            if self._difference([*self._checked, draft]) == 0:
                self._checked.append(draft)
                return
        if not is_literal and adds_markup(
            self._editor, intent, self._edits([*self._checked, intent]), self._parsed
        ):
            self._add_markup(intent.as_markup())
        elif repaired := self._repaired(self._checked, intent):
            self._checked.append(repaired)
        else:
            raise RulesError(
                "breaks_page",
                "This would also change the text, links or layout round these words. "
                "Select the markup too, and edit that.",
            )

    def _add_markup(self, intent: Intent) -> None:
        try:
            self._edits([*self._checked, *self._others, intent])
            if self._needs_check(intent.change):
                sound = (draft for draft in self._drafts(intent) if self._try([draft]) == 0)
                intent = next(sound, None) or self._repaired([], intent) or intent
            self._edits([*self._checked, *self._others, intent])
        except RulesError as error:
            self._refused[intent.change] = error
        else:
            self._others.append(intent)

    def _drafts(self, intent: Intent) -> Iterator[Intent]:
        """Yield the change without what it would leave empty, such as a bullet, and then as it is."""
        for repair in leftovers(self._editor, intent.edits[0]):
            yield _with(intent, repair)
        yield intent

    def _repaired(self, others: list[Intent], intent: Intent) -> Intent | None:
        """Try each repair, keep the one that comes closest, and go on from there."""
        intent = replace(intent, edits=intent.parts)
        offered = [
            r for part in intent.parts for r in repairs(self._editor, part, may_escape=intent.is_words)
        ]
        least = self._try([*others, intent]) if offered else None
        tries = MOST_TRIES
        while least is not None and offered and tries > 0:
            scores: list[tuple[int, int, Repair]] = []
            for repair in offered[:tries]:
                if (score := self._try([*others, _with(intent, repair)])) == 0:
                    return _with(intent, repair)
                if score is not None:
                    scores.append((score, len(scores), repair))
            tries -= len(offered)
            if not scores or min(scores)[0] >= least:
                break
            least, _, best = min(scores)
            intent = _with(intent, best)
            offered = [repair for _, _, repair in scores if repair is not best]
        return None

    def _edits(self, intents: Sequence[Intent]) -> list[Edit]:
        batch = EditBatch(self._document.source, dict.fromkeys(e for each in intents for e in each.edits))
        if clashing(batch.edits):
            raise Overlap(())
        if batch.edits:
            self._editor.repair(batch)
        return batch.edits

    def _try(self, intents: Sequence[Intent]) -> int | None:
        try:
            return self._difference(intents)
        except RulesError:
            return None

    def _difference(self, intents: Sequence[Intent]) -> int:
        """Return how far the edited page is from the one that the changes ask for."""
        edits = self._edits(intents)
        if apply_edits(self._document.source, edits) != self._parsed.source:
            self._parsed = self._edited(edits)
        wanted = sorted((r for each in intents for r in each.rewordings), key=lambda r: (r.start, r.end))
        page = Page(self._parsed)
        blocks, images = page.blocks(), iter(page.images())
        words = difference(self._page.reworded(wanted, collapse=False), blocks)
        return (
            (words and min(words, difference(self._page.reworded(wanted, collapse=True), blocks)))
            + sum(image not in images for image in self._page.images(wanted))
            + max(len(self._parsed.problems) - len(self._document.problems), 0)
        )


def _with(intent: Intent, repair: Repair) -> Intent:
    """Return the intent with a repair's edits, which replace those of its own that they overlap."""
    kept = [edit for edit in intent.edits if not any(clashing([edit, new]) for new in repair)]
    return replace(intent, edits=(*kept, *repair))
