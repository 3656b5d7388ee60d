"""Choosing and applying safe fixes."""

from collections.abc import Iterable

from rules.checks.config import Config
from rules.checks.context import Context
from rules.checks.engine import run_all
from rules.checks.finding import Finding, in_order, safe_fix
from rules.checks.safety.place import is_running_prose
from rules.checks.safety.result import Change, harmless_changes
from rules.document import Document
from rules.edits import apply_edits, plan_all
from rules.errors import RulesError
from rules.formats import parse
from rules.formats.registry import format_of
from rules.sites.detection import Reading
from rules.text import encode

MAX_PASSES = 20


def choose_safe(findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings whose safe fixes can be applied together, in the document's order.

    Fixes that only touch are kept apart too, since each was made for the other's old text.
    """
    chosen: list[Finding] = []
    for finding in in_order(findings):
        if safe_fix(finding) and (not chosen or finding.start > chosen[-1].end):
            chosen.append(finding)
    return chosen


def apply_safe(document: Document, path: str, findings: Iterable[Finding]) -> str:
    """Apply one pass of safe fixes, with the repairs that they need, such as a title's underline."""
    changes = [(finding.start, finding.end, finding.fixes[0].text) for finding in choose_safe(findings)]
    return apply_edits(document.source, plan_all(document, harmless_changes(document, path, changes)))


def still_safe(document: Document, path: str, changes: Iterable[Change]) -> list[Change]:
    """Return those of some stored fixes that are safe in this text, which may be newer than their check."""
    inner = format_of(document).embedded(document)
    context = Context(inner.document if inner else document, path)
    apart: list[Change] = []
    for change in sorted(changes):
        start, end, text = change
        span = inner.inward(start, end) if inner else (start, end)
        if (not apart or start >= apart[-1][1]) and is_running_prose(context, *span, text):
            apart.append(change)
    return harmless_changes(document, path, apart)


def fix_until_settled(
    text: str, path: str, config: Config, form: str = "utf-8", reading: Reading | None = None
) -> str:
    """Apply safe fixes until none is left, except those that the encoding `form` cannot hold."""
    syntax, settings = reading or Reading(config.flavour, {})
    for _ in range(MAX_PASSES):
        document = parse(text, path, syntax, settings=settings, html=False)
        findings = run_all(Context(document, path, config), limit=None)
        text = apply_safe(document, path, (finding for finding in findings if _is_encodable(finding, form)))
        if text == document.source:
            return text
    raise RulesError("unsettled_fixes", f"The safe fixes had not settled after {MAX_PASSES} passes.")


def _is_encodable(finding: Finding, form: str) -> bool:
    try:
        encode("".join(fix.text for fix in finding.fixes[:1]), form)
    except RulesError:
        return False
    return True
