ROUTES = {}
BY_SECRET = {"api/v1/openapi.json", "api/v1/docs"}  # open to all, as tests/api/test_schema.py shows


def prepare(team, review):
    """Ids for the routes' `name/<int:id>`, by name."""
    return {}
