"""Dismisses findings, and carries the dismissals through revisions, merges and later reviews."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from django.db.models import Q, QuerySet

from reviewapp.access import Level
from reviewapp.actions.events import Kind, record
from reviewapp.actions.guards import writing
from reviewapp.actions.placements import Carry, Span, carry_in_request
from reviewapp.models import Actor, CheckRun, Dismissal, Finding, Review, RevisionFile


def set_dismissed(review: Review, finding: Finding, dismissed: bool, *, by: Actor) -> None:
    """Dismiss a finding, or restore it. That holds in the newest revision too, and from then on."""
    with writing(review, by, Level.WRITER):
        finding.refresh_from_db(fields=["is_dismissed", "dismissal"])
        if finding.is_dismissed == dismissed:
            return
        file, made = finding.file, None
        in_document = Finding.objects.filter(file__document=file.document_id, rule=finding.rule)
        if dismissed:
            made = file.document.dismissals.create(
                published_path=file.path if review.state == Review.State.MERGED else "",
                fingerprint=finding.fingerprint,
                by=by,
                **_anchor(finding),
            )
        elif finding.dismissal:
            in_document.filter(dismissal=finding.dismissal).update(is_dismissed=False)
            finding.dismissal.delete()
        finding.is_dismissed, finding.dismissal = dismissed, made
        finding.save(update_fields=["is_dismissed", "dismissal"])
        if dismissed and file.revision_id != review.newest_id:
            newest = list(in_document.filter(file__revision=review.head).select_related("file"))
            Matcher(review, carry_in_request).mark(newest)
            Finding.objects.bulk_update(newest, ["is_dismissed", "dismissal"])
        kind = Kind.FINDING_DISMISSED if dismissed else Kind.FINDING_RESTORED
        record(review, kind, by=by, data={"rule": finding.rule})


def set_runs_dismissed(review: Review, dismissed: bool, *, by: Actor) -> None:
    """Dismiss or restore what jobs found that has no page, as when a review only deletes. No crash can be."""
    states = [CheckRun.State.FOUND, CheckRun.State.PASSED]
    old, new = states if dismissed else reversed(states)
    with writing(review, by, Level.WRITER):
        for run in review.head.check_runs.filter(state=old).exclude(error=""):
            dismissals_of_run(run).delete()
            if dismissed:
                document = review.documents.earliest("pk")
                document.dismissals.create(rule=run.job, fingerprint=_fingerprint(run), by=by)
            run.state = new
            run.save(update_fields=["state"])
            kind = Kind.FINDING_DISMISSED if dismissed else Kind.FINDING_RESTORED
            record(review, kind, by=by, data={"rule": run.job})


def dismissals_of_run(run: CheckRun) -> QuerySet[Dismissal]:
    """Return the decisions on a run's report. They hold in later revisions, while it says the same."""
    return Dismissal.objects.filter(document__review=run.revision.review_id, fingerprint=_fingerprint(run))


def _fingerprint(run: CheckRun) -> str:
    return hashlib.sha256(run.error.encode()).hexdigest()


def _anchor(finding: Finding) -> dict[str, object]:
    return {"rule": finding.rule, "file_id": finding.file_id, "start": finding.start, "end": finding.end}


def publish_dismissals(review: Review, paths: dict[int, str]) -> None:
    """Make what a merged review dismissed hold for later reviews. `paths` are where its documents went."""
    for document, path in paths.items():
        Dismissal.objects.filter(document=document).update(published_path=path)
    for finding in Finding.objects.filter(file__revision=review.head, dismissal__isnull=False):
        Dismissal.objects.filter(findings=finding).update(**_anchor(finding))


class Matcher:
    """Works out which findings are dismissed. It remembers what it carried, so a second call is quick."""

    def __init__(self, review: Review, carry: Carry) -> None:
        @cache
        def carried(old: RevisionFile, new: RevisionFile, spans: tuple[Span, ...]) -> Sequence[object]:
            if (old.blob_id, old.encoding) == (new.blob_id, new.encoding):
                return spans
            results = carry(old.text, new.text, list(spans))
            return [(each.start, each.end) if each.state == "same" else None for each in results]

        self.review, self._carried = review, carried

    def mark(self, findings: Sequence[Finding]) -> None:
        """Set each finding's dismissal, without saving it."""
        by_file: defaultdict[RevisionFile, list[Finding]] = defaultdict(list)
        for finding in findings:
            by_file[finding.file].append(finding)
        in_project = Dismissal.objects.filter(document__review__project=self.review.project_id)
        has_any = bool(findings) and in_project.exists()
        for file, found in by_file.items():
            matched = self._match(file, found) if has_any else {}
            for index, finding in enumerate(found):
                finding.dismissal, finding.is_dismissed = matched.get(index), index in matched

    def _match(self, file: RevisionFile, findings: list[Finding]) -> dict[int, Dismissal]:
        dismissals = self._dismissals_for(file, {finding.rule for finding in findings})
        by_print = {dismissal.fingerprint: dismissal for dismissal in dismissals}
        by_place: defaultdict[tuple[str, object], list[Dismissal]] = defaultdict(list)
        for source, spans in _sources(file, dismissals).items():
            for dismissal, span in zip(
                spans, self._carried(source, file, tuple(spans.values())), strict=True
            ):
                by_place[dismissal.rule, span].append(dismissal)
        places = [(finding.rule, (finding.start, finding.end)) for finding in findings]
        prints = {(place, finding.fingerprint) for place, finding in zip(places, findings, strict=True)}
        matched = {}
        for index, (place, finding) in enumerate(zip(places, findings, strict=True)):
            alike = by_print.get(finding.fingerprint)
            if alike and (finding.is_about_document or not alike.rule):
                matched[index] = alike
            elif not finding.is_about_document:
                # Where one rule objects twice to the same words, the fingerprint tells which was meant.
                for dismissal in by_place.get(place, ()):
                    own = dismissal.fingerprint
                    if own == finding.fingerprint or (place, own) not in prints:
                        matched[index] = dismissal
        return matched

    def _dismissals_for(self, file: RevisionFile, rules: set[str]) -> list[Dismissal]:
        """Return those made in this document, and those of the published file that it grew from."""
        bases = file.document.bases.values("path")
        is_published = Q(published_path=file.path) | Q(published_path__in=bases)
        was_seen = Q(pk__in=Finding.objects.filter(file__document=file.document_id).values("dismissal"))
        rows = Dismissal.objects.filter(
            Q(document=file.document_id) | is_published | was_seen,
            document__review__project=self.review.project_id,
            rule__in={*rules, ""},
        )
        return list(rows.select_related("file").order_by("pk"))


def _sources(file: RevisionFile, dismissals: list[Dismissal]) -> dict[RevisionFile, dict[Dismissal, Span]]:
    """Group dismissals by the last file that had their words, from which a lost one can come back."""
    seen = Finding.objects.filter(dismissal__in=dismissals, file__document=file.document_id)
    latest = {each.dismissal_id: each for each in seen.select_related("file").order_by("file__revision_id")}
    sources: defaultdict[RevisionFile, dict[Dismissal, Span]] = defaultdict(dict)
    for dismissal in dismissals:
        last = latest.get(dismissal.pk, dismissal)
        dismissal.rule = last.rule  # one that had only a fingerprint is anchored once it is seen
        if last.file:
            sources[last.file][dismissal] = (last.start, last.end)
    return sources
