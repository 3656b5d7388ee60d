"""A temporary bare, shallow clone of a remote. Blobs are fetched only when they are needed."""

import io
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from reviewapp.errors import Invalid, Refusal
from reviewapp.git import transport
from reviewapp.git.command import Runner
from reviewapp.git.remotes import Remote
from reviewapp.git.transport import remote_and_credential
from reviewapp.http.client import Client
from reviewapp.models import Actor, Project
from reviewapp.models.git import Credential

FETCH = ("fetch", "--progress", "--no-tags", "--no-write-fetch-head", "--filter=blob:none")
PLAIN_FILE = "100644"


class Entry(NamedTuple):
    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        """Whether it is a regular file, and not a symbolic link or a submodule."""
        return self.mode.startswith("100")

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"


@contextmanager
def opened(
    project: Project, remote: str, on_progress: Callable[[str], object] = lambda _: None
) -> Iterator["Repository"]:
    with tempfile.TemporaryDirectory(prefix="galley-git-") as folder:
        yield Repository(project, Remote.parse(remote), Path(folder), on_progress)


class Repository:
    def __init__(
        self, project: Project, remote: Remote, folder: Path, on_progress: Callable[[str], object]
    ) -> None:
        self.project, self.folder = project, folder
        self._runner = Runner(folder, remote.host, on_progress)
        self._connect(remote)
        self._local("init", "--quiet", "--bare", "--template=")

    @cached_property
    def refs(self) -> dict[str, str]:
        """The commit of each branch and tag, by its full name."""
        lines = self._remote("ls-remote", "--heads", "--tags", "origin").decode(errors="replace").splitlines()
        return {name.removesuffix("^{}"): id for id, name in (line.split("\t", 1) for line in lines)}

    @property
    def branches(self) -> list[str]:
        return [ref.removeprefix("refs/heads/") for ref in self.refs if ref.startswith("refs/heads/")]

    @cached_property
    def default_branch(self) -> str:
        output = self._remote("ls-remote", "--symref", "origin", "HEAD").decode(errors="replace")
        if not output.startswith("ref: refs/heads/"):
            raise Invalid("missing_branch", "That repository is empty, or has no default branch. Name one.")
        return output.removeprefix("ref: refs/heads/").partition("\t")[0]

    def fetch(self, ref: str, depth: int = 1, if_missing: Refusal | None = None) -> str:
        """Fetch a full ref name or a commit id, and return the commit's id."""
        try:
            self._remote(*FETCH, f"--depth={depth}", "origin", f"+{ref}:refs/fetched")
        except Refusal as refusal:
            raise (if_missing if if_missing and refusal.code == "missing_ref" else refusal) from None
        return self._text("rev-parse", "--verify", "refs/fetched^{commit}")

    def parent(self, commit: str) -> str:
        """Return a commit's first parent, or "" for a root commit."""
        return next(iter(self._text("log", "-1", "--format=%P", commit).split()), "")

    def merge_base(self, one: str, other: str) -> str:
        return self._text("merge-base", one, other, allow=1)

    def subject(self, commit: str) -> str:
        return self._text("log", "-1", "--format=%s", commit)

    def tree(self, commit: str) -> dict[str, Entry]:
        entries = {}
        for line in self._local("ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
            facts, _, path = line.decode(errors="replace").partition("\t")
            mode, _, id = facts.split()
            entries[path] = Entry(mode, id)
        return entries

    def sizes(self, ids: Iterable[str]) -> dict[str, int]:
        """Return the size of each blob, after fetching those that are not here yet."""
        wanted, here = set(ids), self._objects()
        if missing := wanted - here.keys():
            only_these = ("-c", "fetch.negotiationAlgorithm=noop", *FETCH, "--stdin", "origin")
            self._remote(*only_these, given="\n".join([*missing, ""]).encode())
            here = self._objects()
        return {id: here[id] for id in wanted}

    def read(self, ids: Iterable[str]) -> dict[str, bytes]:
        """Return the bytes of blobs. Call `sizes` first, to fetch them and leave out the large ones."""
        wanted = list(dict.fromkeys(ids))
        stream = io.BytesIO(
            self._local("cat-file", "--batch", given="".join(f"{id}\n" for id in wanted).encode())
        )
        return {id: stream.read(int(stream.readline().split()[2]) + 1)[:-1] for id in wanted}

    def files(self, tree: Mapping[str, Entry], paths: Iterable[str], largest: int) -> dict[str, bytes]:
        """Return the bytes of those `paths` that are regular files of at most `largest` bytes."""
        ids = {path: tree[path].id for path in paths if path in tree and tree[path].is_file}
        data = self.read(id for id, size in self.sizes(ids.values()).items() if size <= largest)
        return {path: data[id] for path, id in ids.items() if id in data}

    def commit(
        self,
        parents: Sequence[str],
        files: Mapping[str, bytes | None],
        message: str,
        author: Actor,
        committer: Actor,
    ) -> str:
        """Commit `files` on the tree of the last parent, and return the id. None deletes a file."""
        parent, lines = parents[-1], []
        tree = self.tree(parent)
        for path, data in files.items():
            if data is None:
                lines.append(f"0 {'0' * len(parent)}\t{path}\0")
            else:
                id = self._text("hash-object", "-w", "--no-filters", "--stdin", given=data)
                lines.append(f"{tree[path].mode if path in tree else PLAIN_FILE} {id}\t{path}\0")
        self._local("read-tree", parent)
        self._local("update-index", "-z", "--index-info", given="".join(lines).encode())
        options = ["-c", f"author.name={author.name}", "-c", f"author.email={author.email}"]
        options += ["-c", f"committer.name={committer.name}", "-c", f"committer.email={committer.email}"]
        written = self._text("write-tree", "--missing-ok")
        parent_options = [word for each in parents for word in ("-p", each)]
        return self._text(*options, "commit-tree", written, *parent_options, given=f"{message}\n".encode())

    def push(self, commit: str, branch: str) -> None:
        """Push a commit to a branch, never by force."""
        self._remote("push", "--progress", "--no-thin", "origin", f"{commit}:refs/heads/{branch}")

    def _objects(self) -> dict[str, int]:
        listing = self._text("cat-file", "--batch-all-objects", "--unordered", "--batch-check")
        return {id: int(size) for id, _, size in map(str.split, listing.splitlines())}

    def _connect(self, remote: Remote) -> None:
        self.remote, self.credential = remote_and_credential(self.project, remote)
        self._online = transport.online(self.folder, self.remote, self.credential)

    def _local(self, *arguments: str, given: bytes = b"", allow: int = 0) -> bytes:
        return self._runner.run(transport.offline(self.folder), *arguments, given=given, allow=allow)

    def _text(self, *arguments: str, given: bytes = b"", allow: int = 0) -> str:
        return self._local(*arguments, given=given, allow=allow).decode(errors="replace").strip()

    def _remote(self, *arguments: str, given: bytes = b"") -> bytes:
        try:
            output = self._runner.run(self._online, *arguments, given=given)
        except Refusal as refusal:
            if refusal.code != "redirected":
                raise
            self._follow_redirects()
            output = self._runner.run(self._online, *arguments, given=given)
        self._keep_host_keys()
        return output

    def _follow_redirects(self) -> None:
        """Find the new URL with the guarded client, so that no credential follows a redirect."""
        url = Client(settings.LIMITS).get(self.remote.refs_url, read=False).url
        if not url.path.endswith("/info/refs"):
            raise Invalid("sign_in_wall", f"{self.remote.host} sends Git to a page, most likely to sign in.")
        self._connect(Remote.parse(str(url.copy_with(path=url.path.removesuffix("/info/refs"), query=None))))

    def _keep_host_keys(self) -> None:
        """Store the first SSH host key that is seen, so that any other is refused later."""
        if self.credential and self.remote.scheme == "ssh" and not self.credential.host_keys:
            self.credential.host_keys = (self.folder / "known_hosts").read_text()
            unset = Credential.objects.filter(pk=self.credential.pk, host_keys="")
            unset.update(host_keys=self.credential.host_keys)
