"""Reading a page as a browser's script does, and what must hold for every Document."""

from html.parser import HTMLParser
from itertools import pairwise

from rules.formats.elements import VOID

ALIKE = str.maketrans({"\r": "\n", "\0": "\ufffd", **dict.fromkeys(range(0xD800, 0xE000), "\ufffd")})


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []  # (name, attributes)
        self.mapped = []  # [text, start, end]
        self.text = ""
        self._open = []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.tags.append((tag, attributes))
        if "data-s" in attributes:
            assert not any(self._open), "mapped elements never nest"
        if tag not in VOID:
            self._open.append("data-s" in attributes)
            if self._open[-1]:
                self.mapped.append(["", int(attributes["data-s"]), int(attributes["data-e"])])

    def handle_endtag(self, tag):
        if self._open.pop() and self.mapped[-1][1] == self.mapped[-1][2]:
            assert self.tags[-2][0] in ("td", "th"), "only an empty cell has an empty span"
            self.mapped.pop()

    def handle_data(self, data):
        self.text += data
        if any(self._open):
            self.mapped[-1][0] += data

    def named(self, tag):
        return [attributes for name, attributes in self.tags if name == tag]


def spanned(document, thing):
    return document.source[thing.start : thing.end]


def texts(document):
    return [block.text for block in document.blocks]


def mapped_runs(runs):
    return [run for run in runs if run.start is not None]


def check(document):
    source = document.source
    for block in document.blocks:
        assert 0 <= block.start <= block.end <= len(source), block
        runs = mapped_runs(block.runs)
        assert all(block.start <= run.start < run.end <= block.end for run in runs), block
        assert all(run.end <= following.start for run, following in pairwise(runs)), block
        for run in runs:
            if len(run.text) == run.end - run.start and not run.text.isspace():
                assert run.text == spanned(document, run).translate(ALIKE), run
    runs = sorted(mapped_runs(document.runs), key=lambda run: run.start)
    assert all(run.end <= following.start for run, following in pairwise(runs)), "no character is shown twice"
    for markup in document.markup:
        assert 0 <= markup.start <= markup.inner_start <= markup.inner_end <= markup.end <= len(source), (
            markup
        )
    for thing in (*document.links, *document.tags, *document.comments, *document.problems):
        assert 0 <= thing.start <= thing.end <= len(source), thing
    for link in document.links:
        assert link.target_span is None or 0 <= link.target_span[0] <= link.target_span[1] <= len(source), (
            link
        )
    page = Page(document.html)
    # Sorted, since a browser moves text that strays between a table's cells to before the table.
    assert sorted(page.mapped, key=lambda each: each[1]) == [[run.text, run.start, run.end] for run in runs]
    assert sorted(page.text) == sorted("".join(run.text for run in document.runs))
