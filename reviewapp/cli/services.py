"""Runs the web app, a worker or the scheduler in this process, once Django is set up."""

import os
import socket
import warnings
from collections.abc import Sequence
from typing import Any

import click
from gunicorn.app.base import BaseApplication
from setproctitle import setproctitle

host_option = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
port_option = click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))


class Gunicorn(BaseApplication):  # type: ignore[misc]  # it has no types
    def __init__(self, listener: socket.socket) -> None:
        self.listener = listener
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.listener.detach()}",
            "proc_name": "galley",
            "workers": int(os.environ.get("GALLEY_WEB_PROCESSES", "2")),
            "worker_class": "reviewapp.cli.web_process.WebProcess",
            "threads": 8,
            "preload_app": True,  # the processes then share most of their memory
            "graceful_timeout": 5,
            "loglevel": "warning",
            "control_socket_disable": True,  # it would write outside the data folder
            "on_starting": _log_through_django,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from reviewapp.wsgi import application

        return application


def _log_through_django(server: Any) -> None:
    """Send Gunicorn's own errors through Django's logging, which formats them and hides secrets."""
    server.log.error_log.handlers.clear()
    server.log.error_log.propagate = True


def web(listener: socket.socket) -> None:
    Gunicorn(listener).run()


def worker(lanes: Sequence[str] = (), *, with_scheduler: bool = False) -> None:
    """With no `lanes`, it serves them all. `tasks.start` reads both options."""
    alone = dict.fromkeys(("without_gossip", "without_mingle", "without_heartbeat"), True)
    service = _celery("worker").Worker(quiet=True, lanes=lanes, with_scheduler=with_scheduler, **alone)
    service.start()
    raise SystemExit(service.exitcode)


def beat() -> None:
    app = _celery("beat")
    app.Beat(quiet=True, scheduler=app.conf.beat_scheduler).run()


def _celery(role: str) -> Any:
    """Return the app, to be started from Python: Celery's own command loads 10 MiB more, for its shell."""
    from reviewapp.celery import app

    # Celery's advice to root, to pass --uid, does not fit these commands.
    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    setproctitle(f"celery: {role} [galley]")
    return app


def listen(host: str, port: int) -> socket.socket:
    """Open the socket first, so that a busy port is reported at once and requests queue during start-up."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
        raise click.ClickException(
            f"Cannot listen on {host}:{port}: {reason}. Try --port or --host."
        ) from None
