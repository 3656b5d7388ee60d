"""Views for typing on the rendered page, and the page as its suggestions would make it."""

from functools import cache

from django.http import HttpResponse, JsonResponse

from reviewapp.actions.typed import save_revision, save_suggestions
from reviewapp.engine import operations
from reviewapp.engine.calls import in_request
from reviewapp.engine.renderings import source_of
from reviewapp.errors import Invalid
from reviewapp.models import Rendering, RevisionFile
from reviewapp.queries.typed import as_json, text_with_suggestions
from reviewapp.web.context import ReviewContext, get_view, post_view
from reviewapp.web.forms.threads import EditingForm, SuggestingForm
from reviewapp.web.includes import PageIncludes
from reviewapp.web.review_page import ReviewPage


@post_view
def suggest(ctx: ReviewContext) -> HttpResponse:
    saved = save_suggestions(ctx.review, ctx.cleaned_data(SuggestingForm)["typing"], by=ctx.by)
    refused = [
        {"edits": as_json(each.edits), "reason": "" if each.error.code == "no_change" else each.error.message}
        for each in saved.refused
        if each.error
    ]
    return JsonResponse({"edits": as_json(saved.edits), "refused": refused})


@post_view
def revise(ctx: ReviewContext) -> None:
    if not save_revision(ctx.review, ctx.cleaned_data(EditingForm)["typings"], by=ctx.by):
        ctx.notice = "These edits change nothing."


@get_view
def result(ctx: ReviewContext) -> HttpResponse:
    review_page = ReviewPage(ctx, "read")
    file, revision = review_page.change.new, review_page.revision
    if not (file and file.syntax):
        raise Invalid("not_text", f"{review_page.change.file.path} has no page.")
    left_out = []

    @cache
    def edited(file: RevisionFile) -> str | None:
        here = [each for each in review_page.summaries if each.document_id == file.document_id]
        if not here:
            return None
        text, count = text_with_suggestions(revision, file, here, ctx.actor)
        left_out.append(count)
        return text

    files = review_page.reachable
    page = in_request(operations.render, source_of(file, edited(files.own[file.path])))
    includes = PageIncludes(files, file.path, Rendering(html=page.html, summary=page.summary), edited)
    html = files.resolve_links(includes.html, file.path)
    return ctx.render("review/parts/result.html", html=html, left_out=sum(left_out))
