"""docutils' parser states, extended to note where things stand and to take any directive.

Nothing is registered with docutils itself, so other users of it in this process see no change.
"""

import re
from collections.abc import Iterable
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import states

from rules.document import Tag
from rules.formats.builder import too_deep
from rules.formats.excerpt import Excerpt
from rules.formats.rst import directives
from rules.formats.rst.context import ParseContext
from rules.formats.rst.lines import View
from rules.text import Span

_DIRECTIVE = states.Body.explicit.constructs[-1][1]


class _States(dict[str, Any]):
    def __init__(self, machine: Any, classes: Iterable[type]) -> None:
        self._machine, self._classes = machine, {each.__name__: each for each in classes}

    def __missing__(self, name: str) -> Any:
        state = self[name] = self._classes[name](self._machine)
        if hasattr(self._machine, "memo"):  # it is running
            state.runtime_init()
        return state


class _NestedMachine(states.NestedStateMachine):
    """Makes each of its 15 states on first use. Every list has a machine, and most need one or two."""

    def add_states(self, state_classes: Iterable[type]) -> None:
        self.states = _States(self, state_classes)


class PositionMixin:
    """Mixed in before each of docutils' states."""

    nested_sm = _NestedMachine
    nested_sm_cache: ClassVar[list[Any]] = []  # docutils' own holds machines with its own states
    state_machine: Any
    inliner: Any
    memo: Any
    parent: Any

    def __init__(self, state_machine: Any, debug: bool = False) -> None:
        self._stock: Any = super()
        super().__init__(state_machine, debug)  # type: ignore[call-arg]
        self.nested_sm_kwargs = {"state_classes": STATES, "initial_state": "Body"}
        self.indent_sm_kwargs = self.known_indent_sm_kwargs = self.nested_sm_kwargs

    @property
    def context(self) -> ParseContext:
        context: ParseContext = self.memo.document.settings.context
        return context

    def map_text(self, text: str, index: int) -> Excerpt:
        return self.context.lines.map_text(text, self.state_machine.input_lines, index)

    def span_from(self, index: int) -> Span:
        return self.context.lines.span(self.state_machine.input_lines, index, self.state_machine.line_offset)

    def nested_parse(self, *args: Any, **options: Any) -> Any:
        context = self.context
        context.depth += 1
        if context.depth > context.max_nesting:
            raise too_deep(context.max_nesting)
        offset = self._stock.nested_parse(*args, **options)
        context.depth -= 1
        return offset

    def inline_text(self, text: str, lineno: int) -> Any:
        excerpt = self.map_text(text, lineno - 1 - self.state_machine.input_offset)
        return self.inliner.parse_mapped(text, excerpt, lineno, self.memo, self.parent)

    def section(self, title: str, source: str, style: Any, lineno: int, messages: Any) -> None:
        outer = self.parent
        self._stock.section(title, source, style, lineno, messages)
        if self.parent is not outer:
            self.parent[0]["span"] = self.span_from(self.state_machine.line_offset - source.count("\n"))

    def literal_block(self) -> Any:
        index = self.state_machine.line_offset
        found = self._stock.literal_block()
        if found and isinstance(found[0], nodes.literal_block):
            found[0]["excerpt"] = self.map_text(found[0].rawsource, index)
        return found

    def doctest(self, *args: Any) -> Any:
        index = self.state_machine.line_offset
        result = self._stock.doctest(*args)
        self.parent[-1]["excerpt"] = self.map_text(self.parent[-1].rawsource, index)
        return result

    def option_list_item(self, match: re.Match[str]) -> Any:
        index = self.state_machine.line_offset
        item, blank_finish = self._stock.option_list_item(match)
        item[0]["excerpt"] = self.map_text(match[0].rstrip(), index)
        return item, blank_finish

    def list_item(self, indent: int) -> Any:
        """Note where an empty item's text would go. A list table keeps only the item's children."""
        index = self.state_machine.line_offset
        item, blank_finish = self._stock.list_item(indent)
        if not item.children:
            item += nodes.container(empty_at=self.span_from(index)[1])
        return item, blank_finish

    def build_table_row(self, cells: Any, line: int) -> Any:
        row = self._stock.build_table_row(cells, line)
        for entry, (*_, lines) in zip(row, filter(None, cells), strict=True):
            if isinstance(lines, View) and lines and not entry.children:
                entry += nodes.container(empty_at=self.context.lines.empty_cell(lines))
        return row

    def explicit_construct(self, match: re.Match[str]) -> Any:
        if directive := _DIRECTIVE.match(match.string):
            return self.directive(directive)
        return self._spanned(self.state_machine.line_offset, self._stock.explicit_construct(match))

    def anonymous_target(self, match: re.Match[str]) -> Any:
        return self._spanned(self.state_machine.line_offset, self._stock.anonymous_target(match))

    def comment(self, match: re.Match[str]) -> Any:
        # docutils pops this log at a comment that only it should write.
        self.memo.document.include_log.append(("", ()))
        return self._stock.comment(match)

    def directive(self, match: re.Match[str], **presets: Any) -> Any:
        machine, name = self.state_machine, match[1].lower()
        index = machine.line_offset
        block, _, _, blank_finish = machine.get_first_known_indented(match.end(), strip_top=False)
        span = self.span_from(index)
        self.context.tags.append(Tag("directive", name, *span))
        if presets and name not in directives.LEFT_TO_DOCUTILS:
            result = [directives.as_substitution(name, block)], blank_finish
        elif not directives.is_left_to_docutils(name, block):
            found = directives.to_nodes(self, name, self.map_text(match[0].rstrip(), index), block, index)
            result = found, blank_finish or machine.is_next_line_blank()
        else:
            machine.goto_line(index + machine.input_offset)
            if name == "csv-table":
                self.context.lines.enter(span)
            result = self._stock.directive(match, **presets)
        for node in result[0]:
            if isinstance(node, nodes.Element):
                node.attributes.setdefault("span", span)
                if name in ("image", "figure") and (image := node.next_node(nodes.image, include_self=True)):
                    first_line = self.context.lines.span(machine.input_lines, index, index)
                    image["span"] = span if name == "image" else first_line
        return result

    def _spanned(self, index: int, result: Any) -> Any:
        for node in result[0]:
            node["span"] = self.span_from(index)
        return result


STATES = tuple(type(state.__name__, (PositionMixin, state), {}) for state in states.state_classes)
