"""People who keep writing, and who note down every answer."""

import contextlib
import itertools
import json
import random
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx

from benchmarks.drills import docs_site
from benchmarks.drills.ledger import Ledger, Place, Write
from benchmarks.speed.person import CSRF, Person
from benchmarks.speed.site import PROJECT

_marks = itertools.count(9_000_000)


class Client:
    def __init__(self, url: str, person: Person, ledger: Ledger, number: int) -> None:
        headers = {"Authorization": f"Bearer {person.token}"}
        self.http = httpx.Client(base_url=url, headers=headers, timeout=90, trust_env=False)
        self.person, self.ledger, self.number = person, ledger, number
        self.cookies = {"Cookie": f"sessionid={person.session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}
        self.uses_every_feature = True  # else only those of release 0.1.0
        self._steps = itertools.cycle(docs_site.STEPS)

    def send(self, method: str, url: str, **options: Any) -> httpx.Response | None:
        try:
            response = self.http.request(method, url, **options)
        except httpx.TransportError:
            self.ledger.answers.append(0)
            return None
        self.ledger.answers.append(response.status_code)
        return response

    def call(self, method: str, route: str, write: Write | None = None, **options: Any) -> Any:
        """The answer, if it is a success."""
        response = self.send(method, f"/api/v1{PROJECT}{route}", **options)
        if response is None or not response.is_success:
            return None
        if write:
            write.is_acknowledged = True
        return response.json() if "json" in response.headers.get("Content-Type", "") else response.text

    def intend(self, place: Place, review: int = 0) -> Write:
        self.ledger.writes.append(write := Write(place, str(next(_marks)), review))
        return write

    def open(self) -> tuple[int, str] | None:
        """With a key, and so it is sent again if the answer is lost."""
        write = self.intend("title")
        path, files = docs_site.files_in(f"drill-{write.mark}", is_whole=self.uses_every_feature)
        body = {"title": f"Drill {write.mark}", "files": files}
        for _ in range(2):
            if made := self.call(
                "POST", "/reviews", write, json=body, headers={"Idempotency-Key": write.mark}
            ):
                return made["number"], path
        return None

    def read(self, review: int, path: str) -> None:
        self.send("GET", f"/p/docs/{review}/", params={"file": path}, headers=self.cookies)

    def browse(self, review: int, path: str) -> None:
        """All changes, a search, and a page with an include."""
        for page in ("changes/all", "search?q=gauge", f"?file={path.replace('index', 'start')}"):
            self.send("GET", f"/p/docs/{review}/{page}", headers=self.cookies)

    def type(self, review: int, path: str) -> None:
        """A suggestion typed on the page, and then Finish review."""
        write, step = self.intend("suggestion", review), next(self._steps)
        end = docs_site.TYPED_PAGE.index(step) + len(step)
        edit = {"start": end - 5, "end": end, "pieces": [{"text": write.mark, "style": 0, "link": ""}]}
        typing = {"path": path.replace("docs/index.md", "steps.mdx"), "revision": 1, "add": [edit]}
        url, headers = f"/p/docs/{review}/typing/suggest", self.cookies | {"HX-Request": "true"}
        answer = self.send("POST", url, data={"typing": json.dumps(typing)}, headers=headers)
        if answer and answer.status_code == 200 and edit in answer.json()["edits"]:
            write.is_acknowledged = True
            self.call("POST", f"/reviews/{review}/submissions", json={"verdict": "comment"})

    def comment(self, review: int, path: str) -> None:
        write = self.intend("comment", review)
        body = {"path": path, "quote": f"Writer {self.number} keeps", "body": f"Note {write.mark}"}
        self.call("POST", f"/reviews/{review}/threads", write, json=body)

    def save(self, review: int, path: str) -> None:
        now = self.call("GET", f"/reviews/{review}")
        if text := now and self.call("GET", f"/reviews/{review}/files/{path}?revision={now['revision']}"):
            write, place = self.intend("text", review), f"(saved {self.number})"
            body = {"content": text.replace(place, f"{write.mark} {place}"), "revision": now["revision"]}
            self.call("PUT", f"/reviews/{review}/files/{path}", write, json=body)

    def apply(self, review: int, path: str) -> None:
        """Twice at once, as a double click does."""
        write, place = self.intend("text", review), f"(applied {self.number})"
        body = {"path": path, "quote": place, "suggestion": f"{write.mark} {place}"}
        if thread := self.call("POST", f"/reviews/{review}/threads", json=body):
            with ThreadPoolExecutor() as clicks:
                for _ in range(2):
                    clicks.submit(
                        self.call, "POST", f"/reviews/{review}/apply", write, json={"threads": [thread["id"]]}
                    )

    def merge(self, review: int, path: str) -> None:
        self.call("POST", f"/reviews/{review}/merge", self.intend("merge", review))


@contextlib.contextmanager
def under_load(clients: Sequence[Client]) -> Iterator[None]:
    """Each client acts about once a second, on the newest few reviews, which they share."""
    stop, reviews = threading.Event(), list[tuple[int, str]]()

    def keep_working(client: Client) -> None:
        chance = random.Random(client.number)
        acts = {client.read: 8, client.comment: 6, client.save: 2, client.apply: 2}
        if client.uses_every_feature:
            acts |= {client.read: 6, client.browse: 2, client.comment: 4, client.type: 2}
        while not stop.wait(chance.uniform(0.5, 1.5)):
            if not reviews or chance.random() < 0.03:
                reviews.extend(filter(None, [client.open()]))
                if len(reviews) > 3:
                    client.merge(*reviews[-4])
            else:
                chance.choices([*acts], [*acts.values()])[0](*chance.choice(reviews[-3:]))

    with ThreadPoolExecutor(len(clients)) as threads:
        working = [threads.submit(keep_working, client) for client in clients]
        try:
            time.sleep(3)
            yield
            _await_recovery(clients[0].ledger)
        finally:
            stop.set()
        for each in working:
            each.result()


def _await_recovery(ledger: Ledger) -> None:
    wanted, end = ledger.acknowledged + 10, time.monotonic() + 120
    while ledger.acknowledged < wanted:
        assert time.monotonic() < end, "Writes were still failing two minutes after the fault."
        time.sleep(0.2)
