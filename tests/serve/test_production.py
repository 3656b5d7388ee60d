"""Separate services that share PostgreSQL and Redis, and no disk."""

import json
import signal
import subprocess
import time

import httpx
import psycopg
import pytest
from celery import Celery

from tests.support.server import Server, checked
from tests.support.smtp import Smtp
from tests.support.waiting import free_port, wait_for

TOKEN = "the-token-for-metrics"
pytestmark = pytest.mark.needs("postgres", "redis-server")


@pytest.fixture(scope="module")
def post_office():
    smtp = Smtp().start()
    yield smtp
    smtp.stop()


@pytest.fixture(scope="module")
def server(tmp_path_factory, post_office):
    folder, mail = tmp_path_factory.mktemp("server"), f"smtp://127.0.0.1:{post_office.port}"
    with Server(
        folder,
        stack="production",
        workers=["documents,links,quick", "mail"],
        EMAIL_URL=mail,
        METRICS_TOKEN=TOKEN,
    ) as server:
        yield server


@pytest.fixture(scope="module")
def api(server):
    with server.api("writer@example.com") as api:
        api.post("/projects", json={"slug": "docs"}).raise_for_status()
        yield api


def upload(api, **more):
    body = {"files": [{"path": "README.md", "content": "It works accross clusters.\n"}], **more}
    made = api.post("/projects/docs/reviews", json=body).raise_for_status()
    return f"/projects/docs/reviews/{made.json()['number']}"


def status(server, path):
    return httpx.get(server.url + path, trust_env=False, timeout=30).status_code


def test_a_lane_has_its_own_queue_and_waits_for_a_worker_that_serves_it(server, api, post_office):
    server.kill("worker2")
    assert checked(api, upload(api, reviewers=["first@example.com"]))["checks"]["state"] == "found"
    broker = server.broker.connect()
    assert broker.llen("mail") > 0
    server.start_service("worker2")
    post_office.wait("first@example.com", "asked you to review")
    wait_for(lambda: broker.llen("mail") == broker.llen("documents") == 0)


def test_a_worker_does_not_connect_for_each_message_and_replaces_connections_that_were_cut(server, api):
    broker, count = server.broker.connect(), 60
    with (
        psycopg.connect(server.environment["GALLEY_DATABASE_URL"], autocommit=True) as database,
        Celery(set_as_current=False, broker=server.broker.url) as sender,
    ):
        sessions = "SELECT sessions FROM pg_stat_database WHERE datname = current_database()"
        (before,) = database.execute(sessions).fetchone()
        for _ in range(count):
            sender.send_task("galley.work", args=["quick"], queue="quick")
            wait_for(lambda: broker.llen("quick") == 0)
        (after,) = database.execute(sessions).fetchone()
        assert after - before < count / 2
        database.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    assert checked(api, upload(api))["checks"]["state"] == "found"


def test_work_goes_on_while_the_broker_hangs_and_messages_flow_again_after_it_is_wiped(server, api):
    api.timeout = 5  # less than the wait for a socket
    server.broker.process.send_signal(signal.SIGSTOP)
    assert checked(api, upload(api))["checks"]["state"] == "found"
    api.timeout = 60
    server.broker.wipe()
    assert checked(api, upload(api))["checks"]["state"] == "found"
    server.broker.start()
    since = time.time()

    def has_swept():
        with psycopg.connect(server.environment["GALLEY_DATABASE_URL"]) as database:
            rows = database.execute("SELECT at FROM reviewapp_presence WHERE name = 'scheduler'")
            return any(at.timestamp() > since for (at,) in rows)

    wait_for(has_swept)


def test_without_its_database_it_says_so_and_then_recovers(server, api):
    server.postgres.crash()
    answer = api.get("/projects")
    assert (answer.status_code, answer.json()["code"]) == (503, "database_unavailable")
    assert answer.headers["Retry-After"]
    with httpx.Client(base_url=server.url, cookies={"sessionid": "a" * 32}, trust_env=False) as browser:
        page, fragment = browser.get("/"), browser.get("/", headers={"HX-Request": "true"})
    for each, is_whole in ((page, True), (fragment, False)):
        assert (each.status_code, "<html" in each.text) == (503, is_whole)
        assert "cannot use its database" in each.text
    assert [status(server, path) for path in ("/livez", "/readyz", "/healthz")] == [200, 503, 503]
    server.postgres.start()
    assert checked(api, upload(api))["checks"]["state"] == "found"
    assert [status(server, path) for path in ("/livez", "/readyz", "/healthz")] == [200, 200, 200]


@pytest.mark.needs("vale", "de_DE.dic")
def test_the_doctor_says_what_is_wrong_and_what_to_do(server):
    done = server.call("doctor", BROKER_URL=f"redis://:hunter2@127.0.0.1:{free_port()}")
    failed = {line.split()[1]: line for line in done.stdout.splitlines() if line.startswith("FAIL")}
    assert (done.returncode, set(failed) - {"disk"}) == (1, {"broker", "worker"}), done.stdout
    assert "galley worker --lanes hooks,git" in failed["worker"]
    assert "ok   vale      It runs" in done.stdout
    assert "German" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr


def test_metrics_and_logs_cover_every_process(server, api):
    checked(api, upload(api))
    headers = {"Authorization": f"Bearer {TOKEN}"}
    counted = 'galley_job_attempts_total{kind="prepare",outcome="done"}'
    wait_for(lambda: counted in httpx.get(f"{server.url}/metrics", headers=headers, trust_env=False).text)
    id = api.get("/me").headers["X-Request-ID"]
    wait_for(lambda: all(part in server.log.read_text() for part in (id, '"job_id"')))
    log = server.log.read_text().partition("/setup/")[2].partition("\n\n")[2]  # after what `migrate` printed
    lines = [json.loads(line) for line in log.splitlines()]
    assert [line["route"] for line in lines if line.get("request_id") == id] == ["/api/v1/me"]
    assert any("job_id" in line for line in lines)
    assert not any(
        secret in log for secret in (TOKEN, server.broker.password, api.headers["Authorization"][7:])
    )


def test_a_service_refuses_settings_that_only_work_on_one_machine(server):
    done = server.call("beat", SECRET_KEY="", BROKER_URL="")
    assert done.returncode == 1
    assert "Set GALLEY_SECRET_KEY" in done.stderr
    assert "Set GALLEY_BROKER_URL" in done.stderr


def test_a_service_waits_for_migrations_which_two_machines_may_start_at_once(server):
    url = server.postgres.new_database()
    assert "galley migrate" in server.call("worker", DATABASE_URL=url).stderr
    settings = server.environment | {"GALLEY_DATABASE_URL": url}
    both = [
        subprocess.Popen([server.galley, "migrate"], env=settings | {"GALLEY_DATA_DIR": server.folder / name})
        for name in ("one", "other")
    ]
    assert [process.wait() for process in both] == [0, 0]
