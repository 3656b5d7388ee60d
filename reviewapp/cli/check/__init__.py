"""The `galley check` command, which runs the checks with no server and no database."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

FORMATS = ("text", "json", "sarif", "github")


@click.command("check")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, allow_dash=True))
@click.option("--format", "output", type=click.Choice(FORMATS), default="text", show_default=True)
@click.option("--fix", is_flag=True, help="Apply the safe fixes, and report what is left.")
@click.option("--diff", is_flag=True, help="Print the safe fixes as a patch, and change nothing.")
@click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Use these settings, not the nearest galley.toml.",
)
@click.option("--online", is_flag=True, help="Ask whether outside links work.")
@click.option("--encoding", metavar="NAME", help="The files' encoding, where it is not evident.")
@click.option(
    "--stdin-name",
    metavar="PATH",
    default="README.md",
    show_default=True,
    help="The file that standard input stands for.",
)
@click.pass_context
def command(context: click.Context, /, paths: tuple[str, ...], **options: Any) -> None:
    """Check documents: files, folders, or - for standard input.

    Exits with 0 if there is no error, 1 if a finding is an error, and 2 if something could not be checked.
    """
    if options["diff"] and (options["fix"] or options["output"] != "text"):
        raise click.UsageError("--diff prints a patch, so it goes with neither --fix nor --format.")

    with seldom_collecting():
        from reviewapp.cli.check.run import Options, run

        context.exit(run(paths, Options(**options)))


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Checks make many small objects and few cycles, so the collector's usual pace only takes time."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)  # nor is there anything to gain from a last collection
    try:
        yield
    finally:
        gc.freeze()  # with the next line, this makes every object old, or all would be walked at once
        gc.unfreeze()
        gc.set_threshold(*usual)
