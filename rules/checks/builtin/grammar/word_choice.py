"""The rule that reports what a language model found."""

from collections.abc import Iterator

from rules.checks import Context, Hit, rule
from rules.checks.prose.hits import prose_hit
from rules.checks.prose.language import english_sentences
from rules.checks.prose.vocabulary import code_words, project_words
from rules.english.lexicon import dictionary
from rules.english.tokens import Sentence
from rules.english.word_choice import words_of

_TOKENS = range(5, 71)  # fewer tell too little, and more are seldom a sentence
_LONGEST = 450  # bytes, each of which may be a piece of its own; the model takes 512


def readable_sentences(context: Context) -> list[Sentence]:
    return [
        sentence
        for sentence in english_sentences(context)
        if sentence.passage.block.kind == "paragraph" and len(sentence.tokens) in _TOKENS
        if len("".join(words_of(sentence)).encode(errors="replace")) <= _LONGEST
    ]


@rule(
    "grammar.word_choice",
    summary="A language model finds another word far likelier, or a small word missing or left over.",
    why="Many slips leave only real words behind. This rule runs where `GALLEY_LANGUAGE_MODEL` is set.",
    bad="The package can be installed ⟦directory⟧ from the repository.",
    good="The package can be installed directly from the repository.",
    severity="notice",
)
def word_choice(context: Context) -> Iterator[Hit]:
    for sentence in readable_sentences(context) if context.choices else ():
        for at, text, is_added in context.choices.get(words_of(sentence), ()):
            passage, token = sentence.passage, sentence.tokens[at]
            if is_added:
                before = sentence.tokens[at - 1]
                fix = f"{before.text}{text} {token.text}"
                message = f"“{text.strip()}” may be missing here."
                yield from prose_hit(context, passage, before.start, token.end, message, [fix])
            elif not text:
                after, message = sentence.tokens[at + 1], f"“{token.text}” may be a word too many."
                yield from prose_hit(context, passage, token.start, after.end, message, [after.text])
            elif not _is_a_term(context, token.key):
                message = f"“{text.strip()}” fits here far better than “{token.text}”."
                yield from prose_hit(context, passage, *token.span, message, [text.strip()])


def _is_a_term(context: Context, key: str) -> bool:
    return key in project_words(context) or (key not in dictionary() and key in code_words(context))
