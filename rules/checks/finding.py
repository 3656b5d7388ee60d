"""The results of a check: hits, findings and their fixes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "notice"]


@dataclass(frozen=True, slots=True)
class Fix:
    """Source text that replaces the finding's span. A safe fix never changes code or meaning."""

    text: str
    safe: bool = False


@dataclass(frozen=True, slots=True)
class Hit:
    """A problem as a rule reports it. The engine makes a `Finding` of it."""

    start: int
    end: int
    message: str
    fixes: tuple[Fix, ...] = ()  # best first
    severity: Severity | None = None  # to be milder than the rule, when unsure
    key: str = ""  # what identifies a defect of the whole document, in place of the words at the span


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str  # "category.name"
    severity: Severity
    start: int
    end: int
    message: str
    fixes: tuple[Fix, ...]
    fingerprint: str  # the same for the same defect in another revision
    is_about_document: bool = False  # its span only shows one example


def safe_fix(finding: Finding) -> Fix | None:
    """Return the finding's best fix if it is safe. A safe second choice is still a guess."""
    return finding.fixes[0] if finding.fixes and finding.fixes[0].safe else None


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (finding.start, finding.end, finding.rule))
