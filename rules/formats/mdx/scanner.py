"""Finding the constructs of an MDX page."""

import re
from functools import partial

from rules.document import Style
from rules.formats import boxes
from rules.formats.builder import Builder
from rules.formats.github import layout
from rules.formats.github.attributes import DISPLAY_MATH, add_attributes, add_formula, ends_heading
from rules.formats.github.calls import Call, pair
from rules.formats.github.components import add_comment, add_error, hide
from rules.formats.github.extensions import Extensions
from rules.formats.mdx.directives import add_directives
from rules.formats.mdx.elements import Elements
from rules.formats.mdx.jsx import Jsx
from rules.text import Span

_START = re.compile(
    r"(?P<id>\\?\{#[^\s{}]++\}|\{/\* *+#[^\s*]++ *+\*/\}|<!-- *+#[^\s>]++ ++-->)"
    r"|\\.|\](?:\(|: ++(?=[<./#]|https?:))(?:<[^<>\n]*+>|[^\s()]*+)"
    r"|<!--[\s\S]*?(?:-->|\Z)|(?P<ticks>`++|~~~++)"
    rf"|(?P<math>{DISPLAY_MATH}|\$(?<![\w$]\$)(?=[^\s$])(?=[^$\n]*?[{{<\\])[^$\n`]++(?<![\s\\])\$(?![\w$]))"
    r"|(?P<directive>:::++[^\n]*+)|(?P<module>^(?:import|export)[ {*])|(?P<tag><)|(?P<expression>\{)",
    re.MULTILINE,
)
_MODULE = re.compile(
    r"""import\s*+(?:[{*"']|[\w$]++\s*+(?:,|from\b))|export\s*+(?:[{*]|(?:async|class|const|default|function|let|var)\b)"""
)
_MODULE_STEP = re.compile(r"\{|`[^`]*+`|\n[ \t]*+(?:\n(?![\s)\]}])|```)|\Z")
_IMPORT = re.compile(r"""^import\s++([\w$]++)[^"'\n]*+["']([^"'\n!]+\.mdx?)["']""", re.MULTILINE)
_COMMENT = re.compile(r"\{\s*+/\*((?:[^*]|\*(?!/))*+)\*/\s*+\}|\{(\s*+)\}")
_NOT_JSX = re.compile(r"<(?:\s|\Z|[\w.+-]++[:@][^\s<>]++>)")
_JSX_TEXT = re.compile(r"""(?<=[\w"'}])>(?=[^<>{}]*?[a-z]{2} [a-z])([^<>{}=]++)(?=</?[A-Za-z]|\{)""")
_BLANK_LINE = re.compile(r"\n[ \t>]*+\n")


class Scanner:
    """With `has_jsx` off, it reads a `.md` page that the site takes for plain Markdown with directives."""

    def __init__(self, extensions: Extensions, *, has_jsx: bool) -> None:
        self._extensions, self._text, self._has_jsx = extensions, extensions.text, has_jsx
        self._jsx = Jsx(self._text)
        self._tags: list[Call] = []
        self._directives: list[Span] = []
        self._partials: dict[str, Span] = {}  # the files of the imported pages, by their components' names

    def scan(self) -> None:
        extensions, text = self._extensions, self._text
        fenced, wrappers = self._fences(extensions.start, len(text))
        if self._has_jsx:
            layout.flatten(extensions, fenced)
        code_ends = dict(
            [*fenced, *wrappers, *layout.code_spans(text, extensions.start, sorted(fenced + wrappers))]
        )
        for span in wrappers:
            extensions.block(*span, None)
        at = extensions.start
        while match := _START.search(text, at):
            at = code_ends.get(match.start()) or self._read(match) or match.end()
        add_directives(extensions, self._directives)
        Elements(extensions, self._jsx, self._partials).add(pair(extensions, self._tags))

    def _fences(self, start: int, end: int) -> tuple[list[Span], list[Span]]:
        """Return the code blocks, and the fences of `mdx-code-block`, which Docusaurus takes away."""
        fenced, wrappers = [], []
        for first, last in layout.fences(self._text, start, end):
            if first["info"].strip() == "mdx-code-block" and last and end == len(self._text):
                wrappers += [(line.start("fence"), line.end()) for line in (first, last)]
                fenced += self._fences(first.end(), last.start())[0]
            else:
                fenced.append((first.start("fence"), last.end("fence") if last else end))
        return fenced, wrappers

    def _read(self, match: re.Match[str]) -> int | None:
        """Add the construct that starts with a match, and return its end if that is elsewhere."""
        extensions, (start, end) = self._extensions, match.span()
        match match.lastgroup:
            case "id" if ends_heading(extensions, match.span()):
                add_attributes(extensions, match.span())
            case "id" | "expression" if self._has_jsx and match[0][0] == "{":
                return self._expression(start)
            case "math":
                add_formula(extensions, match.span())
            case "directive":
                if extensions.starts_line(start):
                    self._directives.append(match.span())
                return end - len(match[0].lstrip(":"))
            case "module" if self._has_jsx and _MODULE.match(self._text, start):
                return self._module(start)
            case "tag" if self._has_jsx and (tag := self._jsx.tag(start)):
                self._tags.append(tag)
                return tag.span[1]
            case "tag" if self._has_jsx and not _NOT_JSX.match(self._text, start):
                add_error(extensions, match.span(), "MDX takes this < for a tag. Write &lt;.")
        return end

    def _module(self, start: int) -> int:
        """Hide `import` and `export` statements, which run up to a blank line."""
        end = start
        while (step := _MODULE_STEP.search(self._text, end)) and step[0][:1] in ("{", "`"):
            end = (step[0] == "{" and self._jsx.expression_end(step.start())) or step.end()
        span = self._extensions.builder.source.trimmed(start, step.start() if step else end)
        self._partials |= {found[1]: found.span(2) for found in _IMPORT.finditer(self._text, *span)}
        hide(self._extensions, span)
        return span[1]

    def _expression(self, start: int) -> int | None:
        extensions, builder = self._extensions, self._extensions.builder
        end = self._jsx.expression_end(start)
        may_have_lines = extensions.starts_line(start) or self._text[start - 1] == ">"
        if not end or (not may_have_lines and _BLANK_LINE.search(self._text, start, end)):
            add_error(extensions, (start, start + 1), "This { is never closed. To show it, write \\{.")
            return None
        if comment := _COMMENT.fullmatch(self._text, start, end):
            add_comment(extensions, (start, end), comment.span(comment.lastindex or 0))
        elif (literal := self._jsx.literal(start, end)) and "\n" not in self._text[start:end]:
            extensions.inline(start, end, partial(builder.text, boxes.as_typed(builder, literal)))
        else:
            extensions.inline(start, end, partial(_write_expression, builder, start, end))
        return end


def _write_expression(builder: Builder, start: int, end: int) -> None:
    """Show an expression as markup, but for the sentences in any elements that it holds."""
    for words in _JSX_TEXT.finditer(builder.source.text, start, end):
        first, last = builder.source.trimmed(*words.span(1))
        boxes.write_markup(builder, builder.source.trimmed(start, first))
        builder.generated(" ", Style.LABEL)
        builder.text(boxes.as_typed(builder, (first, last)))
        builder.generated(" ", Style.LABEL)
        start = last
    boxes.write_markup(builder, builder.source.trimmed(start, end))
