"""The same pages in a young company and in one with a hundred times the reviews, on each database."""

import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from benchmarks.speed.inside.language import COMMON, MIDDLING, RARE
from benchmarks.speed.person import Person
from benchmarks.speed.rows import Row
from benchmarks.speed.site import Site, checked, discuss, running, settle, upload

SIZES = (1000, 100_000)
ROUNDS = 30
STACKS = {"SQLite": "embedded", "PostgreSQL": "production"}
PAGES = {
    "inbox": "/",
    "a project's reviews": "/p/project-0/",
    "written by you": "/?as=author",
    "search for a rare word": f"/?q={RARE}",
    "search for a middling word": f"/?q={MIDDLING}",
    "search for a common word": f"/?q={COMMON}",
    "search for two words": f"/?q={COMMON}+{RARE}",
    "review page": "/p/docs/1/",
}


def measure() -> Iterator[Row]:
    with ExitStack() as servers:
        sites = [
            (servers.enter_context(running(stack, WEB_PROCESSES="1")), size)
            for stack in STACKS.values()
            for size in SIZES
        ]
        with ThreadPoolExecutor(len(sites)) as pool:
            people = list(pool.map(lambda each: fill(*each), sites))
        for site, _ in sites:
            settle(site)
        for database, young, old in zip(STACKS, people[::2], people[1::2], strict=True):
            yield from compare(database, young, old)


def fill(site: Site, reviews: int) -> Person:
    people = site.team(3)
    discuss(checked(people[0], upload(people[0])), people, 20)
    settle(site)
    site.server.stop()
    site.inside("company", people[0].email, str(reviews))
    site.server.start()
    return people[0]


def compare(database: str, young: Person, old: Person) -> Iterator[Row]:
    for name, url in PAGES.items():
        rows = [person.get(url).count('class="review-row"') for person in (young, old)]
        assert all(rows) or name == "review page", f"Nothing is listed at {url}."
        rounds = [(young.seconds_for(url), old.seconds_for(url)) for _ in range(ROUNDS)]
        before, after = (statistics.median(times) for times in zip(*rounds, strict=True))
        shown = "" if rows[0] == rows[1] else f" ({rows[1]} rows against {rows[0]})"
        yield Row.of_times(f"{SIZES[1]:,} reviews, {database}: {name}{shown}", after, before, 2)
