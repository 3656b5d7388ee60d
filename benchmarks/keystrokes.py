"""Time a keystroke on a page of 5,000 lines with 200 threads, against one frame.

It counts the CPU time of the browser's main thread, from the key to the frame that shows it.
"""

import statistics
import tempfile
from typing import Any

from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.browser.person import Person
from tests.browser.typist import PAINTED, Typist
from tests.support.server import Server, checked

LINES, THREADS, FRAME_MS = 5000, 200, 1000 / 60
SECTION = """\
## Step {n}

The loader reads **shard {n}** from the store, and keeps a `copy` of it
until the epoch ends. See [the guide](#step-0) for word{n}x and the rest.

- Open the shard
- Check its length

Then it hands each batch to the trainer.

"""
TYPED = "a few more words that wrap onto another line of the paragraph "
DELETED = 40


def open_review(api: Any, project: str) -> str:
    """Return the address of the page. Every tenth of its threads is a suggestion."""
    sections = LINES // SECTION.count("\n")
    text = "".join(SECTION.format(n=n) for n in range(sections))
    made = api.post(
        f"/projects/{project}/reviews", json={"files": [{"path": "a.md", "content": text}]}
    ).json()
    review = f"/projects/{project}/reviews/{made['number']}"
    for at in range(THREADS):
        word = f"word{at * sections // THREADS}x"
        span = {"path": "a.md", "start": text.index(word), "end": text.index(word) + len(word)}
        said = {"body": "Is this right?"} if at % 10 else {"suggestion": "other"}
        api.post(f"{review}/threads", json=span | said).raise_for_status()
    checked(api, review)
    return str(made["url"])


def report(page: Any) -> None:
    page.locator("[data-thread]").nth(THREADS - 1).wait_for(state="attached", timeout=120_000)
    typist = Typist(page).after("word251x")
    browser = page.context.new_cdp_session(page)
    browser.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_ms() -> float:
        page.evaluate(PAINTED)
        metrics = {each["name"]: each["value"] for each in browser.send("Performance.getMetrics")["metrics"]}
        return float(metrics["TaskDuration"] * 1000)

    for name, keys in (("a letter", TYPED), ("Backspace", ["Backspace"] * DELETED)):
        times = []
        for key in keys:
            before = busy_ms()
            typist.press(key)
            times.append(busy_ms() - before)
        median, high = statistics.median(times), statistics.quantiles(times, n=10)[-1]
        print(
            f"{name}: {median:.1f} ms ({median / FRAME_MS:.2f} of a frame), "
            f"90th percentile {high:.1f} ms, slowest {max(times):.1f} ms"
        )
    if page.locator("ins.suggesting").text_content() != TYPED[:-DELETED]:
        raise SystemExit("The page does not show what was typed.")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1400, "height": 900})
        Person(page, "Editor").make_account(server.link, "editor@example.com")
        api = server.api("editor@example.com")
        api.post("/projects", json={"slug": "docs", "name": "Docs"})
        page.goto(open_review(api, "docs"))
        report(page)


if __name__ == "__main__":
    main()
