import pytest


@pytest.fixture
def team(team):
    """It may publish a slip."""
    team.settle(optional_jobs=["spelling"])
    return team
