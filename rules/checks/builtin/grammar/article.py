"""The rule for "a" and "an"."""

from collections.abc import Iterator

from rules.checks import Context, Hit, rule
from rules.checks.prose.hits import match_case, prose_hit
from rules.checks.prose.language import english_sentences
from rules.document import Style
from rules.english.articles import article_for
from rules.english.lexicon import word_list
from rules.english.tags import is_function_word
from rules.english.tokens import Token
from rules.passages import MASK, Passage


@rule(
    "grammar.article",
    summary="“A” stands before a vowel sound, or “an” before a consonant sound.",
    why="It is the sound that counts, and not the letter: an hour, a URL.",
    bad="It raises ⟦a⟧ error.",
    good="It makes an HTTP call to a URL once an hour.",
    is_local=True,
)
def article(context: Context) -> Iterator[Hit]:
    for sentence in english_sentences(context):
        passage = sentence.passage
        for index in [at for at, token in enumerate(sentence.tokens[:-1]) if token.key in ("a", "an")]:
            token, following = sentence.tokens[index : index + 2]
            if is_function_word(following.key):
                continue
            if index and _is_the_letter(sentence.tokens[index - 1], token, following):
                continue
            is_code = following.text.startswith(MASK)
            next_word = _code_at(passage, following.start) if is_code else following.text
            right = article_for(next_word, is_code=is_code)
            if right and right != token.key:
                sound = "vowel" if right == "an" else "consonant"
                message = f"The next word starts with a {sound} sound, so it takes “{right}”."
                fixes = [match_case(token.text, right)]
                yield from prose_hit(context, passage, *token.span, message, fixes)


def _code_at(passage: Passage, at: int) -> str:
    span = passage.span(at, at + 1)
    there = (run for run in passage.block.runs if span and run.start == span[0])
    return next((run.text for run in there if run.style & Style.CODE), "")


def _is_the_letter(before: Token, token: Token, after: Token) -> bool:
    """Return whether "a" is the letter and no article, as in "plan A" or "option a is"."""
    if token.text[0] == "A" and before.text != ":":
        return True
    is_verb = after.key.endswith("s") and not after.key.endswith("ss")
    return token.key == "a" and before.key in word_list("before_a_letter") and is_verb
