"""Random edits on a page, and a judge of the result that knows only the page's HTML."""

import re
from html.parser import HTMLParser

import rules
from rules.document import Style
from rules.edits.typed import Piece, Typed, text_after
from rules.errors import RulesError

OUTCOMES = ("right", "refused", "wrong")
BLOCKS = {"p", "li", "td", "th", "pre", "dt", "dd", "div", "summary", "h1", "h2", "h3", "h4", "h5", "h6"}
STYLES = {"strong": 4, "b": 4, "em": 2, "i": 2, "code": 1, "kbd": 1, "a": 16}
WORDS = [
    "word",
    "two words",
    " and",
    "s",
    ", ",
    "2 * 3",
    "*star*",
    "[x]",
    "a_b",
    "<b>",
    "{x}",
    "a | b",
    "`",
    "é文",
]
WORDS += ["# ", "1. ", "\\", "&amp;", "_under_", "$5", "- "]


class Screen(HTMLParser):
    """Each mapped character as (text, start, end, style, block), where a block is (number, tags round it)."""

    def __init__(self, html):
        super().__init__()
        self.letters, self._open, self._span, self._count = [], [], None, 0
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if tag in ("br", "img", "input", "hr"):
            return
        attributes = dict(attributes)
        self._count += tag in BLOCKS
        self._open.append((tag, attributes.get("class") or ""))
        if "data-s" in attributes:
            self._span = int(attributes["data-s"]), int(attributes["data-e"]), len(self._open), []

    def handle_data(self, data):
        if self._span:
            self._span[3].append(data)

    def handle_endtag(self, tag):
        if self._span and self._span[2] == len(self._open):
            start, end, _, parts = self._span
            text, tags, self._span = "".join(parts), [tag for tag, _ in self._open], None
            style = 0 if "pre" in tags else sum({STYLES.get(tag, 0) for tag in tags})
            block = self._count, " ".join(f"{tag}.{name}" for tag, name in self._open)
            if len(text) == end - start:
                self.letters += [(c, at, at + 1, style, block) for at, c in enumerate(text, start)]
            else:
                self.letters.append((text, start, end, style, block))
        self._count += tag in BLOCKS
        self._open.pop()


def reading(letters):
    """The words of each block. Footnote numbers and curly quotes are the generator's."""
    text, last = [], None
    for letter, _, _, _, block in letters:
        text.append("¶" * (block[0] != last) + ("" if "footnote" in block[1].split()[-3:][0] else letter))
        last = block[0]
    plain = "".join(text).translate(str.maketrans("‘’“”", "''\"\""))
    return [words for block in plain.split("¶") if (words := " ".join(block.split()))]


def random_edit(letters, rng):
    """Return an edit as the browser would make it, and the letters that the screen then shows."""
    at = rng.randrange(len(letters))
    _, start, _, style, block = letters[at]
    kind = rng.choice(["insert", "replace", "delete", "enter", "style", "join"])
    is_prose = not re.search(r"\b(pre|td|th)\.", block[1])
    last = at
    while kind in ("replace", "delete", "style") and rng.random() < 0.85 and last + 1 < len(letters):
        if letters[last + 1][4][0] != block[0] or letters[last + 1][1] < letters[last][2]:
            break
        last += 1
    covered = letters[at : last + 1]
    if "pre." in block[1] and (last + 1 == len(letters) or letters[last + 1][4][0] != block[0]):
        return None
    if kind == "join":
        at = next((i for i in range(at + 1, len(letters)) if letters[i][4][0] != block[0]), None)
        is_plain = at and all(
            re.fullmatch(r"((p|li|ul|ol|h\d|span|strong|em|code|a)\. ?)+", b[1])
            for b in (block, letters[at][4])
        )
        if not is_plain:
            return None
        joined = [(*letter[:4], block) if letter[4][0] == letters[at][4][0] else letter for letter in letters]
        return kind, Typed(letters[at - 1][2], letters[at][1]), joined
    if kind == "style":
        if "pre." in block[1] or any(len(each[0]) != 1 or "footnote" in each[4][1] for each in covered):
            return None
        bit = rng.choice([Style.STRONG, Style.EMPHASIS, Style.CODE])
        pieces = tuple(
            Piece(
                each[0].replace("\n", " "),
                int(each[3] ^ bit if style & bit and each[3] & bit else each[3] | bit),
            )
            for each in covered
        )
        return kind, Typed(start, letters[last][2], pieces), letters
    typed = {"delete": "", "enter": "\nnew" if is_prose else "new"}.get(kind, rng.choice(WORDS))
    new = [(typed.replace("\n", "¶"), 0, 0, style, block)]
    if kind in ("insert", "enter"):
        return kind, Typed(start, start, (Piece(typed, style),)), letters[:at] + new + letters[at:]
    return (
        kind,
        Typed(start, letters[last][2], (Piece(typed, style),)),
        letters[:at] + new + letters[last + 1 :],
    )


def trials(document, name, rng, count):
    """Yield (outcome, kind, description) for each edit."""
    letters = Screen(document.html).letters
    for _ in range(count if letters else 0):
        if made := random_edit(letters, rng):
            kind, edit, expected = made
            source = document.source
            where = (
                f"{kind} {source[max(edit.start - 30, 0) : edit.start]!r} {source[edit.start : edit.end]!r}"
            )
            where += f" {source[edit.end : edit.end + 30]!r} {[(p.text, p.style) for p in edit.pieces]}"
            try:
                result = rules.parse(text_after(document, [edit]), name, document.syntax)
            except RulesError as error:
                yield "refused", kind, f"{error.code}: {where}"
            else:
                is_right = reading(Screen(result.html).letters) == reading(expected)
                yield "right" if is_right else "wrong", kind, where
