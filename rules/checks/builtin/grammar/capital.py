"""The rule for missing and stray capital letters."""

from collections.abc import Iterator
from itertools import pairwise

from rules.checks import Context, Hit, rule
from rules.checks.prose.hits import prose_hit
from rules.checks.prose.language import english_sentences
from rules.checks.prose.occurrences import occurrences
from rules.document import Style
from rules.english.lexicon import dictionary, frequency, technical_words
from rules.english.tags import is_function_word, tags_of
from rules.english.tokens import Sentence, Token
from rules.passages import MASK

_MAX_USES = 1000  # of one word, that are searched for a name


@rule(
    "grammar.capital",
    summary="A sentence starts without a capital, or a small word has one in mid-sentence.",
    why="Readers find the start of a sentence by its capital.",
    bad="Connections are pooled. ⟦this⟧ saves time.",
    good="Connections are pooled. This saves time.",
)
def capital(context: Context) -> Iterator[Hit]:
    text = english_sentences(context)
    follows = {later.start: earlier for earlier, later in pairwise(context.document.blocks)}
    for before, sentence in pairwise(text):
        first, block = sentence.tokens[0], sentence.passage.block
        if not first.text.islower():
            continue
        if before.passage is sentence.passage:
            starts = _ends_plainly(before)
        else:  # after code or a colon, a paragraph may carry on with the same sentence
            is_next = follows.get(block.start) is before.passage.block and sentence.tokens[-1].text == "."
            is_heading = before.passage.block.kind == "heading" and is_function_word(first.key)
            starts = is_next and block.kind == "paragraph" and (is_heading or _ends_plainly(before))
        if starts and _opens_in_lower_case(sentence):
            message = "A sentence starts with a capital."
            yield from prose_hit(context, sentence.passage, *first.span, message, [first.text.capitalize()])
    for sentence, index in occurrences(context).get(",", ()):
        if (word := _stray_capital(sentence, index)) and not _starts_a_name(context, sentence, index + 1):
            message = f"“{word.text}” does not start a sentence."
            yield from prose_hit(context, sentence.passage, *word.span, message, [word.text.lower()])


def _ends_plainly(sentence: Sentence) -> bool:
    """Return whether a sentence ends with a full stop after a word that is no abbreviation."""
    tokens = sentence.tokens
    if len(tokens) < 4 or tokens[-1].text != "." or not tokens[0].text[0].isupper():
        return False
    last, stop = tokens[-2:]
    is_word = last.key in dictionary() and len(last.key) > 1 and last.key not in technical_words()
    return last.end == stop.start and (is_word or last.text in (MASK, ")"))


def _opens_in_lower_case(sentence: Sentence) -> bool:
    first = sentence.tokens[0]
    if len(sentence.tokens) < 4 or sentence.passage.style_at(first.start):
        return False
    if sentence.tokens[1].kind == "mark" or {"etc", "CARDINAL"} & tags_of(first, is_name=False):
        return False  # a label, or a name such as "six"
    return is_function_word(first.key) or frequency(first.key) >= 5


def _starts_a_name(context: Context, sentence: Sentence, index: int) -> bool:
    """Return whether three words that recur and end with a capital start here, such as "Read the Docs"."""
    phrase = [token.text for token in sentence.tokens[index : index + 3]]
    uses = (other.tokens[at : at + 3] for other, at in occurrences(context)[phrase[0]][:_MAX_USES])
    return phrase[-1].istitle() and sum([token.text for token in use] == phrase for use in uses) > 1


def _stray_capital(sentence: Sentence, comma: int) -> Token | None:
    """Return the word after a comma, if it is a small one with a capital."""
    tokens = sentence.tokens
    if sentence.passage.block.kind != "paragraph" or not 0 < comma < len(tokens) - 2:
        return None
    before, _, word, after = tokens[comma - 1 : comma + 3]
    if not (word.text.istitle() and len(word.text) > 1 and is_function_word(word.key)):
        return None
    is_plain = sentence.passage.style_at(word.start) == Style.NONE and not word.key.startswith("i'")
    return word if is_plain and before.text.islower() and after.text.islower() else None
