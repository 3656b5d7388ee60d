"""The input of a rule: the document, its settings, and the files around it."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Literal, TypeVar

from rules.checks.config import Config
from rules.checks.memory import Memory
from rules.document import Document
from rules.english.word_choice import Choice, Words
from rules.passages import Passage
from rules.siblings.indexed_text import IndexedText, Sibling
from rules.sites.tree import Tree

T = TypeVar("T")
Choices = Mapping[Words, Sequence[Choice]]


@dataclass(frozen=True, slots=True)
class LinkStatus:
    """The result of requesting an external link."""

    state: Literal["ok", "broken", "unknown"]
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Template:
    """The document that a project's other documents start from."""

    path: str
    document: Document


@dataclass(frozen=True)
class Context:
    document: Document
    path: str = "README.md"
    config: Config = field(default_factory=Config)
    tree: Tree = field(default_factory=Tree)
    outside: Mapping[str, LinkStatus] = field(default_factory=dict)  # empty when offline
    template: Template | None = None
    siblings: Sequence[Sibling] = ()  # the project's documents that share most with this one
    text: IndexedText | None = None  # this one as they are read, with its own history, if that is known
    choices: Choices = field(default_factory=dict)  # a language model's, by sentence
    memory: Memory = field(default_factory=Memory, repr=False, compare=False)  # pass one on to check an edit
    only: Set[Passage] | None = None  # the passages that local rules still have to read; None for all
    _cache: dict[Any, Any] = field(default_factory=dict, repr=False, compare=False)


def per_document(compute: Callable[[Context], T]) -> Callable[[Context], T]:
    """Cache a function's result on the context, so that it is computed once for all the rules."""

    @wraps(compute)
    def cached(context: Context) -> T:
        if compute not in context._cache:
            context._cache[compute] = compute(context)
        found: T = context._cache[compute]
        return found

    return cached
