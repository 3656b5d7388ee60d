"""Patterns over tokens, for rules that are data.

A pattern is a row of slots, one for each token, and the slots in `[ ]` are the ones reported:

    MODAL ADVERB* [THIRD&!BASE] !of

A slot names words, or tags from `rules.english.tags`. `a|b` is either, `a&b` is both, and `!a|b` is neither.
Outside the brackets, a slot that ends in `?` is optional and one that ends in `*` repeats. `^` and `$` are
a sentence's edges. HEADING, CELL, PARAGRAPH, ITEM and LINK say where a token stands.

A set of places in the document is the bits of one integer, so a slot is tried everywhere at once.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain, takewhile
from typing import NamedTuple

from rules.checks.context import Context, per_document
from rules.checks.prose.language import english_sentences
from rules.checks.prose.occurrences import distinct_tokens
from rules.document import Style, styles_with
from rules.english.tags import is_function_word, tags_of
from rules.english.tokens import Sentence, Token
from rules.passages import Passage

_MAX_REPEATS = 30
_EDGE_WIDTH = 4  # positions, so that slots such as `!of` cannot reach across into the next sentence
_EDGE = frozenset({"^", "$"})
_LINKED = styles_with(Style.LINK)


class PatternMatch(NamedTuple):
    passage: Passage
    tokens: tuple[Token, ...]
    before: str  # the keys of the tokens on either side, if any
    after: str

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]


@dataclass(frozen=True, eq=False)
class _Slot:
    terms: tuple[tuple[bool, frozenset[str]], ...]  # whether each is negated, and its choices
    repeats: int  # 0 for a slot that must match exactly once

    @cached_property
    def needs(self) -> frozenset[str]:
        """The narrowest choice that a token must meet, or none if the slot only rules tokens out."""
        wanted = [choices for is_negated, choices in self.terms if not is_negated]
        return min(wanted, key=_breadth, default=frozenset())


@cache
def _breadth(choices: frozenset[str]) -> tuple[bool, int, int]:
    """Rank roughly how many tokens meet a choice: tags are commoner than words."""
    return not choices, sum(map(str.isupper, choices)), len(choices)


class _Pattern(NamedTuple):
    before: list[_Slot]
    length: int  # of the reported part
    after: list[_Slot]
    fixed: list[tuple[_Slot, int]]  # the slots at a known distance from its start, the narrowest first
    needs: list[frozenset[str]]  # a document must have one of each


@cache
def _slot(text: str) -> _Slot:
    repeats = {"?": 1, "*": _MAX_REPEATS}.get(text[-1], 0)
    terms = (text[:-1] if repeats else text).split("&")
    return _Slot(
        tuple((t.startswith("!"), frozenset(t.removeprefix("!").split("|"))) for t in terms), repeats
    )


@cache
def _parse(pattern: str) -> _Pattern:
    start, _, rest = pattern.partition("[")
    before, focus, after = ([_slot(slot) for slot in part.split()] for part in (start, *rest.split("]")))
    left, right = (list(takewhile(lambda slot: not slot.repeats, side)) for side in (before[::-1], after))
    fixed = [(slot, at) for at, slot in enumerate([*left[::-1], *focus, *right], -len(left))]
    fixed.sort(key=lambda pair: _breadth(pair[0].needs))
    needs = [slot.needs for slot in (*before, *focus, *after) if not slot.repeats and slot.needs]
    return _Pattern(before, len(focus), after, fixed, needs)


@lru_cache(maxsize=16384)
def _split(tags: frozenset[str]) -> tuple[frozenset[str], frozenset[str]]:
    """Return a token's grammatical tags, and its words."""
    kind = frozenset(filter(str.isupper, tags))
    return kind, tags - kind


class _Index:
    """The positions of each tag. A sentence boundary takes positions of its own."""

    def __init__(self, context: Context) -> None:
        self._tokens: list[Token | None] = [None] * _EDGE_WIDTH
        self._passages: list[Passage | None] = [None] * _EDGE_WIDTH
        self._by_tags: dict[frozenset[str], list[int]] = defaultdict(list, {_EDGE: [*range(_EDGE_WIDTH)]})
        self._inside: dict[str, list[int]] = defaultdict(list)  # tokens that open nothing, by their text
        names = proper_names(context)
        for sentence in english_sentences(context):
            self._add(sentence, names)
        for text, positions in self._inside.items():
            if token := self._tokens[positions[0]]:
                self._by_tags[tags_of(token, is_name=not text.islower() and text != "I")] += positions
        # Thousands of words share a few hundred sets of grammatical tags, which are in capitals.
        kinds: dict[frozenset[str], list[int]] = defaultdict(list)
        self._by_word: dict[str, list[list[int]]] = defaultdict(list)
        for tags, positions in self._by_tags.items():
            kind, words = _split(tags)
            kinds[kind] += positions
            for word in words:
                self._by_word[word].append(positions)
        self._having: dict[str, int] = {}
        for kind, positions in kinds.items():
            bits = self._bits(positions)
            for tag in kind:
                self._having[tag] = self._having.get(tag, 0) | bits
        self._tags = frozenset(self._by_word).union(self._having)
        self._everywhere = (1 << len(self._tokens)) - 1
        self._passing: dict[_Slot, int] = {}

    def _add(self, sentence: Sentence, names: set[str]) -> None:
        passage, tokens, first = sentence.passage, sentence.tokens, len(self._tokens)
        setting = "ITEM" if "item" in passage.block.within else passage.block.kind.upper()
        end, inside, opens = first + len(tokens), self._inside, True
        for at, token in enumerate(tokens, first):
            if opens:
                self._by_tags[tags_of(token, is_name=_opens_as_a_name(token, passage, names))].append(at)
                opens = token.kind == "mark"
            else:
                inside[token.text].append(at)
                opens = token.text == ":"
        if not _LINKED.isdisjoint([run.style for run in passage.runs_over(*sentence.span)]):
            linked = [
                at for at, token in enumerate(tokens, first) if passage.style_at(token.start) in _LINKED
            ]
            self._by_tags[frozenset({"LINK"})] += linked
        self._by_tags[frozenset({setting})] += range(first, end)
        self._by_tags[_EDGE] += range(end, end + _EDGE_WIDTH)
        self._tokens += [*tokens, *[None] * _EDGE_WIDTH]
        self._passages += [passage] * (len(tokens) + _EDGE_WIDTH)

    def _bits(self, positions: Iterable[int]) -> int:
        bits = bytearray(len(self._tokens) // 8 + 1)
        for position in positions:
            bits[position >> 3] |= 1 << (position & 7)
        return int.from_bytes(bits, "little")

    def _find_tag(self, tag: str) -> int:
        if tag not in self._having:
            self._having[tag] = self._bits(chain.from_iterable(self._by_word[tag]))
        return self._having[tag]

    def _find_slot(self, slot: _Slot) -> int:
        if (found := self._passing.get(slot)) is None:
            found = self._everywhere ^ self._find_tag("^") if slot.repeats else self._everywhere
            for is_negated, choices in slot.terms:
                meeting = 0
                for tag in choices & self._tags:
                    meeting |= self._find_tag(tag)
                found = found ^ (found & meeting) if is_negated else found & meeting
            self._passing[slot] = found
        return found

    def _walk(self, slots: Iterable[_Slot], *, forwards: bool) -> int:
        """Return the places that come next, once the slots have matched one after the other."""
        reached = self._everywhere
        for slot in slots:
            passing, front = self._find_slot(slot), reached
            for _ in range(slot.repeats or 1):
                front = (front & passing) << 1 if forwards else (front & passing) >> 1
                if slot.repeats and not front & ~reached:
                    break
                reached = reached | front if slot.repeats else front
            if not reached:
                break
        return reached

    def find(self, pattern: str) -> list[PatternMatch]:
        before, length, after, fixed, needs = _parse(pattern)
        if any(map(self._tags.isdisjoint, needs)):
            return []
        starts = self._everywhere
        for slot, offset in fixed:
            passing = self._find_slot(slot)
            if not (starts := starts & (passing >> offset if offset >= 0 else passing << -offset)):
                return []
        starts &= self._walk(before, forwards=True)
        if starts:
            starts &= self._walk(reversed(after), forwards=False) >> (length - 1)
        digits, at, matches = f"{starts:b}"[::-1] if starts else "", -1, []
        while (at := digits.find("1", at + 1)) >= 0:
            found = tuple(filter(None, self._tokens[at : at + length]))
            if len(found) == length and (passage := self._passages[at]):
                keys = [
                    each.key if each else "" for each in (self._tokens[at - 1], self._tokens[at + length])
                ]
                matches.append(PatternMatch(passage, found, *keys))
        return matches


_index = per_document(_Index)


def _opens_as_a_name(token: Token, passage: Passage, names: set[str]) -> bool:
    if is_function_word(token.key):
        return False
    is_marked = token.text.islower() and bool(passage.style_at(token.start))
    return is_marked or token.text in names or not token.text[1:].islower()


@per_document
def proper_names(context: Context) -> set[str]:
    """Return the document's names: words with a capital in mid-sentence, and a one-word title."""
    title = next((heading.text for heading in context.document.headings if heading.level == 1), "")
    names = {title.partition(":")[0].strip()}
    for token, places in distinct_tokens(context):
        if token.text != token.key and token.text[0].isupper() and not is_function_word(token.key):
            for sentence, at in places:
                is_prose = sentence.passage.block.kind == "paragraph"
                if at and is_prose and sentence.tokens[at - 1].text.islower():
                    names.add(token.text)
                    break
    return names


def find_pattern(context: Context, pattern: str) -> list[PatternMatch]:
    """Return each match in the document's English sentences, in reading order."""
    return _index(context).find(pattern)
