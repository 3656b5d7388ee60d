from tests.web.routes import get, post, under

ROUTES = under(
    "p/<slug:slug>/<int:number>/",
    {
        "feedback": get("known!"),
        "threads/<int:id>/addressed": post("mine"),
        "threads/<int:id>/not-addressed": post("mine"),
    },
) | under(
    "api/v1/projects/<slug:slug>/reviews/<int:number>/",
    {
        "feedback": get("viewer"),
        "threads/<int:id>/feedback": {"PUT": ("mine", {"state": "confirmed"})},
    },
)
BY_SECRET = set()


def prepare(team, review):
    """Ids for the routes' `name/<int:id>`, by name."""
    return {}
