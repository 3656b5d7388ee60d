"""From an upload to its findings, against a cold `galley check` of the same file."""

import statistics
import time
from collections.abc import Iterator

from benchmarks.speed.person import Person
from benchmarks.speed.rows import Row
from benchmarks.speed.site import Site, checked, fresh_readme, running, settle, upload

ROUNDS = 5


def measure() -> Iterator[Row]:
    with running() as site:
        [writer] = site.team(1)
        rounds = [(served(site, writer), on_the_command_line(site)) for _ in range(1 + ROUNDS)]
    uploads, commands = zip(*rounds, strict=True)
    command = statistics.median(commands)
    yield Row.of_times("Upload to findings", statistics.median(uploads[1:]), command, 1)
    yield Row.of_times("Upload to findings, the first since the start", uploads[0], command, 1)


def served(site: Site, writer: Person) -> float:
    settle(site)
    began = time.perf_counter()
    review = checked(writer, upload(writer))
    writer.api(f"{review.route}/findings")
    return time.perf_counter() - began


def on_the_command_line(site: Site) -> float:
    (site.server.folder / "README.md").write_text(fresh_readme())
    settle(site)
    began = time.perf_counter()
    done = site.server.call("check", "README.md", "--format", "json")
    assert done.returncode in (0, 1), done.stderr
    return time.perf_counter() - began
