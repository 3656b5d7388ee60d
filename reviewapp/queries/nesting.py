"""Refuses a document that is nested past the limit, without parsing those that cannot be."""

import re
from collections import Counter
from collections.abc import Iterable

from django.conf import settings

from reviewapp.engine import operations
from reviewapp.engine.calls import in_request
from reviewapp.errors import Invalid, Refusal
from rules.errors import RulesError
from rules.formats.elements import VOID
from rules.formats.registry import syntax_of

TAG = re.compile(r"<(/?)([a-z][a-z0-9]*)")
# Each level of a list or a quote takes at least one character at the start of its line.
MARGIN = re.compile(r"(?<![^\r\n])(?![-+*]+(?![^\r\n]))[-+*>.)\d \t]+")
MOST_PARSED = 3


def refuse_too_deep(texts: Iterable[tuple[str, str]]) -> None:
    """Check (path, text) pairs. A document that this misses, or has no time for, fails its checks instead."""
    limit = settings.LIMITS.max_nesting
    suspects = [
        (path, text, syntax)
        for path, text in texts
        if (syntax := syntax_of(path)) and _most_levels(text) >= limit
    ]
    for path, text, syntax in suspects[:MOST_PARSED]:
        try:
            in_request(operations.html_of, operations.Source(text, path, syntax, limit))
        except RulesError as error:
            raise Invalid(error.code, f"{path}: {error.message}") from error
        except Refusal:
            return


def _most_levels(text: str) -> int:
    """Return an upper bound on how deep lists, quotes and tags nest together."""
    unclosed: Counter[str] = Counter()
    depth = deepest = 0
    for slash, name in TAG.findall(text.lower()):
        if name not in VOID and (unclosed[name] or not slash):
            step = -1 if slash else 1
            unclosed[name] += step
            depth += step
            deepest = max(deepest, depth)
    return deepest + max(map(len, MARGIN.findall(text)), default=0)
