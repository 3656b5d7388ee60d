from reviewapp.models import Project
from tests.web.routes import get, post, under

WEB, API = "p/<slug:slug>/", "api/v1/projects/<slug:slug>/"
WEB_REVIEW = {
    "feedback": get("known!"),
    "threads/<int:id>/addressed": post("mine"),
    "threads/<int:id>/not-addressed": post("mine"),
    "threads/<int:id>/rule": get("writer"),
    "threads/<int:id>/rule/preview": get("writer"),
    "threads/<int:id>/rule/save": post("writer"),
}
API_REVIEW = {
    "feedback": get("viewer"),
    "threads/<int:id>/feedback": {"PUT": ("mine", {"state": "confirmed"})},
    "threads/<int:id>/rule": get("writer") | post("writer"),
}
ROUTES = {
    **under(f"{WEB}<int:number>/", WEB_REVIEW),
    **under(f"{API}reviews/<int:number>/", API_REVIEW),
    f"{WEB}rule-offers/<int:id>/decline": post("writer"),
    f"{API}rule-offers": get("writer!"),
    f"{API}rule-offers/<int:id>": {"DELETE": ("writer", {})},
}
BY_SECRET = set()


def prepare(team, review):
    """Ids for the routes' `name/<int:id>`, by name."""
    project = Project.objects.get(slug="docs")
    return {"rule-offers": project.replacements.create(key="a → b", old="a", new="b").pk}
