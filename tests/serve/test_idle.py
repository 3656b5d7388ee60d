"""What an idle server gives back."""

import shutil
import subprocess
import sys

import httpx
import pytest

from tests.support.server import Server, checked
from tests.support.waiting import wait_for

IMPATIENT = f"""#!{sys.executable}
from reviewapp.cli import main
from reviewapp.engine import sandbox

sandbox.IDLE_SECONDS = 1
main()
"""


def processes(server):
    """Each one's parent and command, by its id."""
    rows = subprocess.run(["ps", "-wwAo", "pgid=,pid=,ppid=,args="], capture_output=True, text=True).stdout
    cells = (row.split(maxsplit=3) for row in rows.splitlines())
    return {pid: rest for group, pid, *rest in cells if int(group) == server.process.pid}


@pytest.mark.skipif(not shutil.which("ps"), reason="There is no ps to list processes with.")
def test_a_web_process_that_is_only_probed_is_replaced_and_its_sandboxes_end(tmp_path):
    galley = tmp_path / "galley"
    galley.write_text(IMPATIENT)
    galley.chmod(0o700)
    server = Server(tmp_path, galley=galley, stack="embedded", WEB_PROCESSES="1").migrated()
    with server, server.api("writer@example.com") as api:
        api.post("/projects", json={"slug": "docs", "name": "Docs"}).raise_for_status()
        files = [{"path": "README.md", "content": "Some words.\n"}]
        api.post("/projects/docs/reviews", json={"files": files}).raise_for_status()
        review = "/projects/docs/reviews/1"
        checked(api, review)
        suggestion = {"path": "README.md", "start": 0, "end": 4, "suggestion": "Other"}
        api.post(f"{review}/threads", json=suggestion).raise_for_status()
        running = processes(server)
        [web] = (pid for pid, (_, command) in running.items() if command.startswith("gunicorn: worker"))
        used = {web, *(pid for pid, (parent, _) in running.items() if parent == web)}
        assert len(used) > 1

        def is_replaced():
            httpx.get(f"{server.url}/healthz", trust_env=False).raise_for_status()
            return used.isdisjoint(processes(server))

        wait_for(is_replaced)
        assert len(api.get(f"{review}/threads").json()["results"]) == 1
    assert "ERROR" not in server.log.read_text()
