"""Make the README's pictures, on a real server: `python -m scripts.screenshot`."""

import tempfile
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.browser.person import Person
from tests.browser.typist import Typist
from tests.support.git_server import GitServer
from tests.support.server import Server

DOCS = Path(__file__).parents[1] / "docs" / "images"
GUIDE = """\
# {name}

{name} streams samples from object storage. Its data iterations keep the GPU busy while the next batch loads.

## Retries

{retries}

## Caching

Set `cache_dir` to keep each shard on the local disk after its first read.

## Ordering

Shards are shuffled again at the start of every epoch. Pass `seed` to get the same order each time.
"""


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, ALLOWED_NETWORKS="127.0.0.1") as server,
        GitServer(folder) as host,
        sync_playwright() as playwright,
    ):
        page = launch(playwright).new_page(viewport={"width": 1360, "height": 1040}, device_scale_factor=1.5)
        person = Person(page, "Reviewer")
        person.make_account(server.link, "reviewer@example.com")
        for name, arrange in (("review", the_sample), ("say-it-once", siblings_and_a_claim)):
            arrange(person, server, host)
            page.evaluate("scrollTo(0, 0)")
            page.mouse.move(0, 0)
            page.screenshot(path=DOCS / f"{name}.png", animations="disabled")


def the_sample(person: Any, server: Any, host: Any) -> None:
    person.click("Try a sample review")
    person.page.locator("#document [data-s]").first.wait_for()
    person.waits_for_checks()
    person.comment("sends nothing off your machine", "Is that true of **crash reports** too?", "Send now")
    typist = Typist(person.page)
    typist.after("in front of any").type(" slow")
    typist.on("ends").type("finishes")
    typist.over("the the following").type("this")
    typist.is_saved()
    person.sees("this", ".card.active")


def siblings_and_a_claim(person: Any, server: Any, host: Any) -> None:
    code = "RETRIES = {}\nBACKOFF_SECONDS = 2\n"
    guides = {
        "README.md": GUIDE.format(name="Kelp", retries="A read that fails is tried 3 times."),
        "jax/README.md": GUIDE.format(name="Reef", retries="Reads are not retried."),
        "torch/README.md": GUIDE.format(name="Wrack", retries="See the main guide."),
    }
    repo, api = host.repo(guides | {"kelp/reader.py": code.format(3)}), server.api("reviewer@example.com")
    api.post("/projects", json={"slug": "loaders", "name": "Loaders"})
    made = api.post(
        "/projects/loaders/reviews", json={"url": repo.url, "title": "Document the three loaders"}
    )
    person.page.set_viewport_size({"width": 1360, "height": 820})
    person.page.goto(made.json()["url"])
    person.suggest("data iterations", "data iterators", send="Send now")
    person.select("3 times")
    person.page.keyboard.press("t")
    person.page.get_by_label("Permalink").fill("kelp/reader.py#L1")
    person.sees("RETRIES = 3", ".composer")
    person.click("Tie", person.page.locator(".composer"))
    person.sees("Tied to evidence")
    repo.commit({"kelp/reader.py": code.format(5)})
    api.post("/projects/loaders/reviews/1/sync")
    person.sees("RETRIES = 5")
    person.waits_for_checks()
    person.page.reload()
    person.card("iterators").locator(".change").click()
    person.sees("Also in 2 other files")


if __name__ == "__main__":
    main()
