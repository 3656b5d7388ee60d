"""Keeps a linked pull request told of its review."""

from reviewapp.models import Event


def owe_report(event: Event) -> None:
    """In the event's own transaction."""
