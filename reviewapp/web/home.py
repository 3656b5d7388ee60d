"""The inbox, and a person's own settings."""

from django.core.paginator import Paginator
from django.http import HttpResponse

from reviewapp.access import projects_of
from reviewapp.actions.accounts import rename
from reviewapp.models import Review
from reviewapp.queries import inbox as lists
from reviewapp.web.visits import Visit, action, page

PAGE_SIZE = 30
SECTIONS = {
    "your_turn": ("Your turn", "Nothing is waiting for you.", 100),
    "waiting": ("Waiting on others", "You are not waiting for anyone.", 100),
    "merged": ("Recently merged", "Nothing has been merged yet.", 10),
}


def search_of(visit: Visit) -> dict[str, str]:
    """`as=author` is short for `author=` the visitor's own handle."""
    query = {name: visit.text(name) for name in visit.request.GET}
    if visit.actor and query.get("as") in ("author", "reviewer", "assignee"):
        query[query["as"]] = visit.actor.handle
    return query


@page
def inbox(visit: Visit) -> HttpResponse:
    projects = list(projects_of(visit.by))
    if not projects:
        return visit.go_to("/new")
    query = search_of(visit)
    context = {"projects": projects, "query": query, "states": Review.State, "statuses": Review.Status}
    if any(query.values()):
        found = lists.listed(lists.narrowed(lists.reviews_of(visit.by), query))
        return visit.render(
            "inbox.html", results=Paginator(found, PAGE_SIZE).get_page(query.get("page")), **context
        )
    sections = [
        {"key": key, "title": title, "empty": empty, "reviews": lists.listed(reviews)[:most]}
        for key, reviews in lists.sections(visit.by).items()
        for title, empty, most in [SECTIONS[key]]
    ]
    return visit.render("inbox.html", sections=sections, **context)


@page
def profile(visit: Visit) -> HttpResponse:
    return visit.render("profile.html", actor=visit.by)


@action
def save_profile(visit: Visit) -> None:
    rename(visit.by, visit.text("name"))
