"""Joins what a remote has now with the edits that were made in Galley and not yet pushed."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from django.conf import settings

from reviewapp.actions.drafts import Draft, stored
from reviewapp.models import Review, RevisionFile
from reviewapp.models.git import Link, RemoteFile
from reviewapp.queries.documents import sandboxes
from reviewapp.sources.git.choosing import Snapshot
from reviewapp.sources.uploads import Upload, examine
from rules.anchors import pair_renames
from rules.merge import Merged, merge
from rules.text import encode


def _renames_between(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    gone = {path: text for path, text in old.items() if path not in new}
    come = {path: text for path, text in new.items() if path not in old}
    return sandboxes.run(settings.LIMITS.check_seconds, pair_renames, gone, come) if gone and come else {}


def merged(base: str, ours: str, theirs: str) -> Merged:
    return sandboxes.run(settings.LIMITS.check_seconds, merge, base, ours, theirs)


class Joining:
    """Three sides: the remote as it was, the remote as it is, and the review."""

    def __init__(self, link: Link, snapshot: Snapshot) -> None:
        self.link, self.snapshot = link, snapshot
        self.notes: list[str] = []
        self.merge = cache(merged)
        texts = _texts(snapshot.files)
        earlier = {file.path: file.text for file in link.files.exclude(encoding="").select_related("blob")}
        left = {path: text for path, text in earlier.items() if path in texts or path not in snapshot.paths}
        self.renames = _renames_between(left, texts)
        self.base_renames = _renames_between(_texts(snapshot.bases), texts)

    def work_ahead(self, review: Review) -> None:
        """The slow merges, before the lock. They are remembered."""
        ours = {file.document_id: file for file in review.head.files.all()}
        for was in self.link.files.all():
            file, theirs = ours.get(was.document_id), self._now(was)
            if file and theirs and file.blob_id != was.blob_id and file.encoding and theirs.encoding:
                self.merge(was.text, file.text, theirs.text)

    def fill(self, draft: Draft) -> None:
        known: dict[str, RemoteFile] = {}
        for was in list(self.link.files.all()):
            ours = next((file for file in draft.files.values() if file.document_id == was.document_id), None)
            was.is_withdrawn &= ours is None
            if theirs := self._now(was):
                self._bring(draft, was, ours, theirs)
                known[theirs.path] = was
            else:
                self._remove(draft, was, ours)
        for path, theirs in self.snapshot.files.items():
            if path not in known:
                known[path] = self._add(draft, theirs)
        self._remember(known)
        if self.link.shows_changes:
            self._set_bases(draft, known)
        self.link.notes = [*self.notes, *self.snapshot.notes][:50]

    def _now(self, was: RemoteFile) -> Upload | None:
        return self.snapshot.files.get(self.renames.get(was.path, was.path))

    def _bring(self, draft: Draft, was: RemoteFile, ours: RevisionFile | None, theirs: Upload) -> None:
        is_same = theirs.data == was.data
        if ours is None:
            if not (is_same or was.is_withdrawn or theirs.path in draft.files):
                self.notes.append(f"{theirs.path} was deleted here and changed there, so it is back.")
                draft.put(theirs, was.document_id)
            return
        if ours.path == was.path != theirs.path and theirs.path not in draft.files:
            draft.rename({ours.path: theirs.path})
        if not is_same:
            is_edited = ours.blob_id != was.blob_id
            draft.put(self._both(was.text, ours, theirs) if is_edited else replace(theirs, path=ours.path))

    def _add(self, draft: Draft, theirs: Upload) -> RemoteFile:
        ours = draft.files.get(theirs.path)
        draft.put(self._both("", ours, theirs) if ours else theirs)
        return RemoteFile(link=self.link, document_id=draft.files[theirs.path].document_id)

    def _both(self, base: str, ours: RevisionFile, theirs: Upload) -> Upload:
        if not (ours.encoding and theirs.encoding):
            if ours.data != theirs.data:
                self.notes.append(f"Both sides changed {ours.path}. The one from here is kept.")
            return Upload(ours.path, ours.data, ours.encoding)
        result = self.merge(base, ours.text, theirs.text)
        if result.conflicts:
            self.notes.append(
                f"Both sides changed the same words in {ours.path}. Both stand, between markers."
            )
        return examine(ours.path, encode(result.text, theirs.encoding), theirs.encoding)

    def _remove(self, draft: Draft, was: RemoteFile, ours: RevisionFile | None) -> None:
        is_still_there = was.path in self.snapshot.paths
        if ours and (ours.blob_id, ours.path) != (was.blob_id, was.path):
            self.notes.append(f"{was.path} is gone from the remote. It is kept, because it was edited here.")
        elif ours and (is_still_there or self.link.shows_changes):
            draft.withdraw(ours.path)
        elif ours:
            draft.delete(ours.path)

    def _remember(self, known: Mapping[str, RemoteFile]) -> None:
        # By document, because one that was added here may have taken the path of another.
        paths = {row.document_id: path for path, row in known.items()}
        self.link.files.all().delete()
        RemoteFile.objects.bulk_create(
            RemoteFile(
                link=self.link,
                document_id=id,
                is_withdrawn=known[path].is_withdrawn,
                **stored(self.snapshot.files[path]),
            )
            for id, path in paths.items()
        )

    def _set_bases(self, draft: Draft, known: Mapping[str, RemoteFile]) -> None:
        earlier = {base.path: id for id, base in draft.bases.items() if base.is_from_git}
        for id in earlier.values():
            draft.set_base(id, None)
        taken = {row.document_id for row in known.values()}
        for path, base in self.snapshot.bases.items():
            if row := known.get(self.base_renames.get(path, path)):
                if not row.is_withdrawn:
                    draft.put_base(row.document_id, base)
            elif path not in self.snapshot.paths:
                id = earlier.get(path, 0)
                draft.put_base(id if id and id not in taken else draft.review.documents.create().pk, base)


def _texts(files: Mapping[str, Upload]) -> dict[str, str]:
    return {path: file.text for path, file in files.items() if file.encoding}
