"""Rules for the case and spelling of products' names and of the project's own terms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from rules.checks import Context, Hit, per_document, rule
from rules.checks.helpers import code_blocks, inline_code
from rules.checks.prose import remembered
from rules.checks.prose.hits import prose_hit
from rules.checks.prose.occurrences import distinct_tokens, key_counts, occurrences
from rules.checks.prose.vocabulary import code_words, project_words
from rules.document import Style
from rules.english.known_words import is_known, is_well_formed, known_names
from rules.english.lexicon import data_file, dictionary, word_list
from rules.english.tokens import Sentence
from rules.english.typos import guesses

_ENDING = re.compile(r"(?:['’]s|-(?:based|specific|like|style|compatible|only|encoded))$")
_HABIT = 3  # a name in lower case this often is the document's own style
_WHOLE_NAME = re.compile(r"(?<![\w./@-])[a-z][a-z0-9]+(?![\w/-]|\.\w)")
_SHORTEST = 6  # letters; shorter names are often one letter apart by design
_OFTEN = 3
_MAX_TERMS = 200


@cache
def _names(group: str) -> dict[str, str]:
    return {name.lower(): name for name in data_file("names")[group].split()}


@rule(
    "spelling.name_case",
    summary="A name is not in the case that its makers, or the project's word list, give it.",
    why="“Github” and “Pytorch” look careless to those who know GitHub and PyTorch.",
    bad="The code is on ⟦Github⟧.",
    good="The code is on GitHub.",
)
def name_case(context: Context) -> Iterator[Hit]:
    vocabulary = set(context.config.vocabulary)
    # "Python" in a word list may be no more than the start of a sentence; "PyTorch" is a choice.
    chosen = {word.lower(): word for word in sorted(vocabulary) if word[1:] != word[1:].lower()}
    spellings = _names("initials") | _names("products") | _names("platforms") | chosen
    for first, places in distinct_tokens(context):
        if first.key not in spellings and "-" not in first.key and "'" not in first.key:
            continue
        text = first.text if first.key in spellings else _ENDING.sub("", first.text)
        right = spellings.get(text.lower(), text)
        if right == text or text in vocabulary or (text.isupper() and not right[:-1].isupper()):
            continue
        uses, right_uses = (len(occurrences(context).get(each, ())) for each in (text, right))
        is_habit = uses >= _HABIT and uses > right_uses and right not in vocabulary
        for sentence, index in places:
            token = sentence.tokens[index]
            if text.islower() and (is_habit or _may_be_lower(context, sentence, index, text)):
                continue
            is_sure = not text.islower() and text.lower() in _names("products")
            end, message = token.start + len(text), f"This is written “{right}”."
            yield from prose_hit(context, sentence.passage, token.start, end, message, [right], safe=is_sure)


def _may_be_lower(context: Context, sentence: Sentence, index: int, text: str) -> bool:
    """Return whether it may name a command, a package or a key, and not the product."""
    tokens = sentence.tokens
    if len(tokens) < 4 or sentence.passage.style_at(tokens[index].start) & ~Style.LINK:
        return True
    before = tokens[index - 1].key if index else ""
    after = tokens[index + 1] if index + 1 < len(tokens) else tokens[index]
    whole, (start, end) = sentence.passage.text, tokens[index].span
    if whole.endswith("<", 0, start) or whole.startswith("://", end):  # "<uri>", "http://"
        return True
    if text not in _names("initials") and after.key in ("directive", "role", "keyword", "command"):
        return True
    is_product = (
        after.key in word_list("after_a_product")
        or after.kind == "number"
        or (before in ("in", "on") and after.kind == "mark")
    )
    return not is_product and (text in _names("platforms") or text in _commands(context))


@per_document
def _commands(context: Context) -> set[str]:
    """Return names that the document's own code has in lower case, as commands, packages or keys."""
    code = [run.text for block, _ in code_blocks(context) for run in block.runs]
    code += [run.text for run in inline_code(context) if run.style & Style.CODE]
    return remembered(context, _whole_names, " ".join(code))


def _whole_names(code: str) -> set[str]:
    return set(_WHOLE_NAME.findall(code))


@rule(
    "spelling.own_term",
    summary="A word is one slip from a well-known name, or from one of the project's own terms.",
    why="No dictionary has a project's own names, so slips in them last the longest.",
    bad="Quillmark reads it. Quillmark checks it. Quillmark saves it. Then ⟦Quillmrak⟧ exits.",
    good="Quillmark reads it. Quillmark checks it. Quillmark saves it. Then Quillmark exits.",
)
def own_term(context: Context) -> Iterator[Hit]:
    listed = dictionary()
    words = [
        (word, places)
        for word, places in distinct_tokens(context)
        if word.key not in listed and len(word.key) >= _SHORTEST
        if word.kind == "word" and word.key.isalpha() and not is_known(word.key)
    ]
    spellings = Counter({word.text: len(places) for word, places in words})
    frequent = [text for text, count in spellings.most_common(_MAX_TERMS) if count >= _OFTEN]
    terms = known_names() | {term.lower(): term for term in (*reversed(frequent), *context.config.vocabulary)}
    keys = defaultdict(list)  # by their first letter
    for key in terms:
        if len(key) >= _SHORTEST:
            keys[key[0]].append(key)
    for word, [(sentence, _), *_] in words:
        if key_counts(context)[word.key] == 1 and _is_unaccounted_for(context, word.key):
            near = process.extractOne(word.key, keys[word.key[0]], scorer=OSA.distance, score_cutoff=1)
            if near and _is_typo_of(word.key, near[0]):
                message = f"“{word.text}” looks like a slip for “{terms[near[0]]}”."
                yield from prose_hit(context, sentence.passage, *word.span, message, [terms[near[0]]])


def _is_unaccounted_for(context: Context, key: str) -> bool:
    return not (key in project_words(context) or key in code_words(context))


def _is_typo_of(key: str, term: str) -> bool:
    """Return whether `key` is a typo. A letter more or less at an end is a plural or a sister project."""
    if term in key or key in term or key[:-1] == term[:-1] or is_well_formed(key):
        return False
    return all(guess.word != term for guess in guesses(key))  # else `spelling.slip` has it
