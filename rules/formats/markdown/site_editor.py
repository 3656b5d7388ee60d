"""Edits to a page that a site generator reads before Markdown does, and in which more signs are markup."""

from abc import ABC, abstractmethod
from functools import cached_property

from rules.document import Markup
from rules.edit_batch import Edit, EditBatch
from rules.formats.markdown.editor import MarkdownEditor
from rules.formats.markdown.front_matter_edits import front_matter_end
from rules.spans import Spans


class SiteEditor(MarkdownEditor, ABC):
    """Escapes what a person who does not know the generator could type, and so stop the site's build.

    Text that replaces some of the generator's markup is left as typed, since its writer has seen that markup.
    """

    @abstractmethod
    def escaped(self, edit: Edit, *, is_in_code: bool) -> str:
        """Return the source for an edit's text in a sentence or in code."""

    @abstractmethod
    def quoted(self, text: str, quote: str) -> str:
        """Return the source for text in an argument that stands between two of `quote`."""

    def repair(self, batch: EditBatch) -> None:
        for edit in list(batch.edits):
            if edit.start >= self._body_start and (text := self._source_for(edit)) != edit.text:
                batch.edits[batch.edits.index(edit)] = Edit(edit.start, edit.end, text)
        super().repair(batch)

    def _source_for(self, edit: Edit) -> str:
        if not any(sign in edit.text for sign in "{<|\"'"):
            return edit.text
        around = [each for each in self.document.markup if each.start < edit.start and edit.end < each.end]
        if argument := next((each for each in around if self._is_argument(each)), None):
            return self.quoted(edit.text, self.source[argument.start])
        block = self.block_at(edit.start)
        is_in_block = block is not None and block.kind == "code" and block.start < edit.start < block.end
        is_in_code = is_in_block or any(each.kind == "code" for each in around)
        is_in_tag = any(each.inner_start == each.end for each in around) and not is_in_code
        if is_in_tag or edit.start in self._comments:
            return edit.text
        return self.escaped(edit, is_in_code=is_in_code)

    def _is_argument(self, markup: Markup) -> bool:
        return markup.kind == "html" and self.source[markup.start : markup.inner_start] in ('"', "'")

    @cached_property
    def _body_start(self) -> int:
        return front_matter_end(self.source)

    @cached_property
    def _comments(self) -> Spans:
        return Spans((comment.start + 1, comment.end) for comment in self.document.comments)
