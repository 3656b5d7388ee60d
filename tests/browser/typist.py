"""Typing on the page, as a copy editor does. It works in Playwright's pages and in `Firefox`."""

from tests.browser.person import CORNERS
from tests.support.waiting import wait_for

PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"

# The words of each block, as the screen shows them without what is struck. It does not use the map.
READING = """(within) => {
  const blocks = [""];
  const read = (node) => {
    if (node instanceof Text) return (blocks[blocks.length - 1] += node.data.replaceAll("\\u200b", ""));
    if (node.matches("del.break")) return (isJoined = true);
    if (node.matches("del")) return;
    const isBlock = node.matches(".break") || !getComputedStyle(node).display.startsWith("inline");
    if (isBlock && !isJoined) blocks.push("");
    if (node.matches("[data-s], ins")) isJoined = false;
    node.childNodes.forEach(read);
  };
  let isJoined = false;
  read(document.querySelector(`${within} .prose`));
  return blocks.map((block) => block.trim().split(/\\s+/).join(" ")).filter(Boolean);
}"""


class Typist:
    def __init__(self, page):
        """Start suggesting, unless the page is being typed on already."""
        self.page, self.keys = page, page.keyboard
        wait_for(lambda: page.evaluate("() => 'typing' in document.body.dataset"), 30)
        if not page.evaluate("() => document.body.dataset.typing"):
            self.press("s")

    def corners(self, words, nth):
        corners = self.page.evaluate(CORNERS, [words, nth])
        assert corners, f"The page does not show {words!r}."
        self.page.evaluate(PAINTED)  # a long page takes clicks only where it has been drawn
        return corners

    def before(self, words, nth=0):
        self.page.mouse.click(*self.corners(words, nth)[:2])
        return self

    def after(self, words, nth=0):
        self.page.mouse.click(*self.corners(words, nth)[2:])
        return self

    def on(self, word, nth=0):
        left, top, right, _ = self.corners(word, nth)
        self.page.mouse.dblclick((left + right) / 2, top)
        return self

    def over(self, words, nth=0):
        """Select with Shift and the arrow key."""
        return self.before(words, nth).press("Shift+ArrowRight", len(words))

    def type(self, text):
        self.keys.type(text)
        return self

    def press(self, key, times=1):
        for _ in range(times):
            self.keys.press(key)
        return self

    def reading(self, within="#document"):
        return self.page.evaluate(READING, within)

    def is_saved(self):
        wait_for(
            lambda: self.page.evaluate("() => document.querySelector('[data-saving]').innerText") == "Saved",
            60,
        )
