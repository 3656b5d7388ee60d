"""The last release is stopped while it is busy, and this checkout takes over its data."""

import atexit
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.drills.clients import under_load
from benchmarks.drills.scene import Scene, staged
from benchmarks.speed.site import ROOT, Site
from tests.support.server import GALLEY, Server
from tests.support.waiting import is_listening, wait_for

RELEASE = "4094061"  # 0.1.0
BUSY_SECONDS = 30
RENDER_SECONDS = 300


def upgrade(stack: str) -> Scene:
    with staged(stack, start=_running_release) as scene:
        server, clients = scene.server, scene.clients[:6]
        for client in clients:
            client.uses_every_feature = False
        with under_load(clients):
            time.sleep(BUSY_SECONDS)
        server.kill()  # with jobs half done
        _start_web_alone(server)
        with under_load(clients):  # so that more jobs pile up
            time.sleep(BUSY_SECONDS / 3)
        server.kill()
        server.processes.clear()
        before = _row_counts(server)
        scene.expect(before["reviewapp.job"], "No job was queued.")

        server.galley, server.environment["PYTHONPATH"] = GALLEY, str(ROOT)
        server.run("migrate")
        after = _row_counts(server)
        fewer = [table for table, count in before.items() if after.get(table, 0) < count]
        scene.expect(not fewer, f"Migrating lost rows of {', '.join(fewer)}.")
        scene.notes.append(f"{sum(before.values()):,} rows, with {before['reviewapp.job']} queued jobs")
        server.start()
        _use_old_reviews(scene)
        for client in clients:
            client.uses_every_feature = True
        with under_load(clients):
            time.sleep(BUSY_SECONDS / 3)
    return scene


def _start_web_alone(server: Any) -> None:
    services, server.commands = server.commands, {"web": ["web", "--port", str(server.port)]}
    server.processes.clear()
    server.start_service("web")
    server.commands = services
    wait_for(lambda: is_listening(server.port))


def _row_counts(server: Any) -> dict[str, int]:
    server.run("backup", path := server.folder / "backup.zip")
    with zipfile.ZipFile(path) as backup:
        tables = json.loads(backup.read("manifest.json"))["tables"]
    return {label.lower(): table["rows"] for label, table in tables.items()}


def _use_old_reviews(scene: Scene) -> None:
    """With a session from before. A worker may first have to render each page again."""
    client = scene.clients[0]
    end = time.monotonic() + RENDER_SECONDS
    for number in sorted({write.review for write in scene.ledger.writes} - {0}):
        while (page := client.send("GET", f"/p/docs/{number}/", headers=client.cookies)) and page.is_success:
            if "Writer 0" in page.text or time.monotonic() > end:
                break
            time.sleep(1)
        scene.expect(page and page.is_success and "Writer 0" in page.text, f"Review {number} does not open.")


@cache
def _release() -> Path:
    """The release's checkout, installed in its `.venv`. `GALLEY_TEST_RELEASE` names one that is ready."""
    if ready := os.environ.get("GALLEY_TEST_RELEASE"):
        return Path(ready)
    folder = Path(tempfile.mkdtemp(prefix="galley-release-"))
    atexit.register(shutil.rmtree, folder)
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    subprocess.run([sys.executable, "-m", "venv", ".venv"], cwd=folder, check=True)
    install = [".venv/bin/pip", "install", "--quiet", "-c", "requirements-dev.txt", ".[production]"]
    subprocess.run(install, cwd=folder, check=True)
    return folder


class _ReleaseSite(Site):
    def inside(self, module: str, *arguments: str) -> str:
        command = [str(_release() / ".venv/bin/python"), "-m", "benchmarks.speed.inside", module, *arguments]
        return subprocess.check_output(command, env=self.server.environment, cwd=_release(), text=True)


@contextlib.contextmanager
def _running_release(stack: str, **options: Any) -> Iterator[Site]:
    with tempfile.TemporaryDirectory(prefix="galley-upgrade-") as folder:
        server = Server(folder, galley=_release() / ".venv/bin/galley", stack=stack, **options)
        server.environment["DJANGO_SETTINGS_MODULE"] = "reviewapp.settings"
        with server:
            yield _ReleaseSite(server)
