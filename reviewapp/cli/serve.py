"""`galley serve`: the web app, a worker and the scheduler.

This process loads the code once and forks the others, so they start at once and share its memory.
"""

import ctypes
import gc
import os
import platform
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection, HTTPException
from multiprocessing.context import ForkProcess

import click
from django.db import connection, connections

from reviewapp.cli import services
from reviewapp.cli.django_setup import clear_errors, migrate, schema_lock, use_django
from reviewapp.cli.new_database import create_if_empty
from reviewapp.cli.supervisor import STOP_SIGNALS, Supervisor
from reviewapp.lib.environment import data_dir

START_SECONDS = 120
M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8  # from malloc.h
EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# httpx, requests, Django and its REST framework import these if they can, for what Galley does not use.
OPTIONAL = ("httpx._main", "charset_normalizer", "django.contrib.postgres.fields", "docutils", "markdown")


@click.command("serve")
@services.host_option
@services.port_option
def command(host: str, port: int) -> None:
    """Run the web app, a worker and the scheduler."""
    listener = services.listen(host, port)
    name = socket.gethostname() if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    os.environ.setdefault("GALLEY_BASE_URL", f"http://{name}:{port}")
    link = _prepare()
    stop = threading.Event()
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: stop.set())
    parts = {"web app": partial(_serve_pages, listener), "worker": partial(_work, listener)}
    with Supervisor(parts) as supervisor:
        deadline = time.monotonic() + START_SECONDS
        while not (_is_healthy(EVERY_ADDRESS.get(host, host), port) or stop.wait(0.02)):
            if (failed := supervisor.ended()) or time.monotonic() > deadline:
                raise click.ClickException(f"The {failed[0] if failed else 'worker'} did not start.")
        if not stop.is_set():
            click.echo(f"Galley is running, with its data in {data_dir()}. Ctrl+C stops it. Open:\n")
            click.secho(f"    {link}\n", bold=True)
        while not stop.wait(1):
            for name in supervisor.ended():
                click.echo(f"The {name} ended, and is being started again.", err=True)
                supervisor.start(name)


def _prepare() -> str:
    """Migrate, load all that the children need, and return the link to open."""
    _keep_one_heap()
    gc.disable()  # nearly all that is made now stays, so looking for garbage only takes time
    with _hidden(OPTIONAL):
        use_django()
        migrating = ForkProcess(target=_migrate)  # beside the imports, and its memory ends with it
        migrating.start()
        from reviewapp import tasks, wsgi  # noqa: F401
        from reviewapp.accounts.setup import first_link
        from reviewapp.jobs.handlers import handlers
        from reviewapp.models.operations import Presence

        handlers()
    migrating.join()
    if migrating.exitcode:
        raise SystemExit(1)  # it has said why
    Presence.objects.filter(name__startswith=f"{socket.gethostname()}:").delete()  # left by a crash
    link = first_link()
    connections.close_all()
    gc.freeze()  # or the collector would write to the shared pages, and unshare them
    gc.enable()
    return link


def _keep_one_heap() -> None:
    """Have glibc give freed memory back. It would keep a heap for each thread, at the largest that it was."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 2**17)


@contextmanager
def _hidden(modules: Sequence[str]) -> Iterator[None]:
    """Make importing these modules fail, for a while."""
    sys.modules.update(dict.fromkeys(modules))  # type: ignore[arg-type]
    yield
    for name in modules:
        del sys.modules[name]


def _migrate() -> None:
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    try:
        with clear_errors(), schema_lock():
            create_if_empty(connection)
        migrate()
    except click.ClickException as error:
        error.show()
        raise SystemExit(1) from None


def _serve_pages(listener: socket.socket) -> None:
    with _metrics_saved():
        services.web(listener)


def _work(listener: socket.socket) -> None:
    listener.close()
    with _metrics_saved():
        services.worker(with_scheduler=True)


@contextmanager
def _metrics_saved() -> Iterator[None]:
    """A forked process ends without running `atexit`, which saves them otherwise."""
    from reviewapp.lib import metrics

    try:
        yield
    finally:
        metrics.save()


def _is_healthy(host: str, port: int) -> bool:
    connection = HTTPConnection(host, port, timeout=2)
    try:
        connection.request("GET", "/healthz", headers={"Host": "localhost"})
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
