"""The document formats. Each has a folder here, and all of them parse to the same `Document`.

Code outside this package never asks which syntax a document has. It asks the document's `Format`.
"""

import gc
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from rules.document import Document, Settings
from rules.formats.builder import MAX_NESTING, Builder
from rules.formats.page import NoPage, Page
from rules.formats.registry import DEFAULT_FLAVOUR, FORMATS, PLAIN_TEXT, format_for
from rules.formats.source import Source

VERSION = 7  # raise it whenever the same input gives another Document: stored ones are keyed by it

for _module in pkgutil.iter_modules(__path__):
    if _module.ispkg:
        import_module(f"{__name__}.{_module.name}")  # which registers its format


def parse(
    text: str,
    name: str,
    flavour: str = DEFAULT_FLAVOUR,
    *,
    settings: Settings | None = None,
    html: bool = True,
    max_nesting: int = MAX_NESTING,
) -> Document:
    """Render `text`, and map the page to the source. A file name of no known format is read as plain text.

    `settings` are those of the file's site. Without them, a format assumes what such sites commonly use.
    With `html=False` the page is left empty, and all else is the same.
    Raises RulesError if the document nests deeper than `max_nesting`.
    """
    chosen = format_for(name, flavour) or FORMATS[PLAIN_TEXT]
    if chosen.flavour_label and flavour not in FORMATS:
        raise ValueError(f"{flavour!r} is not a known flavour")
    builder = Builder(Source(text), Page() if html else NoPage(), chosen.slug, max_nesting, settings)
    with _collector_paused():
        chosen.write(builder)
        return builder.finish(chosen.name)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause garbage collection. Nearly all that a parse allocates stays alive, so collecting wastes time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
