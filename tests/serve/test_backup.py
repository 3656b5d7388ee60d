"""`galley backup` and `galley restore`, across releases and databases."""

import json
import stat
import threading
import zipfile
from pathlib import Path

import httpx
import pytest

from tests.support import services
from tests.support.server import Server

RELEASES = sorted(Path(__file__).with_name("backups").glob("*.zip"))
REMAKE = (
    "A released backup must always restore, so change the schema with a new migration. "
    "Only while this release is unpublished, make its backup again: python -m scripts.backup_fixture"
)
UNSEAL = "from reviewapp.sealing import unseal; print(unseal(Credential.objects.get().secret))"
needs_services = pytest.mark.skipif(not services.are_installed(), reason="PostgreSQL or Redis is missing.")


def restore(server, backup):
    done = server.call("restore", backup)
    assert done.returncode == 0, f"{REMAKE}\n{done.stderr}"
    return done.stderr


def parts_of(backup):
    with zipfile.ZipFile(backup) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows_of(backup):
    return {
        name: sorted(json.dumps(json.loads(line), sort_keys=True) for line in lines.splitlines())
        for name, lines in parts_of(backup).items()
        if name.startswith("tables/")
    }


def like(now, then):
    """`now`, less the fields and the rows that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: like(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list):
        return [like(*pair) for pair in zip(now, then, strict=False)]
    return now


@pytest.mark.parametrize("backup", RELEASES, ids=lambda path: path.stem)
def test_every_releases_backup_opens_whole_and_is_saved_again_while_people_write(backup, tmp_path):
    expected = json.loads(backup.with_suffix(".json").read_text())
    server = Server(tmp_path, stack="embedded")
    assert restore(server, backup) == ""
    assert server.run("manage", "shell", "-c", UNSEAL).split()[-1] == expected["sealed"]
    headers = {"Authorization": expected["authorization"]}
    with server, httpx.Client(base_url=f"{server.url}/api/v1", headers=headers, trust_env=False) as api:
        for path, then in expected["answers"].items():
            now = json.loads(api.get(path).text.replace(server.url, expected["base_url"]))
            assert like(now, then) == then, path
        assert "slow job" in api.get("/projects/docs/published/README.md").content.decode("utf-16")
        assert [found["number"] for found in api.get("/projects/docs/reviews?q=tidewatch").json()["results"]]
        assert "in use" in server.call("restore", backup).stderr

        saving = threading.Thread(target=server.run, args=["backup", tmp_path / "live.zip"])
        saving.start()
        while saving.is_alive():
            api.post("/projects/docs/reviews/2/threads", json={"body": "Meanwhile"}).raise_for_status()
    assert stat.S_IMODE((tmp_path / "live.zip").stat().st_mode) == 0o600
    server.run(
        "restore", tmp_path / "live.zip", DATA_DIR=str(tmp_path / "other")
    )  # which tests every reference


@needs_services
def test_sqlite_moves_to_postgresql_and_back_unchanged(tmp_path):
    sqlite, key = Server(tmp_path, stack="embedded"), parts_of(RELEASES[-1])["secret_key"].decode()
    restore(sqlite, RELEASES[-1])
    sqlite.run("backup", "first.zip")
    with services.Postgres() as postgres:
        there = {"DATABASE_URL": postgres.url, "DATA_DIR": str(tmp_path / "there"), "SECRET_KEY": "another"}
        server = Server(tmp_path, stack="embedded", **there)
        assert "unzip -p first.zip secret_key" in restore(server, "first.zip")
        server.run("backup", "second.zip", "--without-key", SECRET_KEY=key)
        with postgres.connect() as database:
            for table in ("review", "event", "comment", "user"):
                next_id = f"nextval(pg_get_serial_sequence('reviewapp_{table}', 'id'))"
                assert database.execute(
                    f"SELECT {next_id} > (SELECT max(id) FROM reviewapp_{table})"
                ).fetchone()[0]
    assert "secret_key" not in parts_of(tmp_path / "second.zip")
    back = Server(tmp_path, stack="embedded", DATA_DIR=str(tmp_path / "back"))
    assert "left out" in restore(back, "second.zip")
    back.run("backup", "third.zip")
    assert (
        rows_of(tmp_path / "first.zip") == rows_of(tmp_path / "second.zip") == rows_of(tmp_path / "third.zip")
    )


def test_a_backup_from_before_a_migration_is_migrated_even_into_newer_tables(tmp_path):
    server = Server(tmp_path, stack="embedded")
    restore(server, RELEASES[-1])
    server.run("manage", "migrate", "socialaccount", "0003")  # the next adds columns
    server.run("backup", "old.zip")
    newer = Server(tmp_path, stack="embedded", DATA_DIR=str(tmp_path / "newer"))
    newer.run("migrate")
    restore(newer, "old.zip")
    newer.run("manage", "migrate", "--check")
    assert "Docs" in newer.run("manage", "dumpdata", "reviewapp.project")
