"""Rules for a word or a prefix that is written twice."""

import re
from collections.abc import Iterator, Sequence
from operator import eq

from rules.checks import Context, Hit, rule
from rules.checks.prose.hits import match_case, prose_hit
from rules.checks.prose.language import english_sentences
from rules.checks.prose.vocabulary import project_words
from rules.english.inflection import parts_of_speech
from rules.english.known_words import is_known, is_well_formed
from rules.english.lexicon import dictionary, frequency, pair_frequency, word_list
from rules.english.tokens import Token
from rules.passages import Passage

_MAY_NEST = frozenset({"and", "or", "of", "by", "after", "upon"})  # "again and again and", "list of list of"
_DOUBLED = re.compile(r"(pre|post|re|un|non|de|multi|auto|co|anti|semi|over|mis|dis)-?(\1(-?)(.{3,}))")
# In "re-release" the second is no prefix any more. It is one in "rerun", which is far rarer than "run".
_OFTEN_FUSED = ("re", "de", "co")
_FAR_COMMONER = 1.0  # in powers of ten


@rule(
    "grammar.doubled_word",
    summary="A word, or a pair of words, is written twice in a row.",
    why="It is left over from an edit, and easy to miss at the end of a line.",
    bad="Read ⟦the the⟧ guide.",
    good="Set `a` to `b` to continue.",
    severity="error",
    is_local=True,
)
def doubled_word(context: Context) -> Iterator[Hit]:
    for sentence in english_sentences(context):
        passage, tokens = sentence.passage, sentence.tokens
        keys = [token.key for token in tokens]
        index = 0 if any(map(eq, keys, keys[1:])) or any(map(eq, keys, keys[2:])) else len(keys)
        while index < len(keys) - 1:
            size = next((n for n in (1, 2) if keys[index : index + n] == keys[index + n : index + 2 * n]), 0)
            if not size or not _is_accidental(passage, tokens, index, size):
                index += 1
                continue
            first, last = tokens[index], tokens[index + 2 * size - 1]
            once = passage.text[first.start : tokens[index + size - 1].end]
            sure = size == 1 and _is_surely_doubled(tokens, index)
            span, message = (first.start, last.end), f"“{once}” is written twice."
            yield from prose_hit(context, passage, *span, message, [once], safe=sure, is_unsure=not sure)
            index += 2 * size


def _is_surely_doubled(tokens: Sequence[Token], index: int) -> bool:
    """Return whether no reading needs both words, as "option a a value" and "the and and or gates" do."""
    key, before = tokens[index].key, tokens[index - 1].key if index else ""
    if key == "to":
        return index == 1 or (before in word_list("needs_to") and index + 2 < len(tokens))
    if key == "of":
        return not parts_of_speech(before).isdisjoint({"NOUN", "PLURAL"}) and index + 2 < len(tokens)
    if key == "the" and max(pair_frequency(before, "to"), pair_frequency(before, "that")) > pair_frequency(
        before, "the"
    ):
        return False  # the first may be a slip for another word: "it maps directly the the file"
    is_label = key in ("a", "and") and (
        before in word_list("before_a_letter") or before in ("the", "give", "gives")
    )
    return key in word_list("never_end_a_phrase") and not is_label


def _is_accidental(passage: Passage, tokens: Sequence[Token], index: int, size: int) -> bool:
    both = tokens[index : index + 2 * size]
    first, second = both[0], both[size]
    keys = {token.key for token in both}
    if any(token.kind != "word" for token in both) or not keys <= dictionary():
        return False
    if first.key in word_list("may_repeat") or (size == 2 and keys & _MAY_NEST):
        return False
    if size == 2 and index and tokens[index - 1].key == "from" and both[1].key == "to":
        return False  # "from time to time to"
    earlier = {token.key for token in tokens[max(0, index - 3) : index]}
    if first.key in word_list("particles") and earlier & word_list("before_particles"):
        return False
    if first.key in word_list("never_repeat") and second.text.islower():
        return first.text.islower() or index == 0  # not "plan A a second time"
    # "the Request request", "a [cache](cache.md) cache": a name, then what it is.
    styles = {passage.style_at(token.start) for token in both}
    is_title = passage.block.kind == "heading" and first.text == second.text
    return len(styles) == 1 and (is_title or (second.text.islower() and (first.text.islower() or index == 0)))


@rule(
    "grammar.doubled_prefix",
    summary="A word has the same prefix twice.",
    why="The prefix was added to a word that already had it.",
    bad="Start with audio ⟦pre-preprocessing⟧.",
    good="Start with audio preprocessing, then re-read the file.",
    is_local=True,
)
def doubled_prefix(context: Context) -> Iterator[Hit]:
    for sentence in english_sentences(context):
        for word in [token for token in sentence.tokens if len(token.key) > 6 and token.kind == "word"]:
            found = _DOUBLED.fullmatch(word.key)
            if found and _is_doubled(found) and word.key not in project_words(context):
                message = f"“{word.text}” has the prefix “{found[1]}” twice."
                fixes = [match_case(word.text, found[2])]
                yield from prose_hit(context, sentence.passage, *word.span, message, fixes)


def _is_doubled(found: re.Match[str]) -> bool:
    prefix, _, hyphen, stem = found.groups()
    if is_known(found[0].replace("-", "")):
        return False
    if hyphen:
        return True
    if prefix in _OFTEN_FUSED:
        return frequency(stem) > frequency(prefix + stem) + _FAR_COMMONER
    return is_known(stem) or is_well_formed(stem)
