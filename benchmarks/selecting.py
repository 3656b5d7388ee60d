"""Time selecting words in a real browser, on a document of 5,000 lines against one of 50.

python -m benchmarks.selecting
"""

import statistics
import tempfile

from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.browser.person import Person
from tests.support.server import Server, checked

LINE = "Line {} has *some* words, a [link](#top) and `code`, as a README does.\n"

# From setting a selection until Comment and Suggest are laid out beside it.
SELECT = """async (share) => {
  const runs = document.querySelectorAll("#document p > [data-s]:first-child");
  const run = runs[Math.floor(share * runs.length)];
  run.scrollIntoView();
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const text = document.createTreeWalker(run, NodeFilter.SHOW_TEXT).nextNode();
  const shown = new Promise((done) => document.addEventListener("selectionchange", done, { once: true }));
  const began = performance.now();
  getSelection().setBaseAndExtent(text, 0, text, 4);
  await shown;
  if (!document.querySelector("#selection-toolbar").offsetWidth) throw new Error("Nothing was offered.");
  return performance.now() - began;
}"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        person = Person(launch(playwright).new_page(), "Writer")
        person.make_account(server.link, "writer@example.com")
        api = server.api("writer@example.com")
        api.post("/projects", json={"slug": "docs"})
        print("| Lines | Median | Slowest of 50 |\n| --- | --- | --- |")
        medians = []
        for lines in (50, 5000):
            text = "".join("\n" if number % 5 == 4 else LINE.format(number) for number in range(lines))
            made = api.post(
                "/projects/docs/reviews", json={"files": [{"path": "a.md", "content": text}]}
            ).json()
            checked(api, f"/projects/docs/reviews/{made['number']}")
            person.page.goto(made["url"])
            person.page.locator("[data-start-only]").wait_for(state="detached")  # the rest has come
            times = [person.page.evaluate(SELECT, (number * 37 % 50) / 50) for number in range(50)]
            medians.append(statistics.median(times))
            print(f"| {lines:,} | {medians[-1]:.1f} ms | {max(times):.1f} ms |")
        print(f"\nRatio of the medians: {medians[1] / medians[0]:.1f}")


if __name__ == "__main__":
    main()
