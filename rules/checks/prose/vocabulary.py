"""Words that are correct in this document, though no dictionary lists them."""

import re
from collections.abc import Iterator

from rules.checks.context import Context, per_document
from rules.checks.helpers import code_blocks, inline_code
from rules.checks.prose import remembered

_LETTERS = re.compile(r"[A-Za-z]+")
_CAMEL_CASE_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CODE_COMMENT = re.compile(r"\s(?:#|//) .*")


@per_document
def project_words(context: Context) -> frozenset[str]:
    """Return the project's word list in lower case, with each part of its phrases."""
    entries = [entry.lower().replace("’", "'") for entry in context.config.vocabulary]
    return frozenset([*entries, *_LETTERS.findall(" ".join(entries))])


@per_document
def code_words(context: Context) -> frozenset[str]:
    """Return the names in the document's code and addresses, whole and in parts, in lower case."""
    blocks = "".join([f"\n{text}\n" for _, text in code_blocks(context)])
    inline = " ".join(_names_outside_blocks(context))
    return remembered(context, _names_in_blocks, blocks) | remembered(context, _names_in, inline)


def _names_in_blocks(code: str) -> frozenset[str]:
    return _names_in(_CODE_COMMENT.sub("", code))


def _names_in(code: str) -> frozenset[str]:
    names = " ".join(set(_LETTERS.findall(code)))
    return frozenset(" ".join([names, *_CAMEL_CASE_PART.findall(names)]).lower().split())


def _names_outside_blocks(context: Context) -> Iterator[str]:
    document = context.document
    yield from [run.text for run in inline_code(context)]
    for link in document.links:
        yield link.target.partition("#")[0]  # a fragment only repeats a heading, slips and all
        if document.source[link.start : link.end] in (f"[{link.text}]", f"[{link.text}][]"):
            yield link.text if " " not in link.text else ""  # a reference label
