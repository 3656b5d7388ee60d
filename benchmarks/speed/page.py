"""The review page with threads, against a minimal signed-in page from the same server."""

import itertools
import statistics
from collections.abc import Callable, Iterator, Mapping

from benchmarks.speed.person import Person
from benchmarks.speed.rows import Row
from benchmarks.speed.site import README, checked, discuss, running, settle, upload

THREADS, MANY = 50, 200
ROUNDS = 25
MINIMAL = "/minimal"
REFRESH = {"Galley-Document": "start"}  # as `first-screen.js` asks for the rest


def measure() -> Iterator[Row]:
    # One web process, so that it is known which cards it remembers.
    with running(WEB_PROCESSES="1") as site:
        writer, critic, *newcomers = site.team(2 + ROUNDS)
        bare, review, busy = (checked(writer, upload(writer)) for _ in range(3))
        threads, serial = discuss(review, [critic], THREADS), itertools.count()
        discuss(busy, [critic], MANY)
        settle(site)
        for person, (each, count) in itertools.product((writer, critic), ((review, THREADS), (busy, MANY))):
            assert person.get(each.url, REFRESH).count('id="thread-') == count

        def again() -> Person:
            return writer

        def after_a_reply() -> Person:
            critic.press(f"{review.url}threads/{threads.pop()}/reply", body="Here is one more thought.")
            settle(site)
            return writer

        def after_a_revision() -> Person:
            moved = f"{'New. ' * (1 + next(serial))}\n\n{README}"
            writer.api(f"{review.route}/revisions", files=[{"path": "README.md", "content": moved}])
            checked(writer, review)
            settle(site)
            return writer

        def with_no_card_remembered() -> Person:
            critic.press("/profile/save", name=f"Critic {next(serial)}")  # whose name is on every card
            return writer

        fifty, many = f"Review page with {THREADS} threads", f"{MANY} threads against none"
        yield compare(f"{fifty}, opened again", again, review.url, MINIMAL, 5)
        yield compare(f"{many}, opened again", again, busy.url, bare.url, 3)
        yield compare(f"{fifty}, on a person's first visit", newcomers.pop, review.url, MINIMAL, 5)
        yield compare(f"{fifty}, after a reply", after_a_reply, review.url, MINIMAL, 5)
        yield compare(f"{fifty}, after a revision", after_a_revision, review.url, MINIMAL, 5)
        yield compare(f"{fifty}, with no card remembered", with_no_card_remembered, review.url, MINIMAL, 5)
        yield compare(f"{many}, with no card remembered", with_no_card_remembered, busy.url, bare.url, 3)
        writer.get(busy.url, REFRESH)
        yield compare(f"{many}, a refresh with every card", again, busy.url, bare.url, 3, REFRESH)


def compare(
    name: str,
    visitor: Callable[[], Person],
    url: str,
    yardstick: str,
    reach: float,
    headers: Mapping[str, str] | None = None,
) -> Row:
    rounds = []
    for _ in range(ROUNDS):
        person = visitor()
        person.get(MINIMAL)  # so that neither timed request opens the connection
        rounds.append((person.seconds_for(url, headers), person.seconds_for(yardstick, headers)))
    seconds, other = (statistics.median(times) for times in zip(*rounds, strict=True))
    return Row.of_times(name, seconds, other, reach)
