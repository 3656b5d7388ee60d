"""The rule for a term that is spelled in two ways."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress

from rules.checks import Context, Hit, rule
from rules.checks.prose.hits import match_case, prose_hit
from rules.checks.prose.language import english_variant
from rules.checks.prose.occurrences import Place, distinct_tokens
from rules.checks.prose.vocabulary import code_words
from rules.english.known_words import americanise, known_names
from rules.english.lexicon import dictionary
from rules.english.tokens import Token

# With these, the hyphen tells a verb from a noun or one word from another: "re-sent", "back-up".
_MEANINGFUL_HYPHEN = re.compile(r"re-(?:s|c|l|f|m|p)|.*-(?:up|in|out|on|off|to)$")

Uses = dict[str, list[Place]]


@rule(
    "style.consistency",
    summary="One term is spelled two ways in a document.",
    why="The reader wonders whether two things are meant, and a search finds only one of them.",
    bad="Send an email. Each email is queued, and the ⟦e-mail⟧ log shows it.",
    good="Send an email. Each email is queued, and the email log shows it.",
    severity="notice",
)
def consistency(context: Context) -> Iterator[Hit]:
    terms: dict[str, list[tuple[Token, list[Place]]]] = defaultdict(list)
    tokens = distinct_tokens(context)
    found = [_term(word.key) if word.kind == "word" else None for word, _ in tokens]
    # Where a term has two spellings, one has a hyphen, a British ending or a capital inside.
    unusual = {
        term
        for term, (word, _) in zip(found, tokens, strict=True)
        if term != word.text and (term != word.key or not word.text[1:].islower())
    }
    for term, (word, places) in compress(zip(found, tokens, strict=True), map(unusual.__contains__, found)):
        if term:
            terms[term].append((word, places))
    for words in (words for words in terms.values() if len(words) > 1):
        spellings: Uses = defaultdict(list)
        for word, places in words:
            spellings[_spelling(word)] += places
        # Where a variant is chosen, `spelling.variant` says which of "color" and "colour" is right.
        is_variant = len({spelling.replace("-", "").lower() for spelling in spellings}) > 1
        if len(spellings) > 1 and not (is_variant and english_variant(context)):
            yield from _outnumbered(context, spellings)


@lru_cache(maxsize=16384)
def _term(key: str) -> str | None:
    """Return what a word's spellings have in common, or None if it is not to be compared."""
    is_compared = len(key) > 3 and key not in known_names() and not _MEANINGFUL_HYPHEN.match(key)
    return americanise(key.replace("-", "")) if is_compared else None


def _spelling(word: Token) -> str:
    """Return the word in lower case, unless it is a name such as "spaCy", whose case matters."""
    is_name = "-" not in word.key and word.key not in dictionary() and not word.text.isupper()
    return word.text if is_name and not word.text[1:].islower() else word.key


def _outnumbered(context: Context, spellings: Uses) -> Iterator[Hit]:
    usual = max(spellings, key=lambda spelling: len(spellings[spelling]))
    for spelling, uses in spellings.items():
        # "keep-alive" and "keepAlive" are a term and a name from code.
        is_other_kind = not spelling.islower() or ("-" in spelling and not usual.islower())
        is_better = "-" in spelling and usual not in dictionary() and "-" not in usual  # "thread-safe"
        if is_better or len(spellings[usual]) < 2 * len(uses) or is_other_kind:
            continue
        for sentence, index in uses:
            passage, word = sentence.passage, sentence.tokens[index]
            if word.text in context.config.vocabulary or (
                word.text == usual.lower() and word.key in code_words(context)
            ):
                continue
            fix = match_case(word.text, usual) if usual.islower() else usual
            yield from prose_hit(context, passage, *word.span, f"Elsewhere this is spelled “{usual}”.", [fix])
