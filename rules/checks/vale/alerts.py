"""Turning Vale's alerts into findings."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import re2

from rules.checks.config import Config
from rules.checks.context import Context
from rules.checks.finding import Finding, Fix, Hit, Severity, in_order
from rules.checks.fingerprints import fingerprints
from rules.checks.registry import Rule
from rules.checks.secrets import redact
from rules.checks.silencing import silenced_spans
from rules.checks.vale import NAME, PREFIX
from rules.errors import RulesError
from rules.formats.embedded import Embedded
from rules.formats.registry import format_of
from rules.spans import Spans
from rules.text import Lines, Span

MAX_FINDINGS = 1000  # of one rule in one document
REACH = 300  # characters searched for words that are not quite where Vale says

_SEVERITIES: dict[str, Severity] = {"suggestion": "notice", "warning": "warning", "error": "error"}
_MARKUP = r"(?:[*_`~\[\]\\]|\([^()\s]*\)|</?\w[^<>]*>){0,6}?"
_SENTENCE_START = re.compile(r"(?:\A|[.!?:]\s|[\r\n]\s*[\r\n]|[#*>|-] )[\s*_\[\"“]*\Z")


@dataclass(frozen=True, slots=True)
class Alert:
    check: str  # "Style.Rule"
    severity: Severity
    line: int  # this and the columns count from 1
    first: int
    last: int
    match: str
    message: str
    link: str
    action: tuple[str, ...]  # its name and parameters

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            data["Check"],
            _SEVERITIES.get(data["Severity"], "notice"),
            data["Line"],
            data["Span"][0],
            data["Span"][1],
            data["Match"],
            data["Message"],
            data["Link"],
            (data["Action"]["Name"], *(data["Action"]["Params"] or ())),
        )


def is_on(config: Config) -> bool:
    return config.rules.get(NAME) != "off"


def findings_of(alerts: Iterable[Alert], context: Context) -> list[Finding]:
    """Return a document's alerts as findings, under Galley's levels and silencing comments."""
    source = context.document.source
    lines = Lines(source).spans
    markup = format_of(context.document).embedded(context.document)
    hits: dict[str, dict[Span, Hit]] = defaultdict(dict)
    for alert in alerts:
        id = f"{PREFIX}{alert.check}"[:100]
        if severity := _level(id, alert.severity, context.config):
            line = min(max(alert.line, 1), len(lines)) - 1
            start, end = span = _span(alert, source, lines[line], hits[id])
            if markup and alert.match and not _is_written_by_hand(markup, start, end):
                continue
            link = alert.link if re.fullmatch(r"https?://\S+", alert.link) else ""
            message = f"{redact(' '.join(alert.message.split()))} {link}".strip()
            has_escapes = markup and "\\" in source[start:end]
            fixes = () if has_escapes else _fixes(alert, source, start, end)
            hits[id].setdefault(
                span, Hit(start, end, message, fixes, severity, "" if alert.match else "whole")
            )
    return in_order(
        finding
        for id, own in hits.items()
        for finding in _of_rule(id, [own[at] for at in sorted(own)], context)
    )


def _of_rule(id: str, hits: list[Hit], context: Context) -> list[Finding]:
    quiet = Spans(silenced_spans(Rule(id, lambda _: (), "", "", "", ""), context))
    hits = [hit for hit in hits if hit.start not in quiet]
    if len(hits) > MAX_FINDINGS:
        message = f"This rule has {len(hits) - MAX_FINDINGS:,} more findings. They show once these are fixed."
        hits[MAX_FINDINGS:] = [replace(hits[MAX_FINDINGS], message=message, fixes=(), key="more")]
    return [
        Finding(id, hit.severity or "notice", hit.start, hit.end, hit.message, hit.fixes, mark, bool(hit.key))
        for hit, mark in zip(hits, fingerprints(id, hits, context), strict=True)
    ]


def _level(id: str, own: Severity, config: Config) -> Severity | None:
    """Return the level that is set for the rule, its style or all of Vale, or else Vale's own."""
    keys = (key for key in (id, id.rpartition(".")[0], NAME) if key in config.rules)
    level = config.rules.get(next(keys, NAME), "on")
    return None if level == "off" else own if level == "on" else level


def _span(alert: Alert, source: str, line: Span, taken: Container[Span]) -> Span:
    """Return where the alert's words are.

    Vale's columns leave out line wraps and markup among them. Where it cannot find them, it gives column 1.
    """
    start = min(line[0] + max(alert.first, 1) - 1, len(source))
    exact = start, start + len(alert.match)
    if alert.match and source.startswith(alert.match, start) and exact not in taken:
        return exact
    if pieces := re.findall(r"\w+|\s+|\*+|\S", alert.match.strip())[:200]:
        pattern = re.compile(_MARKUP.join(map(_pattern, pieces)))
        end = max(exact[1], min(line[1], start + 10 * REACH)) + REACH
        near = [pattern.match(source, start, end), *pattern.finditer(source, max(start - REACH, 0), end)]
        if spans := [found.span() for found in near if found]:
            on_the_line = [at for at in spans if line[0] <= at[0] < line[1]]
            return min(on_the_line or spans, key=lambda at: (at in taken, abs(at[0] - start)))
    return start, min(max(line[0] + alert.last, start), len(source))


def _is_written_by_hand(markup: Embedded, start: int, end: int) -> bool:
    """Vale reads a notebook's JSON as text, with its keys and stored outputs."""
    with suppress(RulesError):
        return markup.is_editable(*markup.inward(start, end))
    return False


def _pattern(piece: str) -> str:
    if piece.isspace():
        return r"\s[\s>]*+"
    if piece[0] == "*":  # Vale masks code with stars
        return r"(?:`++[^`]++`++|\*++)"
    return piece if piece.isalnum() else rf"(?:{re.escape(piece)}|&#?\w+;)"


def _fixes(alert: Alert, source: str, start: int, end: int) -> tuple[Fix, ...]:
    """Return the alert's replacements, unless they would cut through markup. None is safe."""
    words = source[start:end]
    if not words or words.split() != alert.match.split():
        return ()
    texts = _replacements(alert.action, words)
    if alert.check == "Vale.Terms":  # it has no action, and its message may quote a pattern
        texts = [term for term in re.findall("'(.+?)'", alert.message) if term.lower() == words.lower()]
    opens = words[0].isupper() and _SENTENCE_START.search(source[max(start - 20, 0) : start])
    if opens and alert.action[0] == "replace":
        is_plain = (text.islower() and text.lower() != words.lower() for text in texts)
        texts = [text.capitalize() if plain else text for text, plain in zip(texts, is_plain, strict=True)]
    return tuple(Fix(text) for text in dict.fromkeys(texts) if text != words)


def _replacements(action: tuple[str, ...], words: str) -> list[str]:
    """Carry out an action. Vale's own `fix` command would need a process for each alert."""
    match action:
        case ("replace", *texts):
            return texts
        case ("remove", *_):
            return [""]
        case ("edit", "regex", pattern, new):
            with suppress(re2.error, IndexError):
                template = re.sub(r"\$\{?(\d+)\}?", r"\\g<\1>", new.replace("\\", "\\\\"))
                return [re2.sub(pattern, template, words)]
        case ("edit", "trim_right", ending):  # as a whole, or "status(s)" would become "statu"
            return [words.removesuffix(ending) if words.endswith(ending) else words.rstrip(ending)]
        case ("convert", "simple"):
            return [" ".join(re.findall(r"[^\W_]+", words)).lower()]
        case ("edit", "replace", old, new):
            return [words.replace(old, new)]
        case ("edit", "remove", characters):
            return ["".join(letter for letter in words if letter not in characters)]
        case ("edit", "trim_left", characters):
            return [words.lstrip(characters)]
        case ("edit", "trim", characters):
            return [words.strip(characters)]
        case ("edit", "truncate", separator) if separator:
            return words.split(separator)[:1]
        case ("edit", "split", separator, index) if separator and index.isdecimal():
            return words.split(separator)[int(index) :][:1]
    return []
