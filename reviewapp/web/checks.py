"""The Checks tab, and a finding's card."""

from django.core.paginator import Paginator
from django.db.models import Case, When
from django.http import HttpResponse

from reviewapp.access import Level, finding_for
from reviewapp.actions.check_settings import add_to_vocabulary, turn_rule_off
from reviewapp.actions.checks import rerun_checks
from reviewapp.actions.dismissals import set_dismissed, set_runs_dismissed
from reviewapp.actions.guards import permit
from reviewapp.models import Finding
from reviewapp.queries.checks import findings_of
from reviewapp.web.context import ReviewContext, get_view, post_view
from reviewapp.web.forms.reviews import ChecksTabForm, RerunForm
from reviewapp.web.reversing import review_url
from reviewapp.web.review_page import ReviewPage

PAGE_SIZE = 200


def _redact_for_guests(ctx: ReviewContext, findings: list[Finding]) -> None:
    """Hide from guests the text of consistency findings, which quote documents that they cannot open."""
    for finding in findings if ctx.level == Level.GUEST else ():
        if finding.rule.startswith("consistency."):
            finding.message, finding.fixes = "This differs from other documents. Members can see how.", []


@get_view
def checks(ctx: ReviewContext) -> HttpResponse:
    review_page = ReviewPage(ctx, "checks", ChecksTabForm)
    all_findings = findings_of(review_page.revision)
    active = all_findings.filter(is_dismissed=False)
    category = review_page.query["job"]
    chosen = active.filter(run__job=category) if category else active
    failing_first = Case(When(severity="error", is_new=True, then=0), default=1)
    ordered = chosen.order_by(failing_first, "file__path", "start", "id")
    findings = Paginator(ordered, PAGE_SIZE).get_page(ctx.request.GET.get("page"))
    dismissed = list(all_findings.filter(is_dismissed=True)[:PAGE_SIZE])
    _redact_for_guests(ctx, [*findings, *dismissed])
    return review_page.render(
        "review/checks.html",
        category=category,
        findings=findings,
        dismissed=dismissed,
        safe_fixes=active.filter(fixes__0__safe=True).count(),
    )


@post_view
def rerun(ctx: ReviewContext) -> None:
    rerun_checks(ctx.review, ctx.cleaned_data(RerunForm)["job"], by=ctx.by)


@post_view
def dismiss_runs(ctx: ReviewContext, dismissed: bool) -> None:
    set_runs_dismissed(ctx.review, dismissed, by=ctx.by)


@get_view
def permalink(ctx: ReviewContext, id: int) -> HttpResponse:
    finding = finding_for(ctx.review, id)
    revision = finding.run.revision
    pinned = None if revision == ctx.review.head else revision.number
    return ctx.redirect(
        f"{review_url('review', ctx.review, file=finding.file.path, revision=pinned)}#finding-{id}"
    )


@get_view
def card(ctx: ReviewContext, id: int) -> HttpResponse:
    finding = finding_for(ctx.review, id)
    _redact_for_guests(ctx, [finding])
    return ctx.render("review/findings/card.html", review=ctx.review, finding=finding)


@post_view
def dismiss(ctx: ReviewContext, id: int, dismissed: bool) -> None:
    set_dismissed(ctx.review, finding_for(ctx.review, id), dismissed, by=ctx.by)


@post_view
def add_word(ctx: ReviewContext, id: int) -> None:
    permit(ctx.review, ctx.by, Level.WRITER)
    add_to_vocabulary(ctx.project, finding_for(ctx.review, id).quote, by=ctx.by)


@post_view
def turn_off(ctx: ReviewContext, id: int) -> None:
    permit(ctx.review, ctx.by, Level.OWNER)
    turn_rule_off(ctx.project, finding_for(ctx.review, id).rule, by=ctx.by)
