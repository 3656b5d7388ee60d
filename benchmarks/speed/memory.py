"""The memory of `galley serve` once it has been put to work and then left alone."""

import re
import time
from collections.abc import Iterator

from benchmarks.speed.rows import Row, ms
from benchmarks.speed.site import README, Site, checked, discuss, running, settle, upload
from reviewapp.engine.sandbox import IDLE_SECONDS


def measure() -> Iterator[Row]:
    with running() as site:
        people = site.team(8)
        settle(site)
        yield Row("Memory after the start, in MiB", "before any review", mebibytes(site), 250)
        reviews = [upload(people[0]) for _ in range(4)]
        for review in reviews:
            discuss(checked(people[0], review), people, 10)
            for person in people:  # enough connections to reach every web process
                for tab in ("", "source", "changes", "conversation", "checks"):
                    person.get(review.url + tab)
            people[0].connection.close()
            people[0].press(f"{review.url}edit/preview", path="README.md", text=README, revision=1)
        working = mebibytes(site)
        time.sleep(IDLE_SECONDS + 3)
        idle = mebibytes(site)
        page = people[0].seconds_for(reviews[0].url)
        people[0].api(f"{reviews[0].route}/revisions", files=[{"path": "README.md", "content": README}])
        checked(people[0], reviews[0])
        settle(site)
        time.sleep(IDLE_SECONDS + 3)
        after_a_save = mebibytes(site)
    measured = f"{working:.0f} MiB straight after work, and the next page takes {ms(page)}"
    yield Row("Memory when idle, in MiB", measured, idle, 250)
    yield Row("The same, within ten minutes of a second revision", "one sandbox is kept", after_a_save, 250)


def mebibytes(site: Site) -> float:
    """PSS, which divides each shared page among the processes that share it."""
    rollups = "".join((folder / "smaps_rollup").read_text() for folder in site.processes())
    return sum(map(int, re.findall(r"^Pss: +(\d+) kB", rollups, re.MULTILINE))) / 1024
