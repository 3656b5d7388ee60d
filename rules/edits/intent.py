"""What a change means: other words, which the page must show, or markup, which is the writer's own."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate

from rapidfuzz.distance import Indel

from rules.document import Comment, Document, Include, Link, Reference, Style, Tag
from rules.edit_batch import Edit
from rules.edits.shown import Rewording, span_of
from rules.formats import parse
from rules.formats.builder import MAX_NESTING
from rules.formats.editor import Editor
from rules.formats.registry import format_of
from rules.spans import Spans
from rules.text import LINE_END, Span

_TOKEN = re.compile(r"[^\W_]+|\r\n|.", re.DOTALL)


class Meaning(Enum):
    """How a change's text is meant."""

    SOURCE = auto()  # as a suggestion is: any markup in it counts
    LITERAL = auto()  # as typing on the page is: every character is to be shown
    FIX = auto()  # as a check's fix is: unless it only changes letters, it is meant to change the markup


@dataclass(frozen=True, slots=True)
class Change:
    start: int
    end: int
    text: str
    meaning: Meaning = Meaning.SOURCE


@dataclass(frozen=True)
class Intent:
    """A change's edits so far, and what the page should show for them."""

    change: Change
    edits: tuple[Edit, ...]
    parts: tuple[Edit, ...]  # the change, cut round any markup that it leaves as it is
    rewordings: tuple[Rewording, ...]

    @cached_property
    def is_words(self) -> bool:
        return all(each.words is not None for each in self.rewordings)

    def as_markup(self) -> "Intent":
        return replace(self, rewordings=tuple(Rewording(part.start, part.end, None) for part in self.parts))


def reparse(document: Document, text: str, *, html: bool = False) -> Document:
    """Parse another text as `document` was parsed."""
    name = "page" + format_of(document).suffixes[0]
    depth = MAX_NESTING + max((len(block.within) for block in document.blocks), default=0)
    return parse(text, name, document.syntax, settings=document.settings, html=html, max_nesting=depth)


def intent_of(editor: Editor, change: Change, edit: Edit) -> Intent:
    """Read a change by what it replaces. Only a parse tells whether its text is markup: see `adds_markup`."""
    whole = Intent(change, (edit,), (edit,), (Rewording(edit.start, edit.end, change.text),))
    if change.meaning is Meaning.LITERAL:
        return whole
    if editor.is_markup(edit) or (edit.start, edit.end) != (change.start, change.end):
        return whole.as_markup()
    if not (hidden := editor.hidden(edit.start, edit.end)):
        is_words = _is_in_text(editor, edit) and not LINE_END.search(change.text)
        return whole if is_words else whole.as_markup()
    parts = _parts(editor.source, edit)
    if all(not editor.hidden(part.start, part.end) and _is_in_text(editor, part) for part in parts):
        intent = Intent(change, (edit,), parts, tuple(Rewording(p.start, p.end, p.text) for p in parts))
        is_in_one_block = editor.block_at(edit.start) is editor.block_at(edit.end)
        is_words = is_in_one_block and not any(LINE_END.search(part.text) for part in parts)
        return intent if is_words else intent.as_markup()
    signs = {sign for span in hidden for sign in editor.source[slice(*span)] if not sign.isalnum()} - {" "}
    is_words = not (signs | {"\r", "\n"}) & set(change.text) and _replaces_words(editor, edit)
    return whole if is_words else whole.as_markup()


def adds_markup(editor: Editor, intent: Intent, edits: list[Edit], result: Document) -> bool:
    """Return whether the change's own text is markup in `result`, which the edits give."""
    typed = [span for part in intent.parts if part.text and (span := _span_after(part, edits))]
    inside = Spans(typed)
    whole: list[Link | Tag | Comment | Reference | Include] = [
        *result.links,
        *result.tags,
        *result.comments,
        *result.references,
        *result.includes,
    ]
    whole_spans = [(each.start, each.end) for each in whole]
    whole_spans += [(p.start, p.end) for p in result.problems if p.code == "undefined_reference"]
    for run in result.runs:
        start, end = span_of(run)
        if end and run.text.strip() and (len(run.text) != end - start or run.style & Style.LABEL):
            whole_spans.append((start, end))
    return (
        any(start in inside and end - 1 in inside for start, end in whole_spans)
        or (any(m.start in inside for m in result.markup) and any(m.end - 1 in inside for m in result.markup))
        or _opens_block(editor, intent.change)
    )


def _opens_block(editor: Editor, change: Change) -> bool:
    """Return whether a change at the start of a block starts with a marker, such as that of a heading."""
    block, text = editor.block_at(change.start), change.text.lstrip()
    if block is None or not text or any(0 < span_of(run)[1] <= change.start for run in block.runs):
        return False
    if any(span_of(run)[0] < change.start < span_of(run)[1] for run in block.runs):
        return False
    is_rule = change.end >= block.end and len(text) > 2 and len(set(text)) == 1  # such as `---`
    probe, suffix = text if is_rule else text + "x", format_of(editor.document).preview_suffix
    alone = (parse(probe, "page" + suffix, html=False) if suffix else reparse(editor.document, probe)).blocks
    return [(each.kind, each.within) for each in alone] != [("paragraph", ())]


def _span_after(part: Edit, edits: list[Edit]) -> Span | None:
    shift = 0
    for edit in edits:
        if edit.start <= part.start and part.end <= edit.end:
            pattern = r"\\?\|".join(map(re.escape, part.text.split("|")))  # an editor may escape a pipe
            if found := [each.span(1) for each in re.finditer(f"(?=({pattern}))", edit.text)]:
                start, end = min(found, key=lambda span: abs(edit.start + span[0] - part.start))
                return edit.start + shift + start, edit.start + shift + end
        shift += len(edit.text) - (edit.end - edit.start)
    return None


def _parts(source: str, edit: Edit) -> tuple[Edit, ...]:
    """Return the stretches of words and signs that an edit really changes."""
    old, new = _TOKEN.findall(source, edit.start, edit.end), _TOKEN.findall(edit.text)
    offsets = list(accumulate(map(len, old), initial=edit.start))
    parts: list[Edit] = []
    for step in Indel.opcodes(old, new):
        if step.tag != "equal":
            start, text = offsets[step.src_start], "".join(new[step.dest_start : step.dest_end])
            before = parts.pop() if parts and parts[-1].end == start else Edit(start, start, "")
            parts.append(Edit(before.start, offsets[step.src_end], before.text + text))
    return tuple(parts)


def _is_in_text(editor: Editor, edit: Edit) -> bool:
    """Return whether an edit touches shown text, or is an insertion beside some inline markup."""
    beside = (m for m in editor.document.markup if edit.start == edit.end in (m.start, m.end))
    return any(editor.runs_touching(edit.start, edit.end)) or any(beside)


def _replaces_words(editor: Editor, edit: Edit) -> bool:
    """Return whether a span runs from shown text to shown text, and holds nothing that others refer to."""
    runs = [run for run in editor.runs_touching(edit.start + 1, edit.end - 1) if run.text.strip()]
    if not runs or any(run.style & Style.LABEL for run in runs):
        return False
    markup = editor.document.markup
    starts_in_text = span_of(runs[0])[0] <= edit.start or any(m.start == edit.start for m in markup)
    ends_in_text = edit.end <= span_of(runs[-1])[1] or any(m.end == edit.end for m in markup)
    spaces = editor.source[edit.start] == " ", editor.source[edit.end - 1] == " "
    return (starts_in_text or (spaces[0] and not editor.hidden(edit.start, edit.start + 1))) and (
        ends_in_text or (spaces[1] and not editor.hidden(edit.end - 1, edit.end))
    )
