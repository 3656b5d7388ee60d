"""What takes the space, and what the last pruning deleted, for the admin's page and the API."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.core.cache import cache
from django.db import OperationalError, connection

from reviewapp.models import Job

LAST_PRUNING = "last-pruning"  # its key in the cache
OTHER = "Everything else"
# By the start of a table's name, after `reviewapp_`.
PARTS = {
    "Files, images and evidence files": ("blob",),
    "Renderings": ("rendering",),
    "Findings": ("finding", "checkrun"),
    "Delivery logs": ("delivery", "hookdelivery"),
    "Threads and comments": ("thread", "comment", "placement", "reaction"),
    "Reviews, revisions and events": ("review", "revision", "basefile", "document", "event"),
    "Search index": ("search",),
    "Index of shared passages": ("indexed", "sentencekey"),
}
TABLE_SIZES = {
    "sqlite": "SELECT tbl_name, SUM(pgsize) FROM dbstat('main', 1) NATURAL JOIN sqlite_master GROUP BY 1",
    "postgresql": "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables",
}


@dataclass(frozen=True)
class Part:
    name: str
    bytes: int


@dataclass(frozen=True)
class Kept:
    kind: str
    days: int  # 0 is for ever
    deleted: int | None  # rows, by the last pruning


@dataclass(frozen=True)
class Storage:
    parts: list[Part]  # the largest first, and `OTHER` last
    kept: list[Kept]
    prune_hours: int
    pruned_at: datetime | None
    is_pruning: bool

    @property
    def bytes(self) -> int:
        return sum(part.bytes for part in self.parts)


def storage() -> Storage:
    sizes = _database_sizes()
    sizes["Mail kept on disk"] = sum(file.stat().st_size for file in settings.MAIL_DIR.glob("*/*"))
    ordered = sorted(sizes.most_common(), key=lambda each: each[0] == OTHER)
    pruned_at, deleted = cache.get(LAST_PRUNING, (None, {}))
    return Storage(
        parts=[Part(name, size) for name, size in ordered if size > 0],
        kept=[Kept(kind, days, deleted.get(kind)) for kind, days in settings.KEEP_DAYS.items()],
        prune_hours=settings.PRUNE_HOURS,
        pruned_at=pruned_at,
        is_pruning=Job.objects.filter(kind=Job.Kind.PRUNE, due_at__isnull=False).exists(),
    )


def _database_sizes() -> Counter[str]:
    """Return the bytes of each part's tables, with their indexes."""
    sizes: Counter[str] = Counter()
    with connection.cursor() as cursor:
        try:
            cursor.execute(TABLE_SIZES[connection.vendor])
            tables = cursor.fetchall()
        except OperationalError as error:
            if "dbstat" not in str(error):  # SQLite can be built without it
                raise
            tables = []
        for table, size in tables:
            name = table.removeprefix("reviewapp_")
            sizes[next((part for part, starts in PARTS.items() if name.startswith(starts)), OTHER)] += size
        if connection.vendor == "sqlite":
            cursor.execute("SELECT * FROM pragma_page_size, pragma_page_count, pragma_freelist_count")
            page, pages, free = cursor.fetchone()
            sizes["Free, to be used again"] = page * free
            sizes[OTHER] += page * pages - sizes.total()
    return sizes
