"""A block as a row of letters, each with its spelling in the source and the inline markup round it."""

from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import pairwise
from operator import and_, or_

from rules.document import Block, Markup, MarkupKind, Run, Style
from rules.edits.shown import Look, Page, mapped_runs
from rules.formats.editor import Editor

STYLES: dict[MarkupKind, Style] = {
    "strong": Style.STRONG,
    "emphasis": Style.EMPHASIS,
    "code": Style.CODE,
    "link": Style.LINK,
}
TYPEABLE = reduce(or_, STYLES.values())


@dataclass(frozen=True, slots=True)
class Wrapper:
    """Inline markup round some letters. Without `markup`, it is new."""

    kind: MarkupKind
    style: Style
    target: str = ""
    markup: Markup | None = None

    def is_inside(self, other: "Wrapper") -> bool:
        return bool(
            self.markup and other.markup and other.markup.start < self.markup.start < other.markup.end
        )


@dataclass(frozen=True, slots=True)
class Letter:
    """One character of the page, or something that is only deleted whole, such as an entity or an image."""

    text: str  # empty for an image, and for source that the page does not show
    source: str | None  # None if it was typed
    start: int
    end: int
    wrappers: frozenset[Wrapper] = frozenset()
    base: Look = (0, "")  # the style and link that none of its wrappers gives it
    is_image: bool = False
    is_touched: bool = False  # it was typed, or is next to an edit

    @property
    def is_shown(self) -> bool:
        return bool(self.text) or self.is_image

    @property
    def is_space(self) -> bool:
        return self.text in (" ", "\t", "\n")

    @property
    def look(self) -> Look:
        style = reduce(or_, (wrapper.style for wrapper in self.wrappers), Style(self.base[0]))
        return style, next((wrapper.target for wrapper in self.wrappers if wrapper.target), self.base[1])


@dataclass
class Row:
    """A block's letters. Its span leaves out the block's own markup, such as `## ` or an underline."""

    block: Block
    start: int
    end: int
    letters: list[Letter] = field(default_factory=list)


class TypedPage(Page):
    """A page on which a label is text too if it is shown as it is written, as the title of some code is."""

    def stretch(self, run: Run) -> tuple[str, Look | None]:
        text, look = super().stretch(run)
        is_as_written = run.style & Style.LABEL and self.document.source[run.start : run.end] == run.text
        return run.text if is_as_written else text, look


def read_row(editor: Editor, page: Page, block: Block) -> Row:
    shown = _shown_letters(editor, page, block)
    if not shown:
        return Row(block, block.start, block.start)
    wrappers = [] if block.kind == "code" else _wrappers(editor, block, shown)
    markups = [wrapper.markup for wrapper in wrappers if wrapper.markup]
    delimiters = [span for m in markups for span in ((m.start, m.inner_start), (m.inner_end, m.end))]
    spans = sorted([*delimiters, *((letter.start, letter.end) for letter in shown)])
    hidden = [Letter("", editor.source[a:b], a, b) for (_, a), (b, _) in pairwise(spans) if a < b]
    letters: list[Letter] = []
    for letter in sorted([*shown, *hidden], key=lambda letter: (letter.start, letter.end)):
        if block.kind == "code" and not letter.is_shown and letters and letters[-1].text == "\n":
            letters[-1] = replace(letters[-1], source=f"{letters[-1].source}{letter.source}")  # a margin
            continue
        around = frozenset(each for each in wrappers if each.markup and _holds(each.markup, letter))
        given = reduce(or_, (wrapper.style for wrapper in around), Style.NONE)
        base = letter.base[0] & ~given, "" if given & Style.LINK else letter.base[1]
        letters.append(replace(letter, wrappers=around, base=base) if around else letter)
    return Row(block, spans[0][0], max(end for _, end in spans), letters)


def _shown_letters(editor: Editor, page: Page, block: Block) -> list[Letter]:
    source = editor.source
    letters: list[Letter] = []
    runs = mapped_runs(block)
    at = next((run.start for run in runs if run.start is not None), block.start)
    for run in runs:
        text, look = page.stretch(run)
        base = look or (0, "")
        if run.start is None or run.end is None or run.start < at:
            letters.append(Letter(text, "", at, at, base=base))
            continue
        if len(text) == run.end - run.start and text == run.text:
            letters += [Letter(c, source[i], i, i + 1, base=base) for i, c in enumerate(text, run.start)]
        else:
            letters.append(Letter(text, source[run.start : run.end], run.start, run.end, base=base))
        at = run.end
    images = [
        Letter("", source[link.start : link.end], link.start, link.end, is_image=True)
        for link in editor.document.links
        if link.is_image and block.start <= link.start < link.end <= block.end
        if not any(link.start < letter.end and letter.start < link.end for letter in letters)
    ]
    return sorted([*letters, *images], key=lambda letter: (letter.start, letter.end))


def _wrappers(editor: Editor, block: Block, shown: list[Letter]) -> list[Wrapper]:
    """Return the markup that holds some of the letters. What merely holds them all is the block's own."""
    found: list[Wrapper] = []
    within = (m for m in editor.document.markup if block.start <= m.start and m.end <= block.end)
    for markup in sorted(within, key=lambda markup: (markup.start, -markup.end)):
        inner = [letter for letter in shown if _holds(markup, letter)]
        overlapping = [letter for letter in shown if markup.start < letter.end and letter.start < markup.end]
        if markup.kind == "image" or not inner or len(overlapping) > len(inner):
            continue
        own = STYLES.get(markup.kind, Style.NONE)
        shared = Style(reduce(and_, [letter.base[0] for letter in inner if letter.text] or [own]))
        outer = (each.style for each in found if each.markup and _holds(each.markup, inner[0]))
        style = shared & own or shared & ~reduce(or_, outer, Style.URL | Style.LABEL)
        if style or own or len(inner) < len(shown):
            target = next((letter.base[1] for letter in inner if letter.text), "")
            found.append(Wrapper(markup.kind, style, target if style & Style.LINK else "", markup))
    return found


def _holds(markup: Markup, letter: Letter) -> bool:
    is_within = markup.inner_start <= letter.start and letter.end <= markup.inner_end
    return is_within and markup.inner_start < markup.inner_end
