"""Processes die, services stop and the disk fills, while six people work."""

import contextlib
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.drills.clients import under_load
from benchmarks.drills.pull_request import under_discussion
from benchmarks.drills.scene import Scene, staged

KILLS = 50
OUTAGE_SECONDS = 15
DISK_MIB = 256


@contextlib.contextmanager
def _at_work(stack: str, disk: str | None = None) -> Iterator[Scene]:
    with staged(stack, disk) as scene, under_discussion(scene), under_load(scene.clients[:6]):
        yield scene


def kill(stack: str) -> Scene:
    with _at_work(stack) as scene:
        kill_processes(scene, KILLS)
    return scene


def kill_processes(scene: Scene, count: int) -> None:
    chance = random.Random(0)
    for number in range(count):
        # Not before the worker has had time to claim jobs, which is when a death does harm.
        worker = await_processes(scene, "celeryd", with_child=True)
        time.sleep(chance.uniform(0, 1))
        web = await_processes(scene, "gunicorn", is_child=number % 10 != 9)
        for pid in (chance.choice(worker), chance.choice(web)):
            os.kill(pid, signal.SIGKILL)
        time.sleep(0.3)
        restart_what_died(scene)
    scene.notes.append(f"{count} workers and {count} web processes killed")


def await_processes(
    scene: Scene, *words: str, is_child: bool | None = None, with_child: bool = False
) -> list[int]:
    """The server's own processes with these words in their command."""
    for _ in range(1200):
        commands, parents = {}, {}
        for folder in scene.site.processes():
            with contextlib.suppress(OSError):
                commands[int(folder.name)] = (folder / "cmdline").read_text()
                parents[int(folder.name)] = int((folder / "stat").read_text().rpartition(")")[2].split()[1])
        named = [pid for pid in parents if all(word in commands[pid] for word in words)]
        named = [pid for pid in named if is_child in (None, parents[pid] in named)]
        if found := [pid for pid in named if not with_child or pid in parents.values()]:
            return found
        time.sleep(0.1)
    raise AssertionError(f"No {words[0]} came back.")


def restart_what_died(scene: Scene) -> None:
    """As systemd would. `galley serve` does it for its own children."""
    for name, process in scene.server.processes.items():
        if process.poll() is not None:
            scene.server.kill(name)
            scene.server.start_service(name)


def broker(stack: str) -> Scene:
    with _at_work(stack) as scene:
        wipe_broker(scene, OUTAGE_SECONDS)
    return scene


def wipe_broker(scene: Scene, seconds: float) -> None:
    before, failed = scene.ledger.acknowledged, scene.ledger.tally[503]
    if service := scene.server.broker:
        service.wipe()
        time.sleep(seconds)
        service.start()
    else:
        folder = Path(scene.server.environment["GALLEY_DATA_DIR"], "broker")
        shutil.rmtree(folder.rename(folder.with_name("wiped")))
        with contextlib.suppress(OSError):
            folder.touch()  # so that it cannot be made again
        time.sleep(seconds)
        with contextlib.suppress(OSError):
            folder.unlink()
    scene.notes.append(f"{scene.ledger.acknowledged - before} writes while it was gone")
    scene.expect(scene.ledger.tally[503] == failed, "People noticed that the broker was gone.")


def database(stack: str) -> Scene:
    with _at_work(stack) as scene:
        if postgres := scene.server.postgres:
            for stop in (postgres.stop, postgres.crash):
                stop()
                time.sleep(OUTAGE_SECONDS)
                postgres.start()
                time.sleep(OUTAGE_SECONDS)
            scene.notes.append("PostgreSQL stopped once and crashed once")
        else:  # SQLite has no server, so the nearest things are a lock that is held too long, and a power cut
            path = Path(scene.server.environment["GALLEY_DATA_DIR"], "galley.sqlite3")
            with contextlib.closing(sqlite3.connect(path, timeout=30)) as other:
                other.execute("BEGIN IMMEDIATE")
                time.sleep(40)
            time.sleep(5)
            scene.server.kill()
            restart_what_died(scene)
            scene.notes.append("SQLite locked for 40 s, then every process killed at once")
    return scene


def disk(stack: str) -> Scene:
    with _small_disk() as folder, _at_work(stack, folder) as scene:
        filler, end = Path(folder, "filler"), time.monotonic() + 120
        with filler.open("wb", buffering=0) as file:
            # A database fills its own spare room first, so big files help it along.
            while scene.ledger.tally[503] < 20 and time.monotonic() < end:
                with contextlib.suppress(OSError):
                    while file.write(bytes(4096)):
                        pass
                files = {"files": ("big.png", os.urandom(2**20))}
                scene.clients[-1].call("POST", "/reviews/2/revisions", files=files)
                time.sleep(0.5)
        filler.unlink()
        scene.expect(scene.ledger.tally[503], "The full disk was never felt.")
        if (postgres := scene.server.postgres) and not postgres.is_running:
            scene.notes.append("PostgreSQL shut itself down, and was started again")
            postgres.start()
    return scene


@contextlib.contextmanager
def _small_disk() -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="galley-disk-") as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_MIB}m", "tmpfs", folder], check=True)
        try:
            yield folder
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
