"""Edits to MkDocs Markdown, whose lists and tables are read otherwise than GitHub's."""

import re

from rules.document import Block
from rules.edit_batch import EditBatch
from rules.formats.editor import BLANK_LINE, single_line_error
from rules.formats.markdown.editor import MarkdownEditor

_INDENT = 4
_TITLE = re.compile(r"[ \t>]*+(?:(?:!!!|\?\?\?|===)[+!]* |///)")
_PIPE_OUTSIDE_CODE = re.compile(r"(?<!`)(`++).*?(?<!`)\1(?!`)|(?<!\\)\|")


class MkDocsEditor(MarkdownEditor):
    def escape_pipes(self, before: str, typed: str) -> str:
        """Escape only the pipes outside code. Inside, the `markdown` package would show the backslash."""
        if before.count("`") % 2:
            return typed
        return _PIPE_OUTSIDE_CODE.sub(lambda match: match[0] if match[1] else "\\|", typed)

    def spellings(self, character: str) -> tuple[str, ...]:
        """A backslash before a dollar sign is shown, unless the site has formulas."""
        return super().spellings(character)[character == "$" :]

    def check_line_breaks(self, start: int, end: int, typed: str) -> None:
        block = self.block_at(start)
        in_admonition = block and block.kind != "code" and "admonition" in block.within
        if in_admonition and _TITLE.match(self.source, self.line_start(start), start):
            raise single_line_error("title")
        super().check_line_breaks(start, end, typed)

    def paragraph_indentation(self, block: Block, prefix: str) -> str:
        """Round a list item's indentation up to four spaces a level, which a later paragraph needs."""
        missing = -len(prefix.rpartition("> ")[2]) % _INDENT
        return prefix + " " * missing if "item" in block.within else prefix

    def repair(self, batch: EditBatch) -> None:
        super().repair(batch)
        for edit in list(batch.edits):
            block = self.block_at(edit.end)
            if block and block.kind != "code" and "item" in block.within and BLANK_LINE.search(edit.text):
                self._separate_next_items(batch, block)

    def _separate_next_items(self, batch: EditBatch, block: Block) -> None:
        """Put a blank line before the items after one that gained a blank line, or they would run into it."""
        gap = BLANK_LINE.search(self.source, block.end)
        shallowest = float("inf")
        for later in self.blocks_from(block.end, gap.start() if gap else len(self.source)):
            line = self.line_start(later.start)
            if 0 < (depth := later.within.count("item")) < shallowest and not batch.touching(line, line):
                quotes = self.source[line : later.start].rpartition(">")
                line_end = self.line_end_near(self.lines.index(line) - 1)
                batch.add(line, line, quotes[0] + quotes[1] + line_end)
                shallowest = depth
