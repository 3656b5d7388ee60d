"""Check runs and findings."""

from typing import Any

from rest_framework import serializers as s
from rest_framework.request import Request

from reviewapp.access import finding_for
from reviewapp.actions.checks import rerun_checks
from reviewapp.actions.dismissals import set_dismissed, set_runs_dismissed
from reviewapp.api import serializers
from reviewapp.api.base import ReviewView
from reviewapp.api.fields import Input, Number, texts
from reviewapp.api.schema import documented
from reviewapp.queries.checks import checks_of, findings_of
from reviewapp.queries.files import revision_of


class RevisionQuery(Input):
    revision = Number(default=None, help_text="The newest by default.")


class FindingQuery(RevisionQuery):
    dismissed = s.BooleanField(default=False)


class Rerun(Input):
    jobs = texts(default=list, help_text="All by default.")


class FindingChanges(Input):
    dismissed = s.BooleanField()


class Checks(ReviewView):
    @documented("Get the checks", query=RevisionQuery, gives=serializers.ChecksSerializer)
    def get(self, request: Request, **route: Any) -> object:
        revision = revision_of(self.review, self.query(RevisionQuery)["revision"])
        return checks_of(revision)

    @documented("Run checks again", takes=Rerun, gives=serializers.ChecksSerializer, status=202)
    def post(self, request: Request, **route: Any) -> object:
        rerun_checks(self.review, self.body(Rerun)["jobs"], by=self.actor)
        return checks_of(self.review.head)

    @documented(
        "Dismiss or restore what has no page", takes=FindingChanges, gives=serializers.ChecksSerializer
    )
    def patch(self, request: Request, **route: Any) -> object:
        set_runs_dismissed(self.review, self.body(FindingChanges)["dismissed"], by=self.actor)
        return checks_of(self.review.head)


class Findings(ReviewView):
    @documented("List findings", query=FindingQuery, lists=serializers.FindingSerializer)
    def get(self, request: Request, **route: Any) -> object:
        given = self.query(FindingQuery)
        findings = findings_of(revision_of(self.review, given["revision"]))
        return findings.filter(is_dismissed=given["dismissed"])


class OneFinding(ReviewView):
    @documented("Dismiss a finding, or restore it", takes=FindingChanges, gives=serializers.FindingSerializer)
    def patch(self, request: Request, id: int, **route: Any) -> object:
        finding = finding_for(self.review, id)
        set_dismissed(self.review, finding, self.body(FindingChanges)["dismissed"], by=self.actor)
        return finding
