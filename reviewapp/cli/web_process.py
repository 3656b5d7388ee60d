"""A web process that gives its memory back when it has no work.

A forked process shares its parent's memory until it writes to it, and Python writes to whatever it reads.
After a few pages, that is about 35 MiB. So an idle one ends, and Gunicorn forks another in its place.
"""

import time
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

from reviewapp.engine.calls import sandboxes
from reviewapp.engine.sandbox import IDLE_SECONDS
from reviewapp.web.middleware import PROBES

POLL = "/pulse"


class WebProcess(ThreadWorker):  # type: ignore[misc]  # it has no types
    worked_at: float | None = None

    def handle_request(self, req: Any, conn: Any) -> Any:
        try:
            return super().handle_request(req, conn)
        finally:
            if not (req.path in PROBES or req.path.endswith(POLL)):  # these come all night too
                self.worked_at = time.monotonic()

    def notify(self) -> None:
        """Gunicorn calls this every second, from the thread that accepts, so no request can be cut off."""
        if self.worked_at and not self.nr_conns and time.monotonic() - self.worked_at > IDLE_SECONDS:
            sandboxes.stop_idle()
            raise SystemExit
        super().notify()
