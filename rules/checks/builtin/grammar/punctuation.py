"""Rules for doubled, missing and wrongly spaced punctuation."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rules.checks import Context, Hit, rule
from rules.checks.prose.hits import prose_hit
from rules.checks.prose.language import english_passages, english_sentences
from rules.document import Block, Style
from rules.english.known_words import is_known
from rules.english.lexicon import dictionary, word_list
from rules.english.tags import is_function_word
from rules.english.tokens import Token
from rules.passages import MASK, Passage

_DOUBLED = re.compile(rf"(?<=[A-Za-z){MASK}])(?:,,|\.\.|;;|,\.|\. \.|, ,|:\.)(?!\S)")
_NAMED_MARK = re.compile(r" \((?:an? )?(?:comma|dot|period|full stop|semicolon|\w+ mark)\)")
_SPACED_MARK = re.compile(r"[.,;!?](?<=\s.)")
_LONGEST_ASIDE = 200
_BRACKET = re.compile(r"[()]")
_NOT_A_BRACKET = re.compile(
    r"""(?:(?<!\S)(?:\d{1,2}|[A-Za-z]|[ivx]{2,4})\)|(?:(?<!\S)[:;=]'?-?|["'“‘])[()])\Z"""
)  # "a)", ":-)"


@rule(
    "grammar.doubled_mark",
    summary="Two punctuation marks stand where one is meant.",
    why="One of them is left over from an edit.",
    bad="Restart the server⟦..⟧",
    good="Restart the server.",
    is_local=True,
)
def doubled_mark(context: Context) -> Iterator[Hit]:
    for passage in english_passages(context):
        for found in _DOUBLED.finditer(passage.text):
            fixes = dict.fromkeys((found[0][-1], found[0][0]))
            yield from prose_hit(context, passage, *found.span(), f"“{found[0]}” has a mark too many.", fixes)


@rule(
    "grammar.unmatched_bracket",
    summary="A round bracket is opened and never closed, or closed and never opened.",
    why="The reader cannot tell where the aside starts or ends.",
    bad="It retries ⟦(⟧three times by default.",
    good="It retries (three times by default).",
)
def unmatched_bracket(context: Context) -> Iterator[Hit]:
    is_open = False
    for passage in english_passages(context):
        text = passage.text
        if ("(" not in text and ")" not in text) or "[" in text or "]" in text:  # an interval: "(0, 1]"
            continue
        opened: list[int] = []
        strays: list[int] = []
        for found in _BRACKET.finditer(passage.text):
            at = found.start()
            if found[0] == ")" and opened:
                opened.pop()
            elif not _NOT_A_BRACKET.search(passage.text, max(0, at - 4), at + 1):
                (opened if found[0] == "(" else strays).append(at)
        # An aside may run on through a code block or a list, into a later paragraph.
        if passage.text.rstrip().endswith((".", "!", "?")):
            for at in opened:
                yield from prose_hit(context, passage, at, at + 1, "This bracket is never closed.")
        if not is_open:
            for at in strays:
                yield from prose_hit(context, passage, at, at + 1, "This bracket was never opened.")
        is_open = bool(opened) or (is_open and not strays)


@rule(
    "grammar.full_stop",
    summary="A paragraph of prose ends without a full stop.",
    why="The reader wonders whether the rest of it was lost.",
    bad="Jobs are queued. A worker runs each of them in ⟦turn⟧\n\n## Next",
    good="Jobs are queued. A worker runs each of them in turn.\n\n## Next",
    severity="notice",
)
def full_stop(context: Context) -> Iterator[Hit]:
    # A sentence may lead into code or a list.
    following = {a.start: b for a, b in pairwise(context.document.blocks)}
    sentences = english_sentences(context)
    for index, last in enumerate(sentences):
        passage, word = last.passage, last.tokens[-1]
        block = passage.block
        is_prose = block.kind == "paragraph" and not block.within
        if word.kind != "word" or not is_prose or word.end < len(passage.text.rstrip()):
            continue
        if not (after := following.get(block.start)) or not _starts_anew(after):
            continue
        earlier = index and sentences[index - 1].passage is passage
        is_sentence = len(last.words) >= (5 if earlier else 12) and last.tokens[0].text[0].isupper()
        if is_sentence and len(word.key) > 2 and not passage.style_at(word.start):
            yield from prose_hit(
                context, passage, *word.span, "This sentence has no full stop.", [word.text + "."]
            )


def _starts_anew(block: Block) -> bool:
    is_prose = block.kind == "paragraph" and not block.within
    return block.kind == "heading" or (is_prose and block.text[:1].isupper())


@rule(
    "grammar.space_before_punctuation",
    summary="A space stands before a full stop, a comma or the like.",
    why="The mark can wrap to the next line on its own.",
    bad="See the [guide](#guide)⟦ ⟧.",
    good="See the [guide](#guide).",
    is_local=True,
)
def space_before_punctuation(context: Context) -> Iterator[Hit]:
    source = context.document.source
    for sentence in english_sentences(context):
        passage, text = sentence.passage, sentence.passage.text
        for before, mark in pairwise(sentence.tokens) if _SPACED_MARK.search(text, *sentence.span) else ():
            if mark.text not in ".,;!?" or not text[before.end : mark.start].startswith(" "):
                continue
            if text[mark.end : mark.end + 1].strip() or (before.kind == "mark" and before.text != ")"):
                continue
            if mark is not sentence.tokens[-1] and mark.text not in ",;":
                continue
            # A line break may be deliberate, and a mark may be the subject: "type a . to stop".
            span = passage.span(before.end, mark.start)
            is_subject = before.key in ("a", "the", "or", "and") or _NAMED_MARK.match(text, mark.end)
            if span and not source[span[0] : span[1]].strip(" ") and not is_subject:
                message = f"There is a space before “{mark.text}”."
                is_sure = _surely_follows(context, passage, before, mark) and not text.startswith(
                    " (", mark.end
                )
                yield from prose_hit(context, passage, before.end, mark.start, message, [""], safe=is_sure)


def _surely_follows(context: Context, passage: Passage, before: Token, mark: Token) -> bool:
    """Return whether a mark is the sentence's own. After a command or a path it may be an argument."""
    if before.text == MASK and (span := passage.span(*before.span)):
        written = context.document.source[slice(*span)]
        is_command = " " in written or written in word_list("programs")
        is_address = bool(passage.style_at(before.start) & Style.URL)
        return not is_address and (mark.text == "," or (mark.text == "." and not is_command))
    if passage.style_at(before.start) & Style.LINK:
        return mark.text in ".,"
    if before.text == ")":  # an aside has a small word, which "(ruff check) ." lacks
        aside = passage.text[max(0, before.start - _LONGEST_ASIDE) : before.start].rpartition("(")[2]
        return mark.text in ".," and any(is_function_word(word) for word in aside.lower().split())
    if passage.text[max(0, before.start - 1)] == "(":  # a pair: "(left , right)"
        return False
    is_object = is_function_word(before.key) or before.key in word_list("before_a_mark")  # "defaults to ,"
    return mark.text == "," and before.kind == "word" and len(before.text) > 1 and not is_object


_MISSING_SPACE = re.compile(
    rf"""(?<![^\s(]) (?P<left>[A-Za-z]{{2,20}}+|{MASK}) (?P<mark>[,.;!?]|(?=\())
         (?P<right>\(?[A-Za-z]{{1,20}}+) (?=[ ,]|'[a-z])""",
    re.VERBOSE,
)


@rule(
    "grammar.missing_space",
    summary="No space follows a comma or a full stop, or comes before a bracket.",
    why="The two words run together, and read as a name from code.",
    bad="It reads the ⟦file,then⟧ closes it.",
    good="It reads the file, then closes it.",
    is_local=True,
)
def missing_space(context: Context) -> Iterator[Hit]:
    for sentence in english_sentences(context):
        passage = sentence.passage
        for found in _MISSING_SPACE.finditer(passage.text, sentence.tokens[0].start, sentence.tokens[-1].end):
            if _are_words(found):
                fix = f"{found['left']}{found['mark']} {found['right']}"
                yield from prose_hit(context, passage, *found.span(), "A space is missing.", [fix])


def _are_words(found: re.Match[str]) -> bool:
    left, right = found["left"], found["right"].removeprefix("(")
    if right.lower() not in dictionary() or (left != MASK and not is_known(left.lower())):
        return False
    if not found["mark"]:  # a call has a comma after its first argument
        return is_function_word(right.lower()) and len(right) > 1 and found.string[found.end()] == " "
    if found["mark"] in ",;":
        return len(right) > 1
    return right.istitle() and is_function_word(right.lower()) and not left[0].isupper()
