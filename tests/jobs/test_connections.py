import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from reviewapp.jobs import connections
from reviewapp.models import Job


@pytest.mark.django_db(transaction=True)
def test_only_some_threads_keep_their_connection_and_those_keep_it_after_every_task(monkeypatch):
    monkeypatch.setattr(connections, "_places", threading.Semaphore(2))
    together = threading.Barrier(5, timeout=30)

    def run_tasks(_):
        together.wait()
        is_open = []
        for _ in range(3):
            with connections.reusing_connection():
                Job.objects.exists()
            is_open.append(connection.connection is not None)
        connection.close()
        return is_open

    with ThreadPoolExecutor(5) as threads:
        assert sorted(threads.map(run_tasks, range(5))) == 3 * [[False] * 3] + 2 * [[True] * 3]
