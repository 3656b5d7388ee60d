"""Editing a file in the browser."""

from django.http import HttpResponse, JsonResponse

from reviewapp.access import Level
from reviewapp.actions.guards import permit, refuse_ended
from reviewapp.actions.revisions import save_edit
from reviewapp.engine import operations
from reviewapp.engine.calls import in_request
from reviewapp.engine.renderings import source_of
from reviewapp.errors import Conflict, Invalid, NotFound
from reviewapp.lib import validation
from reviewapp.queries.changes import preview_of
from reviewapp.queries.files import file_at
from reviewapp.sources.uploads import check_size
from reviewapp.web.context import ReviewContext, get_view, post_view
from reviewapp.web.document_links import resolve_review_links
from reviewapp.web.forms.reviews import EditFixForm, EditForm
from reviewapp.web.reversing import review_url
from reviewapp.web.review_page import ReviewPage
from rules.formats.registry import FORMATS


@get_view
def edit(ctx: ReviewContext) -> HttpResponse:
    permit(ctx.review, ctx.by, Level.WRITER)
    refuse_ended(ctx.review)
    review_page = ReviewPage(ctx, "source")
    if review_page.lacks_requested_file and review_page.query["document"] is None:
        raise NotFound("file")
    file = review_page.change.new
    if file is None or not file.encoding:
        raise Invalid("not_text", f"{review_page.change.file.path} cannot be edited here.")
    return review_page.render(
        "review/edit.html",
        document=file.document_id,
        path=file.path,
        text=file.text,
        language=FORMATS[file.syntax].language if file.syntax else "",
        revision=review_page.revision.number,
    )


@post_view
def preview(ctx: ReviewContext) -> HttpResponse:
    permit(ctx.review, ctx.by, Level.WRITER)
    data = ctx.cleaned_data(EditForm)
    review, text = ctx.review, data["text"].replace("\r\n", "\n")
    file = file_at(review, data["revision"], data["path"])
    check_size(file.path, len(validation.utf8(text, "file")))
    if not file.syntax:
        return ctx.render("review/editor/preview.html")
    html, findings = preview_of(review, file, text)
    html = resolve_review_links(html, ctx, review.head, file.path)
    quoted = [(finding, text[finding.start : finding.end]) for finding in findings]
    return ctx.render("review/editor/preview.html", html=html, findings=quoted)


@post_view
def fix(ctx: ReviewContext) -> HttpResponse:
    """Return the edits that make a fix in the text being typed."""
    permit(ctx.review, ctx.by, Level.WRITER)
    data = ctx.cleaned_data(EditFixForm)
    file, text = file_at(ctx.review, data["revision"], data["path"]), data["text"].replace("\r\n", "\n")
    check_size(file.path, len(validation.utf8(text, "file")))
    if not file.syntax or data["start"] is None or data["end"] is None:
        raise Invalid("bad_span", "There is nothing to fix there.")
    change = data["start"], data["end"], data["fix"]
    edits = in_request(operations.edits_for_fix, source_of(file, text), change)
    return JsonResponse(
        {"edits": [{"start": each.start, "end": each.end, "text": each.text} for each in edits]}
    )


@post_view
def save(ctx: ReviewContext) -> HttpResponse:
    data = ctx.cleaned_data(EditForm)
    review, path, message = ctx.review, data["path"], data["message"]
    seen = data["revision"] or review.head.number
    try:
        save_edit(review, path, data["text"], seen=seen, by=ctx.by, message=message)
    except Conflict as conflict:
        if conflict.code != "edit_conflict":
            raise
        found = conflict.details
        form = {
            "path": found["path"],
            "text": found["text"],
            "revision": found["revision"],
            "message": message,
        }
        document = file_at(review, seen, path).document_id
        return ctx.render(
            "review/editor/form.html", review=review, conflict=conflict, document=document, **form
        )
    return ctx.redirect(review_url("review", review, document=file_at(review, seen, path).document_id))
