"""A server to break, with the people and the mail and webhook receivers round it."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

import msgspec

from benchmarks.drills.clients import Client
from benchmarks.drills.docs_site import MOST_CLIENTS
from benchmarks.drills.ledger import Ledger
from benchmarks.speed.site import PROJECT, Site, running
from rules.checks.registry import CATEGORIES
from tests.support.programs import path_of
from tests.support.services import Postgres
from tests.support.smtp import Smtp
from tests.support.web_server import WebServer


@dataclass
class Scene:
    site: Site
    clients: list[Client]
    ledger: Ledger
    smtp: Any
    web: Any
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @property
    def server(self) -> Any:
        return self.site.server

    def expect(self, is_so: object, otherwise: str) -> None:
        if not is_so:
            self.failures.append(otherwise)

    def audit(self) -> None:
        began = time.monotonic()
        self._inside("wait")
        self.notes.append(f"all work ended {time.monotonic() - began:.0f} s after the last write")
        self.ledger.mail_received = [str(message["Message-ID"]) for _, message in self.smtp.received]
        self.ledger.hooks_received = [headers["webhook-id"] for headers, _ in self.web.posted]
        self.failures += json.loads(self._inside("audit"))
        dishonest = {
            status: count for status, count in self.ledger.tally.items() if status >= 500 and status != 503
        }
        self.expect(not dishonest, f"The server answered {dishonest}.")

    def _inside(self, task: str) -> bytes:
        command = [sys.executable, "-m", "benchmarks.drills.inside", task]
        return subprocess.check_output(
            command, input=msgspec.json.encode(self.ledger), env=self.server.environment
        )


@contextlib.contextmanager
def staged(
    stack: str,
    disk: str | None = None,
    *,
    people: int = MOST_CLIENTS,
    start: Callable[..., contextlib.AbstractContextManager[Site]] = running,
    **settings: str,
) -> Iterator[Scene]:
    """The database is on `disk`, if one is given."""
    with contextlib.ExitStack() as made:
        smtp, web, options = Smtp().start(), made.enter_context(WebServer()), dict[str, Any](settings)
        made.callback(smtp.stop)
        folders = [os.environ["PATH"], str(Path(path_of("vale")).parent)]
        made.enter_context(mock.patch.dict(os.environ, PATH=os.pathsep.join(folders)))
        options |= {"EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}", "ALLOWED_NETWORKS": "127.0.0.1"}
        if stack != "embedded":
            options |= {"workers": ("", ""), "postgres": made.enter_context(Postgres(disk, durable=True))}
        elif disk:
            options["DATA_DIR"] = f"{disk}/galley"
        site, ledger = made.enter_context(start(stack, MAIL_BATCH_SECONDS="2", **options)), Ledger()
        team = site.team(people)
        clients = [Client(site.server.url, person, ledger, number) for number, person in enumerate(team)]
        for person in team[1:]:
            team[0].api(f"{PROJECT}/members", email=person.email, role="writer")
        assert clients[0].call("PATCH", "", json={"approvals_needed": 0, "optional_jobs": CATEGORIES})
        team[0].api(f"{PROJECT}/webhooks", url=web.serve("/hook"))
        try:
            yield (scene := Scene(site, clients, ledger, smtp, web))
            scene.audit()
        finally:
            Path(tempfile.gettempdir(), "galley-drill.log").write_bytes(site.server.log.read_bytes())
