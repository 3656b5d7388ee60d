"""Edits to a Jekyll page, where `{{` and `{%` start Liquid, in code too."""

import re

from rules.edit_batch import Edit
from rules.formats.markdown.site_editor import SiteEditor

_OPENING = re.compile(r"\{(?=[{%])")
_RAW = re.compile(r"\{%-?\s*+(end)?raw\s*+-?%\}")
_IS_OFF = re.compile(r"^render_with_liquid: *false", re.MULTILINE)
_PIPE = re.compile(r"(`++[^`]++`++|\{[{%][^{}]*+\}|\\.)|(\|)")  # code, Liquid or an escape; or a bare pipe
_ROW = re.compile(r"(?m)^[ \t]*+(?:\|.*\||:?-{2,}+:? *+\|)")
_SIGN = re.compile(
    r"(?P<code>`++[^`]++`++)|(?P<opening>\{(?=[{%]))(?P<meant>%[^{}]++%\}|\{-?\s*+(?:include|page|site)\.[^{}]++\}\})?"
)


class JekyllEditor(SiteEditor):
    def escaped(self, edit: Edit, *, is_in_code: bool) -> str:
        text = self._without_liquid(edit, is_in_code)
        return text if is_in_code else self._without_cells(edit.start, text)

    def quoted(self, text: str, quote: str) -> str:
        return re.sub(rf"(?<!\\){quote}", rf"\\{quote}", text)

    def _without_liquid(self, edit: Edit, is_in_code: bool) -> str:
        """A whole tag, or a variable of Jekyll's, is meant as Liquid in a sentence, and as text in code."""
        if not _OPENING.search(edit.text) or _RAW.search(edit.text) or not self._has_liquid(edit):
            return edit.text
        if is_in_code:
            return _raw(edit.text)

        def escape(match: re.Match[str]) -> str:
            if match["code"]:
                return _raw(match[0]) if _OPENING.search(match[0]) else match[0]
            return match[0] if match["meant"] else "&#123;"

        return _SIGN.sub(escape, edit.text)

    def _without_cells(self, start: int, text: str) -> str:
        """Escape the pipes in a sentence, since kramdown takes a line that has one for a table's row."""
        block = self.block_at(start)
        has_pipes = block is None or "|" in _PIPE.sub(r"\2", self.source[block.start : block.end])
        if has_pipes or _ROW.search(text):  # its writer has seen a table, or means one
            return text
        return _PIPE.sub(lambda match: match[1] or "\\|", text)

    def _has_liquid(self, edit: Edit) -> bool:
        """Return whether Liquid reads this place, and the writer cannot have seen that it does."""
        is_raw = _RAW.findall(self.source, 0, edit.start)[-1:] == [""]
        is_off = _IS_OFF.search(self.source, 0, self._body_start)
        return not (is_raw or is_off or _OPENING.search(self.source, edit.start, edit.end))


def _raw(text: str) -> str:
    return f"{{% raw %}}{text}{{% endraw %}}"
