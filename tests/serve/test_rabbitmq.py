"""Separate services with RabbitMQ as the broker: the core loop, and short forms of two drills."""

import time

import psycopg
import pytest

from benchmarks.drills.clients import under_load
from benchmarks.drills.faults import kill_processes, wipe_broker
from benchmarks.drills.scene import staged
from tests.support.server import checked
from tests.support.waiting import wait_for

REVIEW = "/projects/docs/reviews/1"


def has_swept(server, since):
    """Unlike jobs, which workers also poll for, a sweep arrives only through the broker."""
    with psycopg.connect(server.environment["GALLEY_DATABASE_URL"]) as database:
        rows = database.execute("SELECT at FROM reviewapp_presence WHERE name = 'scheduler'")
        return any(at.timestamp() > since for (at,) in rows)


@pytest.mark.needs("postgres", "rabbitmq-server", "vale", "de_DE.dic")
def test_nothing_is_lost_when_the_broker_is_wiped_and_processes_are_killed():
    with staged("rabbitmq", people=3) as scene:
        server, writer = scene.server, scene.clients[0]
        with server.broker.connect() as connection:
            assert int(connection.server_properties["version"].split(".")[0]) >= 4
        review = writer.open()
        for act in (writer.comment, writer.type, writer.apply, writer.save):
            act(*review)
        checked(writer.http, f"/api/v1{REVIEW}")
        writer.merge(*review)
        assert scene.ledger.acknowledged == 6
        wait_for(lambda: has_swept(server, 0))

        with under_load(scene.clients):
            kill_processes(scene, 2)
            wipe_broker(scene, 1)
        since = time.time()
        wait_for(lambda: has_swept(server, since), 120)

        server.broker.run_out_of_disk()
        assert writer.open()  # and the audit finds that its checks ran
        assert "memory and disk to spare" in server.call("doctor").stdout
        assert server.broker.password not in server.log.read_text()
    assert scene.failures == []
