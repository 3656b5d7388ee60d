"""A pull request on a real Gitea, and the audit that each comment is once on each side."""

import contextlib
import itertools
import re
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import httpx

from benchmarks.drills.scene import Scene
from tests.support.gitea import Gitea, GiteaRepo
from tests.support.waiting import wait_for

LINES = [f"Step {number} takes the tide from buoy {number}." for number in range(1, 101)]
TEXT = "\n\n".join(LINES) + "\n"
MARK = re.compile(r"^Remark (\d+)\.$", re.MULTILINE)
REVIEW = "/projects/docs/reviews/1"


@dataclass
class PullRequest:
    scene: Scene
    api: httpx.Client  # Galley's
    pull: Any
    author: Any
    hook_url: str

    def counts(self) -> list[Counter[int]]:
        """How often each remark is in Galley, and in Gitea."""
        here, url = [], f"{REVIEW}/threads"
        while url:
            page = self.api.get(url).json()
            here += [comment for thread in page["results"] for comment in thread["comments"]]
            url = page["next"]
        there = [*self.pull.inline(), *self.pull.comments(), *self.pull.reviews()]
        return [
            Counter(int(n) for each in side for n in MARK.findall(each["body"])) for side in (here, there)
        ]

    def audit(self, acknowledged: Collection[int]) -> float:
        """Return how long both sides took to have every remark."""
        began = time.monotonic()
        while time.monotonic() < began + 900:
            here, there = self.counts()
            if set(acknowledged) <= here.keys() == there.keys():
                break
            time.sleep(5)
        seconds = time.monotonic() - began
        time.sleep(45)  # longer than a lease and the wait for a lost post, so that a double would show
        sides = self.counts()
        expected = sorted({*acknowledged, *sides[0], *sides[1]})
        for side, counts in zip(("Galley", "Gitea"), sides, strict=True):
            wrong = {number: counts[number] for number in expected if counts[number] != 1}
            self.scene.expect(not wrong, f"These are not in {side} exactly once: {wrong}.")
        return seconds


@contextlib.contextmanager
def connected(scene: Scene, gitea: Any, url: str) -> Iterator[PullRequest]:
    """Galley reaches Gitea at `url`. The pull request becomes the project's first review."""
    with tempfile.TemporaryDirectory() as folder, scene.server.api("person0@example.com") as api:
        owner, author = gitea.user("galley"), gitea.user("ann")
        repo = GiteaRepo(owner, "tide", folder, {"tide.py": "\n"}, author)
        pull = repo.open_pull(author, "docs", {"README.md": TEXT})
        made = api.post(
            "/projects/docs/repositories", json={"url": f"{url}/galley/tide", "token": owner.token}
        )
        wait_for(lambda: api.get(REVIEW).is_success, 120)
        yield PullRequest(scene, api, pull, author, made.json()["hook_url"])
        api.delete("/projects/docs/repositories/1")


@contextlib.contextmanager
def under_discussion(scene: Scene) -> Iterator[None]:
    """Every few seconds, someone comments in Galley or in Gitea, or pushes a commit."""
    stop, acknowledged = threading.Event(), list[int]()

    def keep_talking(request: PullRequest) -> str:
        text = TEXT
        for number in itertools.count():
            if stop.wait(3):
                break
            remark, index = f"Remark {number}.", number % len(LINES)
            if number % 5 == 4:
                text += f"\nBuoy {number} is new.\n"
                request.pull.repo.commit({"README.md": text}, "docs")
            elif number % 2:
                request.pull.review(request.author, ("README.md", 2 * index + 1, remark))
                acknowledged.append(number)
            else:
                body = {"path": "README.md", "quote": LINES[index], "body": remark}
                if scene.clients[0].call("POST", "/reviews/1/threads", json=body):
                    acknowledged.append(number)
        return text

    with Gitea() as gitea, connected(scene, gitea, gitea.url) as request, ThreadPoolExecutor(1) as thread:
        talking = thread.submit(keep_talking, request)
        try:
            yield
        finally:
            stop.set()
        text = talking.result()
        request.audit(acknowledged)
        wait_for(lambda: request.api.get(f"{REVIEW}/files/README.md").text == text, 300)
        scene.notes.append(f"{len(acknowledged)} comments mirrored")
