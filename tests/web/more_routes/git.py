ROUTES = {}
BY_SECRET = set()


def prepare(team, review):
    """Ids for the routes' `name/<int:id>`, by name."""
    return {}
