"""Sets Django up and migrates, for the commands that need the database."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

import click
import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from reviewapp.errors import Refusal

SCHEMA_LOCK = int.from_bytes(b"galley")
DRIVERS = {"GALLEY_DATABASE_URL": ("postgres", "psycopg"), "GALLEY_BROKER_URL": ("redis", "redis")}
SHARED = {
    "GALLEY_SECRET_KEY": "or each machine would make a key of its own",
    "GALLEY_BROKER_URL": "or messages would stay on one machine's disk",
    "GALLEY_BASE_URL": "or links would lead to 127.0.0.1",
}


def use_django() -> None:
    for name, (scheme, driver) in DRIVERS.items():
        if os.environ.get(name, "").startswith(scheme) and not find_spec(driver):
            raise click.ClickException(f"{name} needs {driver}. Install Galley with its `production` extra.")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewapp.settings")
    try:
        django.setup()
    except (ImproperlyConfigured, ValueError, OSError) as error:
        raise click.ClickException(f"The settings cannot be used: {error}") from None


def require_shared_settings() -> None:
    """Refuse to start on PostgreSQL without the settings that several machines must share."""
    missing = [f"Set {name}, {why}." for name, why in SHARED.items() if not os.environ.get(name)]
    if settings.DATABASE_URL and missing:
        raise click.ClickException(
            "\n".join(["Separate services on PostgreSQL need more settings.", *missing])
        )


def use_django_in_service() -> None:
    """Set Django up to log each request and job, unless the operator chose a level."""
    os.environ.setdefault("GALLEY_LOG_LEVEL", "INFO")
    use_django()


def prepare_service() -> None:
    use_django_in_service()
    require_ready()


def require_ready() -> None:
    require_shared_settings()
    require_migrated()
    connection.close()


def require_migrated() -> None:
    with clear_errors():
        if is_behind():
            raise click.ClickException("The database is not up to date. Run `galley migrate` first.")


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate() -> None:
    with clear_errors(), schema_lock():
        if is_behind():  # which is far quicker to ask than `migrate` is to do nothing
            call_command("migrate", interactive=False, verbosity=0)


@contextmanager
def clear_errors() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        raise click.ClickException(f"The database cannot be used: {error}") from None
    except (Refusal, OSError) as error:
        raise click.ClickException(str(error)) from None


@contextmanager
def schema_lock() -> Iterator[None]:
    """Hold a lock that lets one process migrate at a time, on whichever machine."""
    if connection.vendor == "sqlite":
        with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    holder = connection.copy()
    try:
        holder.cursor().execute("SELECT pg_advisory_lock(%s)", [SCHEMA_LOCK])
        yield
    finally:
        holder.close()
