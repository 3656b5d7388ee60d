"""`galley doctor`: tests each thing that the server depends on, and says how to mend it."""

import shutil
import time
from collections.abc import Callable

import click
from django.conf import settings
from django.db import Error, connection, transaction

from reviewapp.cli.django_setup import is_behind, use_django
from reviewapp.errors import Refusal
from reviewapp.lib.limits import MIB
from reviewapp.lib.logs import without_secrets
from rules.errors import RulesError

LEAST_FREE = 500 * MIB
LONGEST_WAIT = 300


class Problem(Exception):
    pass


@click.command("doctor")
def command() -> None:
    """Test the database, broker, workers, mail, Git and Vale. Exits with 1 if any fails."""
    use_django()
    tests = {"disk": _disk, "database": _database, "broker": _broker, "worker": _worker}
    tests |= {"scheduler": _scheduler, "mail": _mail, "replies": _replies, "git": _git}
    tests |= {"vale": _vale, "spelling": _spelling}
    if settings.OIDC_URL:
        tests["sign-on"] = _sign_on
    if settings.LANGUAGE_MODEL:
        tests["model"] = _model
    passed = [_report(name, test) for name, test in tests.items()]
    raise SystemExit(0 if all(passed) else 1)


def _report(name: str, test: Callable[[], str]) -> bool:
    try:
        has_passed, words = True, test()
    except (Problem, Refusal) as problem:
        has_passed, words = False, str(problem)
    except Error:
        has_passed, words = False, "This cannot be tested until the database works."
    mark = click.style("ok  ", fg="green") if has_passed else click.style("FAIL", fg="red")
    click.echo(f"{mark} {name:<10}{without_secrets(' '.join(words.split()))}")
    return has_passed


def _disk() -> str:
    free = shutil.disk_usage(settings.DATA_DIR).free
    if free < LEAST_FREE:
        raise Problem(f"Only {free // MIB:,} MiB is free in {settings.DATA_DIR}. Make room there.")
    return f"{free // MIB:,} MiB is free in {settings.DATA_DIR}."


def _database() -> str:
    from reviewapp.models.operations import Presence

    try:
        if is_behind():
            raise Problem("Its tables are not up to date. Run `galley migrate`.")
        with transaction.atomic():
            Presence.objects.create(name="doctor", at="2000-01-01T00:00Z")
            transaction.set_rollback(True)
    except Error as error:
        setting = (
            "GALLEY_DATABASE_URL, and that the server runs" if settings.DATABASE_URL else "GALLEY_DATA_DIR"
        )
        raise Problem(f"Check {setting}. It said: {error}") from None
    return f"{connection.display_name} is up to date, and can be written to."


def _broker() -> str:
    from reviewapp.celery import app

    broker = app.connection_for_write(connect_timeout=5, transport_options={"confirm_publish": True})
    try:
        broker.ensure_connection(max_retries=0)
        app.send_task(
            "galley.work", ["quick"], queue="quick", connection=broker, confirm_timeout=5, retry=False
        )
    except Exception as error:  # each transport has errors of its own
        advice = "Check GALLEY_BROKER_URL, and that the broker runs with memory and disk to spare."
        raise Problem(f"{advice} It said: {error}") from None
    finally:
        broker.collect()  # a polite close would wait for RabbitMQ, which stops reading during an alarm
    return "It took a message."


def _worker() -> str:
    from reviewapp.ops.queries import queues, workers

    lanes = queues()
    if unserved := ",".join(queue.lane for queue in lanes if not queue.workers):
        start = (
            "`galley serve` or `galley worker`" if not workers() else f"`galley worker --lanes {unserved}`"
        )
        raise Problem(f"No worker serves {unserved.replace(',', ', ')}. Start {start}.")
    if (slowest := max(lanes, key=lambda queue: queue.wait_seconds)).wait_seconds > LONGEST_WAIT:
        raise Problem(
            f"A job has waited {slowest.wait_seconds:,} s. Add `galley worker --lanes {slowest.lane}`."
        )
    return f"Every lane is served. Workers: {workers().count()}. Failed jobs: {sum(q.failed for q in lanes)}."


def _scheduler() -> str:
    from reviewapp.celery import SWEEP_SECONDS
    from reviewapp.ops.queries import scheduler_is_up

    deadline = time.monotonic() + 2 * SWEEP_SECONDS  # it may only just have started
    while not scheduler_is_up() and time.monotonic() < deadline:
        time.sleep(0.5)
    if not scheduler_is_up():
        raise Problem(
            "No sweep has reached a worker for 30 s. Start `galley beat`, with the workers' broker."
        )
    return "Its sweeps pass through the broker to a worker."


def _mail() -> str:
    from reviewapp.mail.diagnostics import sending_problem

    if settings.MAIL_IS_KEPT and settings.DATABASE_URL:
        raise Problem("Mail stays on the disk of the worker that wrote it. Set GALLEY_EMAIL_URL.")
    if settings.MAIL_IS_KEPT:
        return "It is kept in the admin's Mailbox. Set GALLEY_EMAIL_URL to send it."
    if problem := sending_problem():
        raise Problem(problem)
    return f"{settings.EMAIL_HOST} lets Galley in."


def _replies() -> str:
    from reviewapp.mail.diagnostics import receiving_problem

    if problem := receiving_problem():
        raise Problem(problem)
    return (
        "The mailbox opens." if settings.IMAP_SERVER else "No mailbox is polled. GALLEY_IMAP_URL names one."
    )


def _sign_on() -> str:
    from reviewapp.accounts.adapters import provider_problem

    if problem := provider_problem():
        raise Problem(problem)
    return "The provider answers. Only signing in tests the client's id and secret."


def _model() -> str:
    from reviewapp.engine import language_model

    try:
        language_model.load(language_model.locate(settings.LANGUAGE_MODEL))
    except RulesError as error:
        raise Problem(error.message) from None
    return f"{settings.LANGUAGE_MODEL} loads."


def _git() -> str:
    from reviewapp.git.command import check_version

    version = check_version()
    if not shutil.which("ssh"):
        raise Problem("Deploy keys need ssh. Install the OpenSSH client.")
    return f"{version.capitalize()} runs, and ssh is there for deploy keys."


def _vale() -> str:
    from reviewapp.models import CheckRun, Review, ValePackage
    from rules.checks.vale import landlock, program
    from rules.checks.vale.setup import Setup

    if not program.find("vale"):
        waiting = CheckRun.objects.filter(
            error__contains=program.NOT_INSTALLED,
            revision__in=Review.objects.filter(state__in=Review.ACTIVE).values("newest"),
        )
        if waiting.exists() or ValePackage.objects.exists():
            raise Problem(f"A project needs it. {program.NOT_INSTALLED}")
        return f"No project needs it yet. {program.NOT_INSTALLED}"
    setup = Setup.of(".vale.ini", {".vale.ini": "[*]\nBasedOnStyles = Vale\n"})
    needs = {"asciidoctor": ("AsciiDoc", "a.adoc"), "mdx2vast": ("MDX", "a.mdx")}
    lacks = {name: syntax for name, (syntax, _) in needs.items() if not program.find(name)}
    names = ["a.md", "a.rst", *(file for name, (_, file) in needs.items() if name not in lacks)]
    outcome = program.run(setup, dict.fromkeys(names, "It is is a test.\n"), 60)
    if outcome.problems or outcome.alerts.keys() != set(names):
        raise Problem(f"Galley needs Vale 3. {' '.join(outcome.problems) or 'This one missed a mistake.'}")
    how = "under Landlock" if landlock.is_available() else "but this system has no Landlock to confine it"
    return f"It runs, {how}." + "".join(f" For {syntax} it needs {name}." for name, syntax in lacks.items())


def _spelling() -> str:
    from rules.languages.detection import name_of
    from rules.languages.dictionaries import installed

    names = sorted({"English", *(name_of(name.replace("_", "-")) for name in installed())})
    return f"There are dictionaries for {', '.join(names)}. Debian's hunspell packages add others."
