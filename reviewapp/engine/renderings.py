"""Parsed documents. Each is made once, in a sandbox, and stored."""

import hashlib
import json
import logging

from django.conf import settings
from django.db.models import QuerySet

from reviewapp.engine import operations, sandbox
from reviewapp.engine.calls import TimeLimit, in_request
from reviewapp.lib.prepared_queries import prepared
from reviewapp.models import Rendering, StoredFile
from rules.document import Document
from rules.errors import RulesError
from rules.formats import VERSION

logger = logging.getLogger(__name__)


def key_of(file: StoredFile) -> str:
    site = (
        file.settings and hashlib.sha256(json.dumps(file.settings, sort_keys=True).encode()).hexdigest()[:16]
    )
    return f"{file.blob_id}:{file.encoding}:{file.syntax}{site or ''}:{VERSION}"


def source_of(file: StoredFile, text: str | None = None) -> operations.Source:
    """Return the file's text, or another in its place, with how the file is parsed."""
    text = file.text if text is None else text
    return operations.Source(text, file.path, file.syntax, settings.LIMITS.max_nesting, file.settings)


def stored_rendering(file: StoredFile) -> Rendering | None:
    """Return the file's rendering if it exists, without the fields that a page does not need."""
    return next(iter(_for_page(key_of(file))), None)


@prepared
def _for_page(key: str) -> QuerySet[Rendering]:
    return Rendering.objects.defer("packed").filter(key=key)


@prepared
def _whole(key: str) -> QuerySet[Rendering]:
    return Rendering.objects.filter(key=key)


def rendering_of(file: StoredFile, *, on_worker: bool = False) -> Rendering:
    """Return the file's rendering, making it if need be. A failure is stored too, so it is paid for once."""
    for stored in _whole(key_of(file)):
        return stored
    run = TimeLimit.for_rendering().run if on_worker else in_request
    rendering = Rendering(key=key_of(file))
    try:
        page = run(operations.render, source_of(file))
    except RulesError as error:
        rendering.error = error.message
    except sandbox.TimedOut as limit:
        rendering.error = f"Rendering took over {limit}."
        rendering.timed_out = True
    except sandbox.Crashed as crash:
        logger.error("Rendering %s crashed: %s", rendering.key, crash)
        if not crash.raised:
            raise  # its process was killed, which says nothing about the document
        rendering.error = "The renderer failed on it. The server's log has the details."
    else:
        rendering.html, rendering.outline = page.html, page.outline
        rendering.summary, rendering.packed = page.summary, page.packed
    Rendering.objects.bulk_create([rendering], ignore_conflicts=True)
    return rendering


def document_of(file: StoredFile) -> Document:
    """Return the parsed file. One that cannot be rendered counts as bare source, and can still be edited."""
    rendering = rendering_of(file) if file.syntax else None
    if rendering is None or rendering.error:
        return operations.bare(file.text)
    return operations.unpack(bytes(rendering.packed))
