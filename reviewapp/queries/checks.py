"""Check runs and their findings."""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from django.db.models import Count, Q, QuerySet

from reviewapp.lib.prepared_queries import prepared
from reviewapp.models import CheckRun, Finding, Revision

State = CheckRun.State


@dataclass(frozen=True)
class RunSummary:
    job: str
    state: str
    error: str
    found: int
    new: int
    errors: int  # new ones: only they fail a review
    is_pruned: bool = False

    @property
    def is_unfinished(self) -> bool:
        return self.state in CheckRun.UNFINISHED

    @property
    def has_failed(self) -> bool:
        return self.state in CheckRun.BROKEN or (
            self.state == State.FOUND and bool(self.errors or self.error)
        )

    @property
    def outcome(self) -> str:
        if self.state != State.FOUND or self.error:
            return str(State(self.state).label)
        return count_of(self.errors, "new error") if self.errors else count_of(self.found, "finding")


@dataclass(frozen=True)
class Checks:
    runs: list[RunSummary]

    @property
    def state(self) -> str:
        states = {run.state for run in self.runs}
        if states == {State.QUEUED}:
            return State.QUEUED
        if self.is_unfinished:
            return State.RUNNING
        return next((state for state in (*CheckRun.BROKEN, State.FOUND) if state in states), State.PASSED)

    @property
    def is_unfinished(self) -> bool:
        return any(run.is_unfinished for run in self.runs)

    @property
    def has_failed(self) -> bool:
        return any(run.has_failed for run in self.runs)

    @property
    def is_pruned(self) -> bool:
        return any(run.is_pruned for run in self.runs)

    @property
    def found(self) -> int:
        return sum(run.found for run in self.runs)

    @property
    def summary(self) -> str:
        if self.state != State.FOUND or any(run.error for run in self.runs):
            return str(State(self.state).label)
        new = sum(run.new for run in self.runs)
        return f"{new} new" if new else "nothing new"


def checks_of(revision: Revision) -> Checks:
    return Checks(
        [
            RunSummary(job, state, error, *(pruned or counts), is_pruned=bool(pruned))  # type: ignore[misc]
            for job, state, error, pruned, *counts in _counted_runs(revision)
        ]
    )


@prepared
def _counted_runs(revision: Revision) -> QuerySet[CheckRun, Any]:
    standing = Q(findings__is_dismissed=False)
    new = standing & Q(findings__is_new=True)
    rows = revision.check_runs.order_by("id").values_list("job", "state", "error", "pruned_counts")
    return rows.annotate(
        found=Count("findings", filter=standing),
        new=Count("findings", filter=new),
        errors=Count("findings", filter=new & Q(findings__severity="error")),
    )


@prepared
def underlines(revision: Revision, document_id: int) -> QuerySet[Finding, Any]:
    findings = Finding.objects.filter(run__revision=revision, file__document=document_id, is_dismissed=False)
    return findings.order_by("start").values("id", "start", "end", "severity")


def shifted_underlines(revision: Revision, shifts: Mapping[int, int]) -> list[dict[str, Any]]:
    """Return the underlines of several documents, each moved by its document's shift."""
    findings = Finding.objects.filter(run__revision=revision, is_dismissed=False)
    found = [
        {"id": pk, "start": shifts[document] + start, "end": shifts[document] + end, "severity": severity}
        for pk, document, start, end, severity in findings.values_list(
            "id", "file__document", "start", "end", "severity"
        )
        if document in shifts
    ]
    return sorted(found, key=itemgetter("start"))


def findings_of(revision: Revision) -> QuerySet[Finding]:
    findings = Finding.objects.filter(run__revision=revision).select_related("file")
    return findings.order_by("file__path", "start", "id")


def count_of(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
