"""One writer floods the server with documents that are slow to render, while another works."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.drills.clients import Client
from benchmarks.drills.limits import memory_capped
from benchmarks.drills.scene import Scene, staged
from benchmarks.speed.site import PROJECT, fresh_readme

SLOW = "[a](" * 40_000  # Python-Markdown is quadratic on this
SLOW_REVIEWS, SLOW_PREVIEWS = 4, 20
MOST_FOR_A_PAGE, MOST_FOR_CHECKS = 5, 30


def slow(stack: str) -> Scene:
    with staged(stack) as scene, memory_capped(scene), ThreadPoolExecutor(SLOW_PREVIEWS) as threads:
        hog, other = scene.clients[:2]
        hog.call("PUT", "/check-settings", json={"flavour": "mkdocs"})
        _seconds_to_check(other)  # so that start-up is not counted
        slow_ones = [_upload(hog, f"{n} {SLOW}") for n in range(SLOW_REVIEWS)]
        stop = threading.Event()
        floods = [threads.submit(_flood, hog, slow_ones[0], stop) for _ in range(SLOW_PREVIEWS)]
        try:
            time.sleep(4)
            checks = max(_seconds_to_check(other) for _ in range(2))
            page = max(other.person.seconds_for("/p/docs/1/") for _ in range(20))
        finally:
            stop.set()
        for flood in floods:
            flood.result()
        scene.notes.append(
            f"another writer's page took at most {page:.1f} s, and their checks {checks:.0f} s"
        )
        scene.expect(page < MOST_FOR_A_PAGE and checks < MOST_FOR_CHECKS, "The other writer was held up.")
        for number in slow_ones:
            runs = _ended(hog, number)["runs"]
            scene.expect("limit of 30 s" in runs[0]["error"], f"A slow document ended as {runs[0]}.")
    return scene


def slow_check(stack: str) -> Scene:
    """A document cannot be made to take just 60 s, so the limit is lowered to between two documents."""
    with staged(stack, CHECK_SECONDS="3") as scene:
        words = ("".join(letters) for letters in itertools.product("bcdfghklmnprst", "aeiou", repeat=3))
        for text, state in (
            ("# Short\n", "passed"),
            (".\n\n".join(itertools.islice(words, 150_000)), "timed_out"),
        ):
            run = _ended(scene.clients[0], _upload(scene.clients[0], text))["runs"][0]
            scene.expect(
                run["state"] == state and (state == "passed" or "limit of 3 s" in run["error"]), f"Got {run}."
            )
        scene.notes.append("with the limit of a check job at 3 s")
    return scene


def _upload(client: Client, text: str) -> int:
    return int(
        client.call("POST", "/reviews", json={"files": [{"path": "README.md", "content": text}]})["number"]
    )


def _ended(client: Client, number: int) -> Any:
    while (checks := client.call("GET", f"/reviews/{number}/checks"))["state"] in ("queued", "running"):
        time.sleep(0.25)
    return checks


def _seconds_to_check(client: Client) -> float:
    began = time.monotonic()
    _ended(client, _upload(client, fresh_readme()))
    return time.monotonic() - began


def _flood(client: Client, number: int, stop: threading.Event) -> None:
    while not stop.wait(1):
        client.send(
            "POST",
            f"/api/v1{PROJECT}/reviews/{number}/previews/file",
            json={"path": "README.md", "content": SLOW},
        )
