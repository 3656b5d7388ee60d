"""The Read and Source tabs, and raw files."""

from typing import Any

from django.http import HttpResponse

from reviewapp.access import Level, one
from reviewapp.actions.check_settings import set_flavour
from reviewapp.actions.guards import permit
from reviewapp.actions.revision_builder import queue_prepare
from reviewapp.engine.renderings import key_of, stored_rendering
from reviewapp.http.downloads import bytes_response, file_response
from reviewapp.queries.checks import underlines
from reviewapp.queries.files import file_at
from reviewapp.queries.threads import filtered
from reviewapp.web import first_screen
from reviewapp.web.cards import render_cards
from reviewapp.web.context import ReviewContext, get_view, post_view
from reviewapp.web.forms.reviews import FlavourForm, RawFileForm
from reviewapp.web.includes import PageIncludes
from reviewapp.web.review_page import ReviewPage
from rules.text import Lines


def margin_context(
    review_page: ReviewPage, includes: PageIncludes | None = None, *, most_cards: int | None = None
) -> dict[str, Any]:
    """Return the cards and underlines of the file in view, and the cards on the words that it includes."""
    change, ctx = review_page.change, review_page.ctx
    here = [summary for summary in review_page.summaries if summary.document_id == change.document_id]
    included = []
    for file, shift in includes.shifts.items() if includes else ():
        threads = [each for each in review_page.summaries if includes and includes.shows(file, each)]
        included.append({"path": file.path, "shift": shift, "threads": [each.id for each in threads]})
        here += threads
    summaries = filtered(here, review_page.thread_filter, ctx.actor)
    summaries.sort(key=lambda summary: -1 if summary.start is None else summary.start)
    return {
        "cards": render_cards(ctx, summaries[:most_cards]).values(),
        "is_partial": most_cards is not None and len(summaries) > most_cards,
        "hidden_threads": len(here) - len(summaries),
        "is_carrying": any(summary.state == "pending" for summary in here),
        "marks": {"findings": underlines(review_page.revision, change.document_id), "included": included},
    }


def _first_margin(
    review_page: ReviewPage, is_cut: bool, includes: PageIncludes | None = None
) -> dict[str, Any]:
    """Return as much of the margin as is sent at first. Marks wait until all of the document is there."""
    if is_cut:
        return {"is_cut": True, "is_partial": True, "marks": {"findings": []}}
    most_cards = first_screen.CARDS if first_screen.is_first_load(review_page.ctx) else None
    return margin_context(review_page, includes, most_cards=most_cards)


def browser_has(review_page: ReviewPage, key: str) -> bool:
    """Return whether the open page already shows this document, so that a refresh can leave it out."""
    return review_page.ctx.request.headers.get("Galley-Document") == key


@get_view
def read(ctx: ReviewContext) -> HttpResponse:
    review_page = ReviewPage(ctx, "read")
    file = review_page.change.new
    if file and file.encoding and not file.syntax:
        return _source(review_page)
    rendering = stored_rendering(file) if file and file.syntax else None
    is_rendering = bool(file and file.syntax and not rendering)
    if is_rendering:
        queue_prepare(review_page.revision)
    key, html = f"{review_page.revision.pk}:{key_of(review_page.change.file)}:{bool(rendering)}", ""
    files = review_page.reachable
    includes = PageIncludes(files, file.path, rendering) if file and rendering else None
    is_cut = False
    if file and rendering and includes and not browser_has(review_page, key):
        html = includes.html
        if is_cut := len(html) > first_screen.LONG * first_screen.CHARACTERS and first_screen.is_first_load(
            ctx
        ):
            key, html = f"{key}:start", first_screen.start_of(html)
            rendering.outline = rendering.outline[: first_screen.HEADINGS]
        html = files.resolve_links(html, file.path)
    context = {"rendering": rendering, "is_rendering": is_rendering, "html": html, "document_key": key}
    return review_page.render("review/read.html", **context, **_first_margin(review_page, is_cut, includes))


@get_view
def source(ctx: ReviewContext) -> HttpResponse:
    return _source(ReviewPage(ctx, "source"))


def _source(review_page: ReviewPage) -> HttpResponse:
    file, key = review_page.change.new, f"{review_page.revision.pk}:{key_of(review_page.change.file)}"
    text = file.text if file and file.encoding and not browser_has(review_page, key) else ""
    is_long = text.count("\n") > first_screen.LONG * first_screen.LINES
    if is_cut := is_long and first_screen.is_first_load(review_page.ctx):
        *first_lines, _ = text.split("\n", first_screen.LINES)
        key, text = f"{key}:start", "\n".join([*first_lines, ""])
    lines = [  # of strings, which a template prints much faster than numbers
        (str(number), str(start), str(end), text[start:end])
        for number, (start, end) in enumerate(Lines(text).spans, 1)
        if start < len(text)
    ]
    return review_page.render(
        "review/source.html", lines=lines, document_key=key, **_first_margin(review_page, is_cut)
    )


@post_view
def choose_flavour(ctx: ReviewContext) -> None:
    permit(ctx.review, ctx.by, Level.WRITER)
    data = ctx.cleaned_data(FlavourForm)
    set_flavour(ctx.project, [file_at(ctx.review, None, data["path"]).path], data["flavour"], by=ctx.by)


@get_view
def raw(ctx: ReviewContext, revision: int, path: str) -> HttpResponse:
    data = ctx.cleaned_data(RawFileForm)
    file = file_at(ctx.review, revision, path, base_of=data["of"])
    return file_response(file, download=data["download"])


@get_view
def attachment(ctx: ReviewContext, id: str) -> HttpResponse:
    image = one(ctx.review.attachments.all(), "image", pk=id)
    return bytes_response(bytes(image.blob.data), image.content_type)
