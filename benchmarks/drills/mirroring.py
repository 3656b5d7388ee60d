"""People comment in Galley and on a real Gitea, while hooks go astray and workers die."""

import contextlib
import os
import random
import signal
import threading
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

import httpx

from benchmarks.drills.faults import await_processes, restart_what_died
from benchmarks.drills.pull_request import LINES, REVIEW, TEXT, PullRequest, connected
from benchmarks.drills.scene import Scene, staged
from tests.support.git_server import GitHandler
from tests.support.gitea import Gitea
from tests.support.web_server import WebServer

COMMENTS = 200
KILLS = 8


class Saboteur:
    """Stands between Galley and Gitea, in both directions."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.chance, self.tally = scene, random.Random(0), Counter[str]()
        self.gitea_url = self.hook_url = ""
        self.http = httpx.Client(timeout=120, trust_env=False)

    def handle(self, request: Any) -> None:
        with contextlib.suppress(ConnectionError, httpx.TransportError):  # one side has gone
            self._pass_on(request)

    def _pass_on(self, request: Any) -> None:
        body = request.read_body()
        headers = {k: v for k, v in request.headers.items() if k.lower() not in ("host", "transfer-encoding")}
        if request.path == "/hook":
            self._mislay(headers, body)
            request.answer(200, {}, b"")
            return
        is_fatal = request.command == "POST" and b"Remark" in body and self.tally["killed"] < KILLS
        is_fatal &= self.chance.random() < 0.3
        if is_fatal and self.tally["killed"] % 4 == 3:
            self._kill_workers("before a post")
            return
        answer = self.http.request(
            request.command, self.gitea_url + request.path, headers=headers, content=body
        )
        if is_fatal:
            self._kill_workers("after a post, before its answer")
            return
        kept = {k: v for k, v in answer.headers.items() if k in ("content-type", "link", "x-total-count")}
        request.answer(answer.status_code, kept, answer.content)

    def _mislay(self, headers: dict[str, str], body: bytes) -> None:
        """Drop a third and double a third. Each that goes is up to 5 s late, which changes their order."""
        copies = self.chance.randrange(3)
        self.tally[("hooks dropped", "hooks delayed", "hooks doubled")[copies]] += 1
        for _ in range(copies):
            threading.Timer(self.chance.uniform(0, 5), self._deliver, [headers, body]).start()

    def _deliver(self, headers: dict[str, str], body: bytes) -> None:
        with contextlib.suppress(httpx.TransportError):
            self.http.post(self.hook_url, headers=headers, content=body)

    def _kill_workers(self, when: str) -> None:
        self.tally.update(["killed", f"kills {when}"])
        for pid in await_processes(self.scene, "celeryd"):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        time.sleep(0.3)
        restart_what_died(self.scene)


@contextlib.contextmanager
def _connected(scene: Scene, saboteur: Saboteur) -> Iterator[PullRequest]:
    methods = dict.fromkeys(
        ("do_GET", "do_POST", "do_PATCH", "do_DELETE"), lambda self: saboteur.handle(self)
    )
    with WebServer() as proxy, Gitea(proxy.url) as gitea:
        proxy.RequestHandlerClass, saboteur.gitea_url = type("Handler", (GitHandler,), methods), gitea.url
        with connected(scene, gitea, proxy.url) as request:
            saboteur.hook_url, repo = request.hook_url, request.pull.repo
            hook = {"config": {"url": f"{proxy.url}/hook"}, "events": ["pull_request"]}
            repo.owner.call("PATCH", f"{repo.api}/hooks/1", **hook)
            yield request


def mirror(stack: str) -> Scene:
    with staged(stack) as scene:
        saboteur, chance = Saboteur(scene), random.Random(1)
        with _connected(scene, saboteur) as request:
            for number in range(COMMENTS):
                text, index = f"Remark {number}.", chance.randrange(len(LINES))
                if number % 2 == 0:
                    _say_in_galley(request.api, text, index, chance)
                elif number % 10 == 1:
                    request.pull.say(request.author, text)
                else:
                    request.pull.review(request.author, ("README.md", 2 * index + 1, text))
                time.sleep(0.5)
            request.api.post(f"{REVIEW}/submissions", json={"verdict": "comment", "body": "That is all."})
            seconds = request.audit(range(COMMENTS))
            scene.notes.append(f"both sides complete {seconds:.0f} s after the last comment")
        kills = saboteur.tally.pop("killed", 0)
        scene.expect(kills, "No worker was killed.")
        scene.notes += [
            f"{COMMENTS} comments",
            *(f"{n} {what}" for what, n in sorted(saboteur.tally.items())),
        ]
    return scene


def _say_in_galley(api: httpx.Client, text: str, index: int, chance: random.Random) -> None:
    """A reply, a comment that is sent at once, or one that waits for the next submission."""
    start, way = TEXT.index(LINES[index]), chance.random()
    threads = api.get(f"{REVIEW}/threads").json()["results"] if way < 0.2 else []
    if threads:
        api.post(
            f"{REVIEW}/threads/{chance.choice(threads)['id']}/comments", json={"body": text}
        ).raise_for_status()
    else:
        span = {"path": "README.md", "start": start, "end": start + 12}
        api.post(f"{REVIEW}/threads", json={"body": text, "pending": way > 0.5, **span}).raise_for_status()
    if way > 0.9:
        api.post(f"{REVIEW}/submissions", json={"verdict": "comment"}).raise_for_status()
