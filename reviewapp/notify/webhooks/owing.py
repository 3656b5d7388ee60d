"""Which webhooks hear of an event."""

from reviewapp.models import Event


def owe_hooks(event: Event) -> None:
    """In the event's own transaction."""
