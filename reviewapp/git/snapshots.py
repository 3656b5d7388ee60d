"""Resolves a link to its current commit, and reads the files there that belong in the review."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any
from urllib.parse import unquote

from django.conf import settings

from reviewapp.errors import Invalid, Refusal, TooLarge
from reviewapp.git.forges.records import PullRequest
from reviewapp.git.remotes import COMMIT
from reviewapp.git.repository import Entry, Repository, opened
from reviewapp.git.site_pages import SitePages
from reviewapp.git.team_files import read_team_files
from reviewapp.lib.file_types import image_type, is_prose
from reviewapp.models.git import Link
from reviewapp.sources import omissions, uploads
from reviewapp.sources.omissions import Omission
from reviewapp.sources.uploads import Upload
from rules.checks.builtin.evidence import manifests
from rules.checks.config import FILE_NAME
from rules.formats.registry import syntax_of

Kind = Link.Kind
DEPTHS = (32, 512, 8192)
MOST_RENAMED = 50
LARGEST_MANIFEST = 256 * 1024
WORD = re.compile(r"""[^\s()<>\[\]"'`=,]+""")
LFS_POINTER = b"version https://git-lfs"


@dataclass(frozen=True)
class ResolvedRef:
    commit: str
    title: str
    base: str = ""  # what it is compared with, for a commit or a pull request
    description: str | None = None
    pull_state: str = ""


def locate(repository: Repository, link: Link) -> ResolvedRef:
    """Resolve a link to its commit. Fill in the fields that its address left open, without saving them."""
    if link.kind == Kind.PULL:
        return _pull(repository, link)
    if link.kind == Kind.COMMIT:
        link.ref = commit = _fetch_commit(repository, link.ref, depth=2)
        return ResolvedRef(commit, repository.subject(commit), repository.parent(commit))
    if not link.commit:
        link.ref, link.path = _split(repository, link.ref)
        link.branch = link.ref.removeprefix("refs/heads/") if link.ref.startswith("refs/heads/") else ""
        link.kind = Kind.BRANCH if link.branch else Kind.SNAPSHOT
    if not link.ref.startswith("refs/"):
        return ResolvedRef(_fetch_commit(repository, link.ref), "")
    if link.ref not in repository.refs:
        raise _missing_branch(repository, link.label)
    return ResolvedRef(repository.fetch(link.ref), "")


def read_files(link: Link, paths: Iterable[str], commit: str | None = None) -> dict[str, bytes | None]:
    """Read files at the link's commit, or at another ref. One that is missing or too large is None."""
    wanted = list(paths)
    with opened(link.project, link.remote) as repository:
        ref = commit or link.commit
        ref = ref if COMMIT.fullmatch(ref) else _split(repository, ref)[0]
        found = repository.fetch(ref) if ref.startswith("refs/") else _fetch_commit(repository, ref)
        files = repository.files(repository.tree(found), wanted, settings.LIMITS.max_document_bytes)
    return {path: files.get(path) for path in wanted}


def _split(repository: Repository, text: str) -> tuple[str, str]:
    """Split "ref/path" into a full ref and a path. A branch may have slashes, so the remote decides."""
    parts = text.strip("/").split("/")
    if parts[0] in ("", "HEAD"):
        return f"refs/heads/{repository.default_branch}", "/".join(parts[1:])
    for length in range(len(parts), 0, -1):
        for prefix in ("refs/heads/", "refs/tags/", ""):
            if (ref := prefix + "/".join(parts[:length])) in repository.refs:
                return ref, "/".join(parts[length:])
    if re.fullmatch(r"[0-9a-f]{7,40}", parts[0]):
        return parts[0], "/".join(parts[1:])
    raise _missing_branch(repository, parts[0])


def _missing_branch(repository: Repository, name: str) -> Invalid:
    offered = get_close_matches(name, repository.branches) or repository.branches[:5]
    hint = f" It has {', '.join(offered)}." if offered else ""
    return Invalid("missing_branch", f"{repository.remote.name} has no branch or tag “{name[:100]}”.{hint}")


def _fetch_commit(repository: Repository, id: str, depth: int = 1) -> str:
    if not COMMIT.fullmatch(id):
        id = next((tip for tip in repository.refs.values() if tip.startswith(id)), "")
    if not id:
        raise Invalid("missing_commit", "Git can fetch a commit only by its whole id, of 40 characters.")
    missing = Invalid("missing_commit", f"{repository.remote.name} has no commit {id[:7]}.")
    return repository.fetch(id, depth, missing)


def _pull(repository: Repository, link: Link) -> ResolvedRef:
    if link.forge_class is None:
        raise Invalid("missing_pull", f"Galley does not know the pull requests of {repository.remote.host}.")
    forge = link.forge_class.of(link)
    missing = Invalid("missing_pull", f"{link.label} does not exist in {repository.remote.name}.")
    head = repository.fetch(forge.pull_ref.format(number=link.ref), DEPTHS[0], missing)
    pull = forge.pull() or _pull_by_git(repository, link, head)
    link.branch, link.fork = pull.branch, pull.fork
    for depth in DEPTHS:
        if depth != DEPTHS[0]:
            repository.fetch(head, depth)
        if base := repository.merge_base(head, repository.fetch(pull.target, depth)):
            return ResolvedRef(
                head, pull.title or repository.subject(head), base, pull.description, pull.state
            )
    raise Invalid(
        "no_base", f"{link.label} has no commit in common with its target in the last {DEPTHS[-1]:,}."
    )


def _pull_by_git(repository: Repository, link: Link, head: str) -> PullRequest:
    """Guess a pull request's branches when there is no API, as with a deploy key."""
    tips = [name for name in repository.branches if repository.refs[f"refs/heads/{name}"] == head]
    branch = tips[0] if len(tips) == 1 and tips != [repository.default_branch] else ""
    return PullRequest(f"refs/heads/{repository.default_branch}", link.branch or branch, link.fork)


@dataclass
class Snapshot:
    """The files that a sync read from the remote, and what the checks need to know of the rest."""

    files: dict[str, Upload]
    resolved: ResolvedRef = field(default_factory=lambda: ResolvedRef("", ""))
    bases: dict[str, Upload] = field(default_factory=dict)  # by their own path
    rename_candidates: dict[str, Upload] = field(default_factory=dict)  # new files outside the link's path
    paths: frozenset[str] = frozenset()
    earlier_paths: frozenset[str] = frozenset()  # at the last sync
    base_paths: frozenset[str] = frozenset()
    pages: dict[str, dict[str, Any]] = field(default_factory=dict)  # as `LinkTree` keeps these three
    site_files: dict[str, str] = field(default_factory=dict)
    manifests: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)  # why each file could not be read
    left_out: list[Omission] = field(default_factory=list)


def snapshot_of(
    repository: Repository, link: Link, resolved: ResolvedRef, tracked: Collection[str]
) -> Snapshot:
    """Read the link's files at a commit, and the `tracked` ones, even if it no longer covers them."""
    tree = repository.tree(resolved.commit)
    before = repository.tree(resolved.base) if resolved.base else {}
    snapshot = Snapshot({}, resolved, paths=frozenset(tree), base_paths=frozenset(before or tree))
    if link.shows_changes:
        chosen = [
            path
            for path in before | tree
            if is_prose(path) and link.covers(path) and before.get(path) != tree.get(path)
        ]
    else:
        chosen = _under(link.path, tree, must_exist=not link.commit)
    if len(chosen) > (most := settings.LIMITS.max_revision_files):
        message = (
            f"That has {len(chosen):,} documents, over the limit of {most} a revision. Link to a folder."
        )
        raise TooLarge("too_many_files", message)
    site = SitePages(repository, link, tree)
    pages = {path: None for path in (*chosen, *sorted(tracked)) if path in tree and syntax_of(path)}
    chosen += [*sorted(tracked), FILE_NAME, *site.site_files(chosen)]
    shown = site.shown_in(pages)
    room = max(most - len(set(chosen)), 0) // 2  # the rest is for images
    chosen += [path for path in shown if not image_type(path)][:room]
    snapshot.files = _read_files(repository, tree, chosen, snapshot.refused)
    snapshot.earlier_paths = frozenset(link.paths)
    if (snapshot.earlier_paths - snapshot.paths).intersection(tracked):
        new = sorted(filter(is_prose, snapshot.paths - {*snapshot.earlier_paths, *chosen}))
        snapshot.rename_candidates = _read_files(repository, tree, new[:MOST_RENAMED], {})
    named = dict.fromkeys([*_referenced_paths(snapshot.files.values(), tree), *shown])
    images = [path for path in named if image_type(path) and path not in snapshot.files]
    snapshot.files |= _read_files(repository, tree, images, snapshot.refused)
    snapshot.bases = _read_files(repository, before, [*chosen, *images], {})
    snapshot.left_out = _left_out(link, snapshot, before, tree)
    if not link.commit and not any(map(syntax_of, snapshot.files | snapshot.bases)):
        verb = "changes" if link.shows_changes else "holds"
        raise Invalid(
            "no_document", f"That {verb} no document to review.{omissions.summary(snapshot.left_out)}"
        )
    site.summarise_related({*pages, *snapshot.bases}, filter(is_prose, tree))
    snapshot.pages, snapshot.site_files = site.stored, site.site_files(site.stored)
    snapshot.site_files |= read_team_files(repository, tree, pages)
    found = repository.files(tree, _manifests_above(snapshot.files), LARGEST_MANIFEST)
    snapshot.manifests = {
        path: data.decode(errors="replace").replace("\0", "") for path, data in found.items()
    }
    return snapshot


def _left_out(
    link: Link, snapshot: Snapshot, before: Mapping[str, Entry], tree: Mapping[str, Entry]
) -> list[Omission]:
    """List each changed file that the review lacks. Of a folder or a branch, list only the documents."""
    if link.shows_changes:
        covered = [path for path in {**before, **tree} if before.get(path) != tree.get(path)]
    else:
        covered = [path for path in tree if not link.path or path.startswith(f"{link.path}/")]
    read = {*snapshot.files, *snapshot.bases, *snapshot.refused}
    unread = [omissions.by_name(path) for path in covered if path not in read]
    listed = [each for each in unread if link.shows_changes or each.kind == omissions.Kind.DOCUMENT]
    return [*(omissions.refused(path, reason) for path, reason in snapshot.refused.items()), *listed]


def _under(path: str, tree: Mapping[str, Entry], *, must_exist: bool) -> list[str]:
    if path in tree:
        return [path]
    inside = [each for each in tree if not path or each.startswith(f"{path}/")]
    if path and must_exist and not inside:
        raise Invalid("missing_path", f"The repository has no file or folder {path}.")
    return [each for each in inside if is_prose(each)] or [each for each in inside if syntax_of(each)]


def _read_files(
    repository: Repository, tree: Mapping[str, Entry], paths: Iterable[str], refused: dict[str, str]
) -> dict[str, Upload]:
    """Read files for the review. One that cannot be reviewed is skipped, with the reason in `refused`."""
    entries = {path: tree[path] for path in paths if path in tree}
    refused |= {
        path: f"{path} is a link or a submodule." for path, each in entries.items() if not each.is_file
    }
    ids = {path: entry.id for path, entry in entries.items() if entry.is_file}
    sizes, fitting, found = repository.sizes(ids.values()), {}, {}
    for path, id in ids.items():
        try:
            uploads.check_size(path, sizes[id])
            fitting[path] = id
        except Refusal as refusal:
            refused[path] = refusal.message
    uploads.check_totals([sizes[id] for id in fitting.values()])
    data = repository.read(fitting.values())
    for path, id in fitting.items():
        try:
            found[path] = _examine(path, data[id])
        except Refusal as refusal:
            refused[path] = refusal.message
    return found


def _examine(path: str, data: bytes) -> Upload:
    if data.startswith(LFS_POINTER):
        raise Invalid("in_lfs", f"{path} is in Git LFS, which Galley does not fetch.")
    upload = uploads.validate_upload(path, data)
    if upload.path != path or "\ufffd" in path:  # a push would make a second file
        raise Invalid("bad_path", f"The name {path!a} cannot be kept as it is.")
    return upload


def _referenced_paths(files: Iterable[Upload], tree: Mapping[str, Entry]) -> Iterator[str]:
    """Yield each path of the tree that the documents mention."""
    for file in (file for file in files if syntax_of(file.path)):
        for word in dict.fromkeys(WORD.findall(file.text)):
            if "." in word:
                name = unquote(word.partition("#")[0].partition("?")[0])
                path = posixpath.normpath(posixpath.join(posixpath.dirname(file.path), name)).lstrip("/")
                if path in tree:
                    yield path


def _manifests_above(paths: Iterable[str]) -> set[str]:
    folders = {
        "".join(f"{part}/" for part in path.split("/")[:n])
        for path in paths
        for n in range(path.count("/") + 1)
    }
    return {folder + name for folder in folders for name in manifests.NAMES}
