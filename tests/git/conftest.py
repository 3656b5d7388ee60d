import pytest

from tests.support.git_server import GitServer
from tests.support.linking import give_token
from tests.support.team import README


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.setenv("GALLEY_ALLOWED_NETWORKS", "127.0.0.1")
    with GitServer(tmp_path) as server:
        yield server


@pytest.fixture
def repo(host, team):
    """A repository that the project may push to."""
    give_token(team, host.url)
    return host.repo({"README.md": README, "src/tide.py": "WAIT = 10\n"})
