"""Cuts a review page down to what its first screen shows. `first-screen.js` then fetches the rest."""

import re

from reviewapp.web.context import ReviewContext
from rules.formats.elements import VOID

CARDS = 4  # as many as fit beside the text on a laptop
HEADINGS = 60
LINES = 150
CHARACTERS = 30_000  # of HTML, which is several screens
LONG = 10  # a document is cut only if it has this many times as much

# In sanitised HTML, every attribute value is in double quotes and every other "<" is escaped.
_TAG = re.compile(r'<(/?)([a-zA-Z][^\s/>]*)(?:[^>"]|"[^"]*")*+>')


def is_first_load(ctx: ReviewContext) -> bool:
    """Return whether the page is being opened, and not refreshed or asked for whole without JavaScript."""
    return not (ctx.request.headers.get("Galley-Document") or "whole" in ctx.request.GET)


def start_of(html: str) -> str:
    """Return the start of sanitised HTML, with every open element closed."""
    opened: list[str] = []
    for tag in _TAG.finditer(html):
        if not tag[1]:
            opened += [] if tag[2] in VOID else [tag[2]]
            continue
        del opened[-1:]
        if tag.end() >= CHARACTERS:
            return html[: tag.end()] + "".join(f"</{name}>" for name in reversed(opened))
    return html
