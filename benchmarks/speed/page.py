"""The review page with threads, against a minimal signed-in page from the same server."""

import statistics
from collections import defaultdict
from collections.abc import Iterator

from benchmarks.speed.rows import Row
from benchmarks.speed.site import checked, discuss, running, settle, upload

THREADS = 50
REVIEWS = 3
ROUNDS = 4


def measure() -> Iterator[Row]:
    # One web process, so that it is known which of the views it has seen before.
    with running(WEB_PROCESSES="1") as site:
        writer, *others = site.team(4)
        reviews = [checked(writer, upload(writer)) for _ in range(1 + REVIEWS)]
        threads = {review: discuss(review, others, THREADS) for review in reviews}
        settle(site)
        assert (
            writer.get(reviews[0].url).count('id="thread-') == THREADS
        )  # and the templates are now compiled
        times = defaultdict(list)

        def view(name: str, url: str, by: int = 0) -> None:
            person = [writer, *others][by]
            person.get("/minimal")  # so that neither timed request is the one that wakes the machine
            times[name].append(person.seconds_for(url))
            times["minimal"].append(person.seconds_for("/minimal"))

        for review in reviews[1:]:
            view("opened for the first time by anyone", review.url)
            for by in (1, 2, 3):
                view("opened for the first time by this person", review.url, by)
            for thread in threads[review][:ROUNDS]:
                others[0].press(f"{review.url}threads/{thread}/reply", body="Here is one more thought.")
                settle(site)
                view("after someone's reply", review.url)
                view("opened again", review.url)
    medians = {name: statistics.median(each) for name, each in times.items()}
    minimal = medians.pop("minimal")
    for name, seconds in reversed(medians.items()):
        yield Row.of_times(f"Review page with {THREADS} threads, {name}", seconds, minimal, 5)
