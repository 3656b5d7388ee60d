"""Makes one commit of a review's changes, on top of whatever the branch has by now."""

from django.conf import settings

from reviewapp.actions.joining import merged
from reviewapp.errors import Conflict, Refusal
from reviewapp.models.git import Link, Push
from reviewapp.queries.links import Unpushed, last_push, unpushed
from reviewapp.sources.git.repository import Entry, Person, Repository, opened
from rules.text import decode, encode

ATTEMPTS = 3


def push_to_remote(link: Link, push: Push) -> tuple[str, str]:
    """The parent and the commit. They are the same if the branch had it all, as after a crash."""
    for _ in range(ATTEMPTS - 1):
        try:
            return _attempt(link, push)
        except Refusal as refusal:
            if refusal.code != "remote_moved":
                raise
    return _attempt(link, push)


def _attempt(link: Link, push: Push) -> tuple[str, str]:
    is_own = push.branch == link.branch
    with opened(link.project, (is_own and link.fork) or link.remote) as repository:
        exists = f"refs/heads/{push.branch}" in repository.refs
        if is_own and not exists:
            raise Conflict("missing_branch", f"The branch {push.branch} is gone. Push to a new one.")
        if not exists and last_push(link, push.branch):
            raise Conflict("missing_branch", f"The branch {push.branch} was deleted. Choose another name.")
        parent = repository.fetch(f"refs/heads/{push.branch}" if exists else link.commit)
        files = _files_for(repository, parent, unpushed(link, push.revision, push.branch))
        if not files and exists:
            return parent, parent
        author = push.revision.review.author
        people = (Person(actor.name, actor.email) for actor in (author, push.actor))
        commit = repository.commit(parent, files, push.message, *people)
        repository.push(commit, push.branch)
        return parent, commit


def _files_for(repository: Repository, parent: str, changes: list[Unpushed]) -> dict[str, bytes | None]:
    tree = repository.tree(parent)
    paths = {file.path for change in changes for file in (change.old, change.new) if file}
    limits = settings.LIMITS
    there = repository.files(tree, paths, max(limits.max_document_bytes, limits.max_image_bytes))
    vacated = {change.old.path for change in changes if change.old}
    files: dict[str, bytes | None] = dict.fromkeys(vacated)
    for change in changes:
        old, new = change.old, change.new
        if (
            new
            and new.path not in vacated
            and there.get(new.path) == new.data
            and not (old and old.path in tree)
        ):
            continue
        if new and new.path not in vacated and not _is_free(new.path, tree, vacated):
            raise _moved(new.path, "The branch already has something else there")
        theirs = there.get(old.path) if old else None
        if old and old.path in tree and theirs is None:
            raise _moved(old.path, "The branch has something there that Galley cannot read")
        if (data := _joined(change, theirs)) is not None:
            files[change.path] = data
    return {path: data for path, data in files.items() if data != there.get(path)}


def _is_free(path: str, tree: dict[str, Entry], vacated: set[str]) -> bool:
    """Git would replace a folder with a file of its name, or the other way round, without a word."""
    others = tree.keys() - vacated
    return not any(f"{other}/".startswith(f"{path}/") or path.startswith(f"{other}/") for other in others)


def _joined(change: Unpushed, theirs: bytes | None) -> bytes | None:
    old, ours = (file.data if file else None for file in (change.old, change.new))
    if theirs in (old, ours):
        return ours
    if theirs is None or not (change.old and change.new):
        raise _moved(change.path, "One side deleted it, and the other changed it")
    if ours == old:
        return theirs
    if change.new.encoding:
        decoded = decode(theirs, change.old.encoding)
        if not (result := merged(change.old.text, change.new.text, decoded.text)).conflicts:
            return encode(result.text, change.new.encoding)
    raise _moved(change.path, "The branch has moved, and both sides changed the same words")


def _moved(path: str, why: str) -> Conflict:
    return Conflict("push_conflict", f"{path}: {why}. Sync, settle it, and push again.")
