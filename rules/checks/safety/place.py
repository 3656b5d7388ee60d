"""Whether a fix stands in running prose. The same words may be a name, a quotation or part of a command."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rules.checks.context import Context, per_document
from rules.checks.helpers import code_blocks, inline_code, line_at
from rules.checks.prose import passages, per_passage, remembered
from rules.checks.safety.regions import foreign_regions
from rules.document import Document, Style
from rules.english.lexicon import pair_frequency, word_list
from rules.english.tags import is_function_word
from rules.english.tokens import Token, tokenize
from rules.formats.registry import format_of
from rules.passages import MASK, Passage
from rules.spans import Spans
from rules.text import split_lines

_REACH = 400  # characters on each side of a fix, so that one huge sentence costs no more than many
_LETTERS = re.compile(r"[^\W\d_]+")
_CAMEL_CASE_PART = re.compile(r"[A-Z]?[a-z]+")
_QUOTED = re.compile(
    rf"""(?<!\d)"[^"]*+"? | “[^”"]*+ | „[^“”]*+ | «[^»]*+ | [「『][^」』]*+ | \[[^\]]*+ | `++[^`]*+`*+
       | (?<![\w{MASK})])['‘](?:[^'’]|['’](?=\w))*+""",
    re.VERBOSE,
)
_STATEMENT = re.compile(
    r"""\s*(?: (?:import|export|from|def|class|const|let|var|function|return|package|use|using|alias)\s
             | (?:new|select)\s | \w+:\s\S+$ | \[\[ | \*\[
             | [a-z_][\w.-]*:\s | (?:[$%#>]|>>>|//|/\*|--|PS\b|REM\b)
             | [A-Z]{2,}\s.*\b(?:FROM|INTO|SET|TABLE)\b
             | (?:RUN|FROM|ENV|COPY|CMD|GET|POST|PUT|DELETE|ERROR|WARN|INFO|DEBUG|FATAL)\b )""",
    re.VERBOSE,
)
_NOT_IN_PROSE = re.compile(
    r"""[{}<>=|\\^_~✗✘❌✓✔✅⟶⟹➔➜➡\u2190-\u21ff] | && | :: | \$(?!\d) | \w\((?!e?s\)) | ;\s*$
      | \bfrom\s\S+\simport\b | (?:[Ee]rror|Exception|\wWarning|[Ff]atal): | \bs/\w""",
    re.VERBOSE,
)
_ABOUT_WORDING = re.compile(
    r"""\b(?: typos? | mis-?spel\w+ | spell\w* | spelt | mistyp\w+ | sic | renam\w+ | capitali[sz]\w+ | casing
            | case-sensitive | verbatim | literally | (?:changed|replaced)\s(?:to|by|with) | et\sal
            | (?:bad|wrong|incorrect|avoid|before|don['’]t)(?=:|\s*$) )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_UNMARKED_CODE = re.compile(r"(?<!\w)\w*[^\W_][_.(]\w[\w.]*")
_JOINED = re.compile(r"[_.(]\w")
_FLAG = re.compile(r"--?[A-Za-z]")


def is_running_prose(context: Context, start: int, end: int, replacement: str) -> bool:
    """Return whether the span is surely prose, in which the replacement cannot alter what is meant."""
    prose = _prose_at(context, start, end)
    if prose is None or start in foreign_regions(context) or not prose.is_plain:
        return False
    first, last = prose.index_of(start), prose.index_of(max(start, end - 1))
    if first in prose.quoted or last in prose.quoted:
        return False
    before, own, after = prose.around(first, last + 1)
    tokens = [*before, *own, *after]
    sentence = prose.passage.text[tokens[0].start : tokens[-1].end] if tokens else ""
    if _NOT_IN_PROSE.search(sentence) or _is_in_command(before, after):
        return False
    old, new = (set(_LETTERS.findall(text)) for text in (context.document.source[start:end], replacement))
    if old == new:  # punctuation, markup, or a word that was written twice
        return True
    if MASK in prose.passage.text[first : last + 1]:  # such as an image's alternative text
        return False
    if prose.passage.block.kind == "cell":
        line_start, line_end = line_at(context, start)
        sentence = context.document.source[max(line_start, start - _REACH) : min(line_end, end + _REACH)]
    is_compared = not (new - old).isdisjoint(_LETTERS.findall(sentence))  # "write GitHub, not Github"
    is_recased = {word.lower() for word in old} == {word.lower() for word in new}
    is_name = any(_is_in_code(context, word, in_any_case=not is_recased) for word in old - new)
    is_set_off = not is_recased and prose.is_set_off(first, before, after)
    return not (is_compared or is_name or is_set_off or _is_named(before, after, replacement))


@dataclass(frozen=True)
class _Prose:
    """A passage, with what is worked out once for all the fixes in it."""

    document: Document
    passage: Passage
    lead_in: str  # the text that introduces it: its heading, and the sentence or the table head above

    @cached_property
    def is_plain(self) -> bool:
        """Whether the block as a whole reads as prose that is not about spelling."""
        block, text, document = self.passage.block, self.passage.text, self.document
        if block.kind not in ("paragraph", "heading", "cell") or _STATEMENT.match(text):
            return False
        if _ABOUT_WORDING.search(text) or _ABOUT_WORDING.search(self.lead_in):
            return False
        # A line that makes the one above a defined term; or, with no markup, one that is set apart as code.
        marks = (": ",) if format_of(document).has_markup else ("  ", "\t")
        if any(line.startswith(marks) for line in split_lines(document.source[block.start : block.end])):
            return False
        is_sentence = text.lstrip()[:1].isupper() or text.rstrip().endswith((".", "!", "?", ":"))
        is_sample = (
            self.lead_in.rstrip().endswith(":") and block.kind == "paragraph" and "item" not in block.within
        )
        return not is_sample or (is_sentence and "quote" not in block.within)

    @cached_property
    def quoted(self) -> Spans:
        return Spans(match.span() for match in _QUOTED.finditer(self.passage.text))

    @cached_property
    def _tokens(self) -> list[tuple[Token, int]]:
        """Each token, with the number of its sentence."""
        return [(token, n) for n, sentence in enumerate(tokenize(self.passage)) for token in sentence.tokens]

    @cached_property
    def _mapped_runs(self) -> list[tuple[int, int, int]]:
        """Each run's start in the source, and its start and length in the text."""
        runs = zip(self.passage.runs, self.passage.offsets, strict=True)
        return sorted((run.start, offset, len(run.text)) for run, offset in runs if run.start is not None)

    def index_of(self, offset: int) -> int:
        """Return the place in the passage's text of an offset in the source."""
        at = bisect_right(self._mapped_runs, offset, key=lambda run: run[0]) - 1
        if at < 0:
            return 0
        start, index, length = self._mapped_runs[at]
        return index + min(offset - start, length - 1)

    def around(self, i: int, j: int) -> tuple[list[Token], list[Token], list[Token]]:
        """Return the tokens of the sentence that holds `text[i:j]`: before it, within it and after it."""
        here, low, high = (
            bisect_right(self._tokens, at, key=lambda pair: pair[0].start)
            for at in (i, i - _REACH, j + _REACH)
        )
        number = self._tokens[max(0, here - 1)][1] if self._tokens else 0
        tokens = [token for token, n in self._tokens[low:high] if n == number]
        return (
            [token for token in tokens if token.end <= i],
            [token for token in tokens if token.end > i and token.start < j],
            [token for token in tokens if token.start >= j],
        )

    def is_set_off(self, i: int, before: Sequence[Token], after: Sequence[Token]) -> bool:
        """Return whether a word is one of a few that are emphasised or struck, as a term or a label is."""
        style = self.passage.style_at(i) & (Style.EMPHASIS | Style.STRONG | Style.STRIKE)
        alike = [t for t in (*before[-4:], *after[:4]) if self.passage.style_at(t.start) & style]
        return bool(style) and len(alike) < 4


def _prose_at(context: Context, start: int, end: int) -> _Prose | None:
    every, made = _all_prose(context)
    at = bisect_right(every, start, key=lambda pair: pair[0].block.start) - 1
    if at < 0 or end > every[at][0].block.end:
        return None
    return made.get(at) or made.setdefault(at, _Prose(context.document, *every[at]))


@per_document
def _all_prose(context: Context) -> tuple[list[tuple[Passage, str]], dict[int, _Prose]]:
    """Return each passage with its lead-in, in the source's order, and room for those that are looked at."""
    by_start = {passage.block.start: passage for passage in passages(context)}
    found, heading, lead_in = [], "", ""
    blocks = context.document.blocks
    for earlier, block in zip((None, *blocks), blocks, strict=False):
        if block.kind == "heading":
            heading, lead_in = block.text[:_REACH], ""
        elif earlier and "table_head" in earlier.within:
            lead_in = f"{lead_in[-_REACH:]} {earlier.text[:_REACH]}:"
        elif earlier and earlier.kind == "paragraph" and not earlier.within:
            lead_in = text[-_REACH:] if (text := earlier.text).rstrip().endswith(":") else ""
        elif not block.within:
            lead_in = ""
        if passage := by_start.get(block.start):
            found.append((passage, f"{heading} {lead_in}" if lead_in else heading.rstrip(": ") + "."))
    return sorted(found, key=lambda pair: pair[0].block.start), {}


def _is_in_command(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Return whether a program's name or an option is near, with none of a sentence's small words between."""
    for token in reversed(before):
        is_program = token.text in word_list("programs") or token.text.startswith(("./", "/"))
        if is_program or _FLAG.match(token.text):
            return True
        if is_function_word(token.key) or token.text in ",;":
            break
    for token in after:
        if _FLAG.match(token.text):
            return True
        if is_function_word(token.key) or token.text in ",;":
            break
    return False


def _is_named(before: Sequence[Token], after: Sequence[Token], word: str) -> bool:
    """Return whether a word is introduced as a name: "the option recieve", "the Github class"."""
    previous = next((token.key for token in reversed(before) if token.text != ":"), "")
    following = after[0].key if after else ""
    if following == "instead" or [token.key for token in before[-2:]] in (
        ["instead", "of"],
        ["search", "for"],
    ):
        return True
    if previous in ("a", "an") or (word.islower() and pair_frequency(word, following)):
        following = ""  # an ordinary phrase: "a seperate package", "the enviroment variable"
    kinds = word_list("kinds_of_name")
    listed = [token.key for token in before]
    while listed[-1:] in (["and"], ["or"], [","]):  # "the words teh and recieve"
        del listed[-1 if listed[-2:-1] == [","] else -2 :]
    is_listed = len(listed) < len(before) and listed[-1:] in (["words"], ["terms"], ["names"], ["keys"])
    return (
        is_listed
        or previous in word_list("before_a_name")
        or any(key in kinds or key.removesuffix("s") in kinds for key in (previous, following))
    )


def _is_in_code(context: Context, word: str, *, in_any_case: bool) -> bool:
    """Return whether a word is in the document's code or defined terms, or in any case in its addresses."""
    written, folded = _names(context)
    return word in written or (in_any_case and (word.lower() in folded or word.lower() in _in_links(context)))


@per_document
def _names(context: Context) -> tuple[frozenset[str], frozenset[str]]:
    document, regions = context.document, foreign_regions(context)
    code = [document.source[start:end] for start, end in zip(regions.starts, regions.ends, strict=True)]
    code += [text for _, text in code_blocks(context)]
    code += [block.text for block in document.blocks if block.kind == "term"]
    code += [run.text for run in inline_code(context) if run.style & Style.CODE]
    code += [text for _, text in _unmarked_code(context) if text]
    return remembered(context, _words_and_parts, " ".join(code))


def _words_and_parts(code: str) -> tuple[frozenset[str], frozenset[str]]:
    """Return them as written, and in lower case."""
    whole = frozenset(_LETTERS.findall(code))
    written = whole.union(_CAMEL_CASE_PART.findall(" ".join(whole)))
    return written, frozenset(map(str.lower, written))


@per_document
def _in_links(context: Context) -> frozenset[str]:
    return remembered(context, _folded_words, " ".join([link.target for link in context.document.links]))


def _folded_words(text: str) -> frozenset[str]:
    return frozenset(map(str.lower, _LETTERS.findall(text)))


@per_passage
def _unmarked_code(passage: Passage) -> str:
    if _STATEMENT.match(passage.text):
        return passage.text
    return " ".join(_UNMARKED_CODE.findall(passage.text)) if _JOINED.search(passage.text) else ""
