"""The engine, which runs rules on a document and turns their hits into findings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import get_args

from rules.checks.builtin.links.targets import outside_links
from rules.checks.config import Config
from rules.checks.context import Context, per_document
from rules.checks.custom import CustomRule
from rules.checks.custom_runner import as_rule
from rules.checks.finding import Finding, Fix, Hit, Severity, in_order
from rules.checks.fingerprints import fingerprints
from rules.checks.local_rules import local_hits
from rules.checks.registry import CATEGORIES, Rule, rules_of
from rules.checks.safety.place import is_running_prose
from rules.checks.secrets import redact
from rules.checks.silencing import silenced_spans
from rules.checks.styles import preset
from rules.formats.embedded import Embedded
from rules.formats.registry import format_of
from rules.spans import Spans

__all__ = ["all_rules", "level_of", "outside_links", "run_all", "run_category", "try_rule"]

MAX_FINDINGS = 100  # of one rule in one document

_MOST_SEVERE_FIRST: tuple[Severity, ...] = get_args(Severity)


def run_category(category: str, context: Context, *, limit: int | None = MAX_FINDINGS) -> list[Finding]:
    """Return a category's findings in the document's order. A rule's exception is not caught."""
    # With nothing to compare, the built-in rules of consistency are not even imported, which is slow.
    is_alone = category == "consistency" and not (context.template or context.siblings)
    rules = _own_rules(category, context.config) if is_alone else _rules(category, context.config)
    chosen = [(rule, severity) for rule in rules if (severity := level_of(rule, context.config))]
    return in_order(_run(category, chosen, context, limit))


def run_all(context: Context, *, limit: int | None = MAX_FINDINGS) -> list[Finding]:
    return in_order(found for name in CATEGORIES for found in run_category(name, context, limit=limit))


def try_rule(custom: CustomRule, context: Context) -> list[Finding]:
    """Return what a team's rule would find, whatever level the settings give it."""
    rule = as_rule(custom)
    return _run(rule.category, [(rule, custom.severity)], context, MAX_FINDINGS)


def all_rules(config: Config | None = None) -> list[Rule]:
    """Return the built-in rules by category, with the team's own if `config` is given."""
    return [rule for category in CATEGORIES for rule in _rules(category, config or Config())]


def level_of(rule: Rule, config: Config) -> Severity | None:
    """Return the severity that `rule` reports with, or None if it is off.

    A level for the rule outranks one for its category, which outranks the preset. A category's level does not
    switch on the rules that are off by default.
    """
    own, of_category = config.rules.get(rule.id), config.rules.get(rule.category, "on")
    level = own or preset(config.preset).get(rule.id, "on" if rule.default else "off")
    if level == "off" or (own is None and of_category == "off"):
        return None
    if own in (None, "on") and of_category not in ("on", "off"):
        return of_category
    return rule.severity if level == "on" else level


def _rules(category: str, config: Config) -> list[Rule]:
    if category not in CATEGORIES:
        raise ValueError(f"There is no job named {category!r}.")
    return [*rules_of(category), *_own_rules(category, config)]


def _own_rules(category: str, config: Config) -> list[Rule]:
    return [rule for rule in map(as_rule, config.custom) if rule.category == category]


def _run(
    category: str, rules: Sequence[tuple[Rule, Severity]], context: Context, limit: int | None
) -> list[Finding]:
    if category != "consistency" and (embedded := _embedded(context)):  # siblings count in the file
        markup, inner = embedded
        return [_outward(finding, markup) for finding in _run(category, rules, inner, limit)]
    local = [rule for rule, _ in rules if rule.is_local]
    found = local_hits(local, context) if local else {}
    findings = []
    for rule, severity in rules:
        hits = _distinct(rule, found[rule.id] if rule.is_local else rule.check(context), context)
        findings += _findings(rule, severity, hits, context, limit)
    return findings


def _findings(
    rule: Rule, severity: Severity, hits: list[Hit], context: Context, limit: int | None
) -> list[Finding]:
    if not hits:
        return []
    quiet = Spans(silenced_spans(rule, context))
    findings = [
        Finding(
            rule.id,
            _milder(severity, hit),
            hit.start,
            hit.end,
            redact(hit.message),
            _fixes(hit, context),
            fingerprint,
            is_about_document=bool(hit.key),
        )
        for hit, fingerprint in zip(hits, fingerprints(rule.id, hits, context), strict=True)
        if hit.start not in quiet
    ]
    return findings if limit is None or len(findings) <= limit else _capped(findings, limit, context)


@per_document
def _embedded(context: Context) -> tuple[Embedded, Context] | None:
    """Return the markup that a file stores inside another notation, with the context for checking it."""
    markup = format_of(context.document).embedded(context.document)
    return (markup, replace(context, document=markup.document, _cache={})) if markup else None


def _outward(finding: Finding, markup: Embedded) -> Finding:
    start, end = markup.outward(finding.start, finding.end)
    fixes = finding.fixes if markup.is_editable(finding.start, finding.end) else ()
    return replace(finding, start=start, end=end, fixes=fixes)


def _distinct(rule: Rule, found: Iterable[Hit], context: Context) -> list[Hit]:
    """Return one hit for each span, in order. Many links may share one definition."""
    hits: dict[tuple[int, int, str], Hit] = {}
    for hit in found:
        if not 0 <= hit.start <= hit.end <= len(context.document.source):
            raise ValueError(f"{rule.id} gave the span {hit.start}-{hit.end}, which is not in the document.")
        hits.setdefault((hit.start, hit.end, hit.key), hit)
    return [hits[place] for place in sorted(hits)]


def _fixes(hit: Hit, context: Context) -> tuple[Fix, ...]:
    """Return a hit's fixes. One that its rule is sure of is still only offered outside running prose."""
    return tuple(
        Fix(fix.text, fix.safe and is_running_prose(context, hit.start, hit.end, fix.text))
        for fix in hit.fixes
    )


def _milder(severity: Severity, hit: Hit) -> Severity:
    return max(severity, hit.severity or severity, key=_MOST_SEVERE_FIRST.index)


def _capped(findings: list[Finding], limit: int, context: Context) -> list[Finding]:
    """Keep the `limit` most severe findings, so that notices cannot hide an error, and count the rest."""
    ranked = sorted(findings, key=lambda finding: _MOST_SEVERE_FIRST.index(finding.severity))
    first = ranked[limit]
    message = f"This rule has {len(findings) - limit:,} more findings. They show once these are fixed."
    [fingerprint] = fingerprints(first.rule, [Hit(0, 0, message, key="more")], context)
    notice = replace(
        first, severity="notice", message=message, fixes=(), fingerprint=fingerprint, is_about_document=True
    )
    return [*ranked[:limit], notice]
