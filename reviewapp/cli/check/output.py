"""Findings as text, JSON, SARIF or GitHub annotations, and fixes as a patch."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import click

from reviewapp.cli.files import printable
from rules.checks.engine import all_rules
from rules.checks.finding import Finding, safe_fix
from rules.checks.helpers import counted
from rules.checks.registry import Rule
from rules.text import Decoded, Lines, encode

_COLOURS = {"error": "red", "warning": "yellow", "notice": "cyan"}
_SARIF_LEVELS = {"error": "error", "warning": "warning", "notice": "note"}
_ANNOTATION_VALUE = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


@dataclass(frozen=True)
class Location:
    line: int
    column: int
    end_line: int
    end_column: int  # exclusive


@dataclass(frozen=True)
class Report:
    path: str
    findings: Sequence[Finding]
    locations: Sequence[Location]
    was_fixed: bool
    text: str

    @classmethod
    def of(cls, path: str, text: str, findings: Sequence[Finding], was_fixed: bool) -> Self:
        lines = Lines(text)
        locations = [Location(*lines.position(found.start), *lines.position(found.end)) for found in findings]
        return cls(path, findings, locations, was_fixed, text)


def _each(reports: Sequence[Report]) -> Iterator[tuple[str, Finding, Location]]:
    for report in reports:
        for finding, location in zip(report.findings, report.locations, strict=True):
            yield report.path, finding, location


def as_text(reports: Sequence[Report]) -> str:
    lines = [
        f"{printable(path)}:{location.line}:{location.column}: "
        f"{click.style(finding.severity, fg=_COLOURS[finding.severity])}: {printable(finding.message)} "
        + click.style(f"[{finding.rule}]", dim=True)
        for path, finding, location in _each(reports)
    ]
    return "\n".join([*lines, _summary(reports)])


def _summary(reports: Sequence[Report]) -> str:
    findings = [finding for report in reports for finding in report.findings]
    counts = Counter(finding.severity for finding in findings)
    tally = ", ".join(
        counted(counts[severity], severity) for severity in sorted(counts, key=[*_COLOURS].index)
    )
    sentences = [f"{tally or 'No findings'} in {counted(len(reports), 'file')}."]
    if fixed := sum(report.was_fixed for report in reports):
        sentences.insert(0, f"Fixed {counted(fixed, 'file')}.")
    elif fixable := sum(safe_fix(finding) is not None for finding in findings):
        sentences.append(f"--fix mends {fixable}.")
    return " ".join(sentences)


def as_json(reports: Sequence[Report]) -> str:
    rows = [
        {
            "path": path,
            "start": finding.start,
            "end": finding.end,
            "line": location.line,
            "column": location.column,
            "rule": finding.rule,
            "severity": finding.severity,
            "message": finding.message,
            "fixes": [fix.text for fix in finding.fixes],
        }
        for path, finding, location in _each(reports)
    ]
    return json.dumps(rows, indent=2)


def as_annotations(reports: Sequence[Report]) -> str:
    lines = []
    for path, finding, location in _each(reports):
        where = f"line={location.line},endLine={location.end_line}"
        if location.line == location.end_line:  # GitHub refuses columns on an annotation of several lines
            where += f",col={location.column},endColumn={max(location.column, location.end_column - 1)}"
        file = printable(Path(path).as_posix()).translate(_ANNOTATION_VALUE)
        message = printable(finding.message).replace("%", "%25")
        lines.append(f"::{finding.severity} file={file},{where},title={finding.rule}::{message}")
    return "\n".join(lines)


def as_sarif(reports: Sequence[Report]) -> str:
    from importlib.metadata import version

    results = [_sarif_result(*row) for row in _each(reports)]
    known = {rule.id: rule for rule in all_rules()}
    rules = [_sarif_rule(id, known.get(id)) for id in sorted({result["ruleId"] for result in results})]
    run = {
        "tool": {"driver": {"name": "Galley", "version": version("galley"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_rule(id: str, rule: Rule | None) -> dict[str, Any]:
    """GitHub requires all three texts, and takes 1,024 characters of a description."""
    summary, why = (
        (rule.summary, rule.why) if rule else (id, "This rule comes from the project’s own settings.")
    )
    return {
        "id": id,
        "shortDescription": _sarif_text(summary),
        "fullDescription": _sarif_text(why[:1000]),
        "help": _sarif_text(f"{summary}\n\n{why}"),
    }


def _sarif_text(text: str) -> dict[str, str]:
    """Single braces would be placeholders (SARIF 2.1.0, 3.11.5)."""
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _sarif_result(path: str, finding: Finding, location: Location) -> dict[str, Any]:
    file = Path(path)
    artifact = {"uri": file.as_uri() if file.is_absolute() else quote(os.fsencode(file.as_posix()))}
    region = {
        "startLine": location.line,
        "startColumn": location.column,
        "endLine": location.end_line,
        "endColumn": location.end_column,
    }
    replacements = [
        {"deletedRegion": region, "insertedContent": {"text": text}}
        for text in dict.fromkeys(fix.text for fix in finding.fixes)
    ]
    return {
        "ruleId": finding.rule,
        "level": _SARIF_LEVELS[finding.severity],
        "message": _sarif_text(finding.message),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "partialFingerprints": {"galley/v1": finding.fingerprint},
        "fixes": [
            {"artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]}
            for replacement in replacements
        ],
    }


def patch(path: str, old: Decoded, new: str, for_terminal: bool) -> bytes:
    """Return a unified diff in the file's own encoding, so that it applies. UTF-16 and -32 become UTF-8."""
    from difflib import diff_bytes, unified_diff
    from io import BytesIO

    form = "utf-8" if for_terminal or old.form.startswith(("utf-16", "utf-32")) else old.form
    before, after = (BytesIO(encode(text, form)).readlines() for text in (old.text, new))
    name = printable(Path(path).as_posix().lstrip("/")).encode()
    lines = [
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        for line in diff_bytes(unified_diff, before, after, b"a/" + name, b"b/" + name)
    ]
    if not for_terminal:
        return b"".join(lines)
    shown = b"".join(lines).decode().replace("\r\n", "\n").expandtabs().split("\n")
    return "\n".join(map(printable, shown)).encode()


WRITERS: dict[str, Callable[[Sequence[Report]], str]] = {
    "text": as_text,
    "json": as_json,
    "sarif": as_sarif,
    "github": as_annotations,
}
