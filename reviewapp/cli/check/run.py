"""The body of `galley check`: checking each document, and choosing the exit code."""

import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click

from reviewapp.cli.check.cores import on_every_core
from reviewapp.cli.check.output import WRITERS, Report, patch
from reviewapp.cli.check.vale import with_vale
from reviewapp.cli.check.workspace import Workspace, absolute
from reviewapp.cli.files import (
    BadUse,
    as_text,
    cause_of,
    printable,
    read_bytes,
    read_text,
    show,
    write_atomically,
)
from reviewapp.engine import language_model
from reviewapp.lib.file_types import document_types
from reviewapp.lib.limits import Limits
from rules.checks.context import LinkStatus
from rules.checks.engine import outside_links, run_all
from rules.checks.finding import in_order
from rules.checks.model_job import model_findings, sentences_to_read
from rules.document import Document
from rules.errors import RulesError
from rules.formats import parse
from rules.formats.registry import syntax_of
from rules.text import Decoded, encode


@dataclass(frozen=True)
class Options:
    output: str
    fix: bool
    diff: bool
    config: Path | None
    online: bool
    encoding: str | None
    stdin_name: str


@dataclass(frozen=True)
class Source:
    name: str  # as the user gave it
    piped: bytes | None = None

    @property
    def file(self) -> Path:
        return absolute(Path(self.name))

    def size(self) -> int:
        with suppress(OSError):
            return self.file.stat().st_size
        return 0


class TimedOut(BaseException):
    """A check that ran out of time. It is not an `Exception`, which a library might swallow."""


def run(paths: Sequence[str], options: Options) -> int:
    try:
        checker = Checker(options, Limits.from_environment())
        sources = checker.sources(paths)
    except OSError as error:
        raise BadUse(f"{error.filename}: {cause_of(error)}") from None
    except (RulesError, ValueError) as error:
        raise BadUse(str(error)) from None
    checker.workspace.checked = {source.file for source in sources}
    outside = checker.ask_outside(sources) if options.online else {}
    results = checker.attempt_all(sources, outside)
    checked = {source.file: report for source, report in zip(sources, results, strict=True) if report}
    reports, problems = with_vale(checked, checker.workspace, checker.parse)
    for problem in problems:
        show(printable(f"Error: {problem}"), err=True)
    if not options.diff:
        stdout_is_taken = options.fix and any(source.piped is not None for source in sources)
        if text := WRITERS[options.output](reports):
            show(text, err=stdout_is_taken)
    if problems or len(reports) < len(results):
        return 2
    return int(any(finding.severity == "error" for report in reports for finding in report.findings))


class Checker:
    def __init__(self, options: Options, limits: Limits) -> None:
        self.options = options
        self.limits = limits
        self.workspace = Workspace(limits, options.config, online=options.online)
        name = os.environ.get("GALLEY_LANGUAGE_MODEL")
        self.model = language_model.locate(name) if name else None
        self.seconds = limits.check_seconds * (language_model.SLOWER if name else 1)

    def sources(self, paths: Sequence[str]) -> list[Source]:
        """Return the documents to check. With no paths, that is standard input or the current folder."""
        if "-" in paths or (not paths and not sys.stdin.isatty()):
            if len(paths) > 1:
                raise BadUse("Standard input (-) cannot be checked together with files.")
            piped = read_bytes(sys.stdin.buffer, self.limits.max_document_bytes)
            if piped or paths:
                return [Source(self.options.stdin_name, piped)]
        found: dict[Path, Source] = {}
        for name in paths or ["."]:
            names = self.workspace.documents_in(Path(name)) if Path(name).is_dir() else [name]
            for source in (Source(str(each)) for each in names):
                if not self.workspace.is_excluded(source.file):
                    found.setdefault(source.file, source)
        return list(found.values())

    def ask_outside(self, sources: Sequence[Source]) -> Mapping[str, LinkStatus]:
        from reviewapp.http.guard import Guard
        from reviewapp.http.link_checker import check_links

        try:
            allowed = Guard.from_environment().allowed
        except ValueError as error:
            raise BadUse(f"GALLEY_ALLOWED_NETWORKS: {error}") from None
        urls = []
        for source in sources:
            with suppress(OSError, RulesError, TimedOut), time_limit(self.limits.check_seconds):
                document = self.parse(source.file, self._read(source).text)  # `attempt` reports a failure
                urls += outside_links(document, allowed)
        return check_links(urls)

    def attempt_all(
        self, sources: Sequence[Source], outside: Mapping[str, LinkStatus]
    ) -> list[Report | None]:
        """Check each document. For one that fails, print the cause and give None."""
        attempt = partial(self.attempt, outside=outside)
        # A patch is printed as it is made, and a model's arithmetic takes every core by itself.
        is_serial = self.options.diff or self.model
        results = [*map(attempt, sources)] if is_serial else on_every_core(attempt, sources, Source.size)
        for source, result in zip(sources, results, strict=True):
            if isinstance(result, str):
                show(printable(f"Error: {source.name}: {result}"), err=True)
        return [None if isinstance(result, str) else result for result in results]

    def attempt(self, source: Source, outside: Mapping[str, LinkStatus]) -> Report | str:
        """Check one document. On failure return the cause, so that the others still run."""
        try:
            with time_limit(self.seconds):
                return self._check(source, outside)
        except (OSError, RulesError) as error:
            return cause_of(error)
        except TimedOut:
            return f"Checking took more than {self.seconds} s (GALLEY_CHECK_SECONDS)."
        except click.ClickException:
            raise
        except Exception:
            import traceback

            traceback.print_exc()
            return "A check crashed, which is a bug in Galley."

    def _check(self, source: Source, outside: Mapping[str, LinkStatus]) -> Report:
        decoded = self._read(source)
        text = self._fix(source, decoded) if self.options.fix or self.options.diff else decoded.text
        context = self.workspace.context(source.file, self.parse(source.file, text), outside)
        found = run_all(context)
        if self.model and not self.options.diff:
            choices = language_model.read(self.model, sentences_to_read(context))
            found = in_order([*found, *model_findings(context, choices)])
        return Report.of(source.name, text, found, was_fixed=text != decoded.text)

    def _fix(self, source: Source, decoded: Decoded) -> str:
        """Apply or print the safe fixes, and return the text that the file now has."""
        from rules.checks.fixes import fix_until_settled

        name, config = self.workspace.name_in_tree(source.file), self.workspace.config(source.file)
        fixed = fix_until_settled(
            decoded.text, name, config, decoded.form, self.workspace.reading(source.file)
        )
        if self.options.diff:
            click.echo(patch(source.name, decoded, fixed, sys.stdout.isatty()), nl=False)
            return decoded.text
        if source.piped is not None:
            click.echo(encode(fixed, decoded.form), nl=False)
        elif fixed != decoded.text:
            write_atomically(source.file, encode(fixed, decoded.form))
        return fixed

    def _read(self, source: Source) -> Decoded:
        if syntax_of(source.file.name) is None:
            raise RulesError("not_a_document", f"This is not named as {document_types()}.")
        if source.piped is not None:
            return as_text(source.piped, self.options.encoding)
        return read_text(source.file, self.limits.max_document_bytes, self.options.encoding)

    def parse(self, file: Path, text: str) -> Document:
        syntax, settings = self.workspace.reading(file)
        return parse(
            text, file.name, syntax, settings=settings, html=False, max_nesting=self.limits.max_nesting
        )


@contextmanager
def time_limit(seconds: int) -> Iterator[None]:
    """Raise `TimedOut` after `seconds`. Windows has no alarm signal, and so no limit."""
    if not hasattr(signal, "SIGALRM") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        raise TimedOut

    previous = signal.signal(signal.SIGALRM, stop)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, previous)
