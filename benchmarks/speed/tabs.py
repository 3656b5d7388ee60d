"""What open tabs cost while nothing happens. Each is in view, and has slowed to its slowest poll."""

import itertools
import time
from collections.abc import Iterator

from benchmarks.speed.rows import Row
from benchmarks.speed.site import checked, running, settle, upload

TABS = 500
POLL_SECONDS = 30  # MAX_DELAY in polling.js
TICKET_SECONDS = 600  # as in web/polling.py


def measure() -> Iterator[Row]:
    with running() as site:
        people = site.team(50)
        reviews = [checked(people[0], upload(people[0])) for _ in range(10)]
        tabs = [(person, review) for review, person in itertools.product(reviews, people)]
        assert len(tabs) == TABS
        for person, review in tabs[::10]:
            person.get(review.url)
        for number, (person, review) in enumerate(tabs):
            if number % (TICKET_SECONDS // POLL_SECONDS):  # the others' tickets are due to be renewed
                person.poll(review.url)
        settle(site)
        began, before = time.monotonic(), site.cpu_seconds()
        for number, (person, review) in enumerate(tabs, 1):
            person.connection.close()  # a real tab's connection has long been closed
            person.poll(review.url)
            time.sleep(max(0, began + POLL_SECONDS * number / TABS - time.monotonic()))
        used, seconds = site.cpu_seconds() - before, time.monotonic() - began
    measured = f"{used:.2f} s of CPU in {seconds:.0f} s"
    yield Row(f"{TABS} idle tabs, in cores", measured, used / seconds, 0.1, "under")
