from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from reviewapp.models.operations import Presence

SILENCE = timedelta(seconds=30)


def present() -> QuerySet[Presence]:
    return Presence.objects.filter(at__gte=timezone.now() - SILENCE).order_by("name")


def workers() -> QuerySet[Presence]:
    return present().exclude(name=Presence.SCHEDULER)


def worker_is_up() -> bool:
    return workers().exists()


def scheduler_is_up() -> bool:
    """Its sweeps pass through the broker to a worker, so this vouches for all three."""
    return present().filter(name=Presence.SCHEDULER).exists()
