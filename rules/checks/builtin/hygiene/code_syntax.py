"""The rule for code blocks that do not parse. It allows for what samples leave out, and runs nothing."""

import re
import textwrap
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rules.checks import Context, Hit, rule
from rules.checks.helpers import code_blocks, line_at, trimmed
from rules.checks.prose import remembered
from rules.document import Block

MAX_SAMPLE = 32_768  # characters; the YAML parser is quadratic in nesting
LANGUAGES = {
    "json": "JSON",
    "yaml": "YAML",
    "yml": "YAML",
    "toml": "TOML",
    "python": "Python",
    "python3": "Python",
    "py": "Python",
    "pycon": "Python",
}

_ELISION = re.compile(r"\.\.\.|…|<[A-Za-z][\w ./|:-]*>|\{\{|\{%|\$\{|--8<--|\{!")
_SHELL_PROMPT = re.compile(r"\s*(?:\$ |(?:GET|POST|PUT|PATCH|DELETE) /|HTTP/\d)")
_JSON_EXTRA = re.compile(r'"(?:[^"\\\n]|\\.)*"?|(//[^\n]*|#[^\n]*|/\*(?:[^*]|\*(?!/))*(?:\*/)?)')
_PROMPT = re.compile(r"\s*(?:>>>|In \[\d+\]:)(?: |$)")
_CONTINUATION = re.compile(r"\s*\.\.\.:?(?: |$)")
_MAGIC = re.compile(r"^([ \t]*)[!%]{1,2}[A-Za-z](?:.*\\\n)*.*", re.MULTILINE)
_NOT_A_SCRIPT = re.compile(
    r"\A%%|^Traceback \(most recent|^[\w.]+(?:Error|Exception|Warning): ", re.MULTILINE
)
_NEWER_PYTHON = re.compile(r"""\s*(?:type \w+.*=|(?:async )?def \w+\[|class \w+\[)|.*\b[tf]["']""")
# A sample that stops early, or that is beyond the parser.
_IGNORED_ERRORS = ("expected an indented block", "expected 'except' or 'finally'", "too many")


@rule(
    "hygiene.code_syntax",
    summary="A JSON, YAML, TOML or Python block does not parse",
    why="Readers paste it. Prompts, comments, fragments, placeholders and “...” are allowed for.",
    bad='```json\n{\n  "name": "queue"\n  ⟦"size": 3⟧\n}\n```',
    good='```json\n{\n  "name": "queue",\n  ...\n}\n```',
)
def code_syntax(context: Context) -> Iterator[Hit]:
    for block, text in code_blocks(context):
        name = block.language.lower().strip("{.}")
        if name not in LANGUAGES or len(text) > MAX_SAMPLE:
            continue
        if error := remembered(context, _error_in_sample, f"{name} {text}"):
            message = f"This block is not valid {LANGUAGES[name]}: {error.cause}."
            yield Hit(*_source_line(block, error.line, context), message)


def _source_line(block: Block, line: int, context: Context) -> tuple[int, int]:
    """Return the source of a line of the block's text, or of the last one before it that is not blank."""
    text = block.text
    lines = "\n".join(text.split("\n")[: line + 1]).rstrip().split("\n")
    offset = sum(map(len, lines)) + len(lines) - 1 - len(lines[-1].lstrip())
    for run in block.runs:
        if offset < len(run.text) and run.start is not None and run.end is not None:
            start = run.start + (offset if run.end - run.start == len(run.text) else 0)
            return trimmed(context.document, start, line_at(context, start)[1])
        offset = max(0, offset - len(run.text))
    return trimmed(context.document, *line_at(context, block.start))


@dataclass(frozen=True, slots=True)
class ParseError:
    line: int  # from 0
    cause: str


def _error_in_sample(named: str) -> ParseError | None:
    return first_error(*named.split(" ", 1))


def first_error(language: str, text: str) -> ParseError | None:
    """Return a sample's first syntax error, unless it is beside an ellipsis or a placeholder."""
    if _SHELL_PROMPT.match(text) or not text.strip() or text.startswith("+++"):  # front matter
        return None
    try:
        error = _PARSERS[LANGUAGES[language]](textwrap.dedent(text))
    except (RecursionError, MemoryError, ValueError):  # too deep or too big for the parser, yet maybe valid
        return None
    if error is None:
        return None
    near = text.rstrip().split("\n")[max(0, error.line - 2) : error.line + 2]
    if any(_ELISION.search(_CONTINUATION.sub("", line, 1) if ">>>" in text else line) for line in near):
        return None
    cause = error.cause.rstrip(".")
    return ParseError(error.line, cause[:1].lower() + cause[1:120])


def without_comments(json_text: str) -> str:
    """Remove the comments from JSON, keeping every line where it is."""
    return _JSON_EXTRA.sub(lambda match: "\n" * match[0].count("\n") if match[1] else match[0], json_text)


def _json(text: str) -> ParseError | None:
    import json

    text = without_comments(text)
    if re.match(r'\s*"[^"\n]*"\s*:', text):  # members, without the object around them
        text = "{" + text.rstrip().removesuffix(",") + "}"
    decoder, position, gap = json.JSONDecoder(), 0, re.compile(r"[\s,]*")
    try:
        while (position := position + len((gap.match(text, position) or [""])[0])) < len(text):
            _, position = decoder.raw_decode(text, position)  # several values may follow one another
    except json.JSONDecodeError as error:
        before = text[: error.pos].rstrip()
        if before.endswith(",") and text[error.pos : error.pos + 1] in ("}", "]"):
            return ParseError(before.count("\n"), "a comma follows the last item")
        return ParseError(error.lineno - 1, error.msg.removesuffix(" at").removesuffix(" starting"))
    return None


def _yaml(text: str) -> ParseError | None:
    import yaml

    if "{{" in text.replace("${{", "") or "{%" in text or text.startswith("---\n"):
        return None  # a template, or front matter with its page
    try:
        for _ in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            pass
    except yaml.MarkedYAMLError as error:
        is_about_key = "simple key" in (error.context or "")
        mark = error.context_mark if is_about_key else error.problem_mark
        return ParseError(mark.line if mark else 0, error.problem or "it does not parse")
    except yaml.YAMLError:
        return ParseError(0, "it holds a character that is not allowed")
    return None


def _toml(text: str) -> ParseError | None:
    import tomllib

    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        if cause.startswith("Cannot "):  # a key set twice, which is how a sample shows two ways
            return None
        line = re.match(r"line (\d+)", place)
        return ParseError(int(line[1]) - 1 if line else text.count("\n"), cause)
    return None


def _python(text: str) -> ParseError | None:
    lines = text.split("\n")
    if any(map(_PROMPT.match, lines)):
        return next(filter(None, (_python_code(code, line) for line, code in _statements(lines))), None)
    if _NOT_A_SCRIPT.search(text):
        return None
    return _python_code(_MAGIC.sub(lambda match: f"{match[1]}pass" + "\n" * match[0].count("\n"), text), 0)


def _statements(lines: list[str]) -> list[tuple[int, str]]:
    """Return the statements typed in a Python session, each with its first line's number."""
    found: list[tuple[int, list[str]]] = []
    for number, line in enumerate(lines):
        prompt = _PROMPT.match(line)
        typed = line[prompt.end() :] if prompt else None
        follows = bool(found) and found[-1][0] + len(found[-1][1]) == number
        if typed is not None and not (
            follows and re.match(r"\s|[)\]}]|(?:else|elif|except|finally)\b", typed)
        ):
            found.append((number, [typed]))
        elif follows and (more := prompt or _CONTINUATION.match(line)):
            found[-1][1].append(line[more.end() :])
        elif follows and re.match(r"\s+\S|[)\]}]", line) and _is_unfinished(found[-1][1][-1]):
            found[-1][1].append(line)
    return [(number, "\n".join(code)) for number, code in found]


def _is_unfinished(line: str) -> bool:
    return line.rstrip().endswith((",", "(", "[", "{", "\\", ":")) or line.startswith(" ")


def _python_code(code: str, first_line: int) -> ParseError | None:
    error = _syntax_error(code)
    if error is None or error.msg.startswith(_IGNORED_ERRORS):
        return None
    body = code.rstrip()
    # A fragment: arguments, entries of a dict, a signature, a decorator, or the end of a statement.
    wholes = (f"f({body}\n)", f"{{{body}\n}}", f"{body}: pass", f"def {body}: pass", f"{body}\ndef f(): pass")
    if any(_syntax_error(whole) is None for whole in (*wholes, f"if x:\n{body}", f"try: pass\n{body}")):
        return None
    line = (error.lineno or 1) - 1
    text = "".join(code.split("\n")[line : line + 1])
    is_elided = "..." in code and isinstance(error, IndentationError)
    if is_elided or _NEWER_PYTHON.match(text) or re.match(r"\s*(?:elif|else)\b", code):
        return None
    return ParseError(first_line + line, re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg))


def _syntax_error(code: str) -> SyntaxError | None:
    import ast

    with warnings.catch_warnings(action="ignore"):
        try:
            ast.parse(code)
        except SyntaxError as error:
            return error
    return None


_PARSERS: dict[str, Callable[[str], ParseError | None]] = {
    "JSON": _json,
    "YAML": _yaml,
    "TOML": _toml,
    "Python": _python,
}
