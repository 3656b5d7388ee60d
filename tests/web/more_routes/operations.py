from tests.web.routes import get

ROUTES = {"livez": get("anyone"), "readyz": get("anyone")}
BY_SECRET = set()


def prepare(team, review):
    """Ids for the routes' `name/<int:id>`, by name."""
    return {}
