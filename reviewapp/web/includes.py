"""Shows the text of included files within a page.

An included file's offsets are moved up by a multiple of `SHIFT`, so that one map serves the whole page. The
browser takes the multiple off again, and so a comment on included words lands in the file that holds them.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence

from django.conf import settings
from django.core.cache import caches

from reviewapp.engine import operations
from reviewapp.engine.calls import in_request
from reviewapp.engine.renderings import key_of, source_of
from reviewapp.errors import Refusal
from reviewapp.models import Rendering, RevisionFile, StoredFile
from reviewapp.queries.sites import summary_of
from reviewapp.queries.threads import ThreadSummary
from reviewapp.web.document_links import ReviewFiles
from rules.document import Include
from rules.errors import RulesError
from rules.formats.registry import FORMATS, PLAIN_TEXT
from rules.sites.includes import note, shifted, with_includes
from rules.text import Span

SHIFT = 10**9  # more than any document's length
MOST_INCLUDES = 200


class PageIncludes:
    """`html` is the page with its includes. `shifts` has the other files of the review that it shows.

    `edited` may give another text for one of the review's files.
    """

    def __init__(
        self,
        files: ReviewFiles,
        path: str,
        rendering: Rendering,
        edited: Callable[[RevisionFile], str | None] = lambda _: None,
    ) -> None:
        self._files, self._path, self._edited = files, path, edited
        self.shifts: dict[RevisionFile, int] = {}
        self._spans: defaultdict[str, list[Span]] = defaultdict(list)
        self._count, self._room = 0, settings.LIMITS.max_document_bytes * 4
        self.html = self._filled(rendering.html, summary_of(rendering.summary).includes, path, [(path, None)])

    def shows(self, file: RevisionFile, thread: ThreadSummary) -> bool:
        """Return whether a thread's words are among those that the page includes from a file."""
        at = thread.start if thread.document_id == file.document_id else None
        return at is not None and any(start <= at < end for start, end in self._spans[file.path])

    def _filled(
        self, html: str, includes: Sequence[Include], path: str, within: list[tuple[str, object]]
    ) -> str:
        by_start = {include.start: include for include in includes}
        return (
            with_includes(html, lambda start: self._content(by_start[start], path, within))
            if includes
            else html
        )

    def _content(self, include: Include, holder: str, within: list[tuple[str, object]]) -> str:
        tree, own = self._files.tree, self._files.own
        found = tree.included(holder, include, self._path)
        if found and not tree.holds(found.path):
            return note(
                f"It is outside the {'repository' if tree.complete else 'upload'}, so it is not shown."
            )
        file = found and (own.get(found.path) or self._files.published.get(found.path))
        if not (file and file.encoding):
            return note("That file is not in the review, so it is not shown.")
        part = None if include.takes_whole_page else (holder, include.start)
        if (file.path, part) in within:
            return note("It includes this text again, which is a loop.")
        self._count += 1
        if self._count > MOST_INCLUDES or self._room < 0 or len(within) > settings.LIMITS.max_nesting:
            return note("This page includes too much for more to be shown.")
        try:
            parts = self._parts(file, include, own[self._path])
        except (Refusal, RulesError) as error:
            return note(f"It cannot be shown. {error.message}")
        shift = self._shift_of(file.path)
        self._spans[file.path] += [span for span, _, _ in parts]
        self._room -= sum(len(html) for _, html, _ in parts)
        inner = [*within, (file.path, part)]
        shown = (
            self._filled(shifted(html, None if shift is None else shift + start), nested, file.path, inner)
            for (start, _), html, nested in parts
        )
        remark = note("From the published version. Add that file to comment on it.") if shift is None else ""
        return remark + "".join(shown) if parts else note("The part that it asks for is not in that file.")

    def _shift_of(self, path: str) -> int | None:
        if path == self._path:
            return 0
        file = self._files.own.get(path)
        return self.shifts.setdefault(file, SHIFT * (len(self.shifts) + 1)) if file else None

    def _parts(self, file: StoredFile, include: Include, page: StoredFile) -> list[operations.Part]:
        """Render what is included. A generator reads it as part of the page, and so in the page's flavour."""
        is_foreign = (
            file.syntax not in ("", PLAIN_TEXT)
            and FORMATS[file.syntax].language != FORMATS[page.syntax].language
        )
        reader = file if is_foreign else page
        own = self._files.own.get(file.path)
        edited = self._edited(own) if own else None
        arguments = source_of(reader, file.text if edited is None else edited), include
        name = f"include:{key_of(file)}:{key_of(reader)}:{include}:{edited!r}"
        key = hashlib.sha256(name.encode()).hexdigest()
        return (
            caches["diffs"].get_or_set(key, lambda: in_request(operations.included_parts, *arguments)) or []
        )
