from tests.web.routes.core import get, post, under

WEB, API = "p/<slug:slug>/", "api/v1/projects/<slug:slug>/"
FILE = {"path": "README.md"}
WEB_REVIEW = {
    "siblings": get("viewer"),
    "threads/<int:id>/siblings": get("viewer"),
    "threads/<int:id>/copy": post("guest"),
    "threads/<int:id>/origin": get("viewer"),
    "copies": get("guest"),
    "copies/save": post("guest", source=2),
}
API_REVIEW = {
    "threads/<int:id>/siblings": get("viewer"),
    "threads/<int:id>/copies": get("viewer") | post("guest"),
    "copies": get("viewer", from_review=2) | post("guest", from_review=2),
}
ROUTES = {
    **under(f"{WEB}<int:number>/", WEB_REVIEW),
    **under(f"{API}reviews/<int:number>/", API_REVIEW),
    f"{WEB}template": get("owner!", **FILE),
    f"{WEB}template/save": post("owner", **FILE),
    f"{WEB}template/clear": post("owner"),
    f"{API}template": get("viewer") | {"PUT": ("owner", FILE), "DELETE": ("owner", {})},
    f"{API}template/preview": get("owner!", **FILE),
}
BY_SECRET = set()


def prepare(team, review):
    """Ids for the routes' `name/<int:id>`, by name."""
    return {}
