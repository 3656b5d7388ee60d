"""Lets some of a worker's threads keep their database connection between tasks.

Connecting costs PostgreSQL more than most tasks do. If every thread kept one, two workers could use up its
default limit of 100.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import close_old_connections, connections

MOST_KEPT = 10

_places = threading.Semaphore(MOST_KEPT)
_thread = threading.local()


@contextmanager
def reusing_connection() -> Iterator[None]:
    """Run a task. A connection that is kept afterwards is tested before its next use."""
    try:
        yield
    finally:
        _thread.keeps_one = getattr(_thread, "keeps_one", False) or _places.acquire(blocking=False)
        if _thread.keeps_one:
            close_old_connections()
        else:
            connections.close_all()
