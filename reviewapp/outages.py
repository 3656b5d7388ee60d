"""Tells a failure of the database or the disk, which passes, from a fault in Galley."""

import errno
import sqlite3

from django.db import InterfaceError, InternalError, OperationalError

from reviewapp.errors import Refusal

DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO)
# PostgreSQL's states.
DISK_FULL, READ_ONLY, PAST_A_LIMIT = "53100", "25006", "54"


class Outage(Refusal):
    status = 503

    def __init__(self, code: str, cause: str) -> None:
        message = f"{cause} If you were saving something, it may not be saved. Try again in a moment."
        super().__init__(code, message, retry_after=5)


def as_outage(error: BaseException | None) -> Outage | None:
    cause = error and error.__cause__
    state, code = getattr(cause, "sqlstate", None) or "", getattr(cause, "sqlite_errorcode", None)
    is_disk = isinstance(error, OSError) and error.errno in DISK_ERRORS
    if is_disk or state == DISK_FULL or code == sqlite3.SQLITE_FULL:
        return Outage("disk_unavailable", "Galley's disk is full or cannot be written to.")
    if code == sqlite3.SQLITE_ERROR or state.startswith(PAST_A_LIMIT):  # the query was at fault
        return None
    is_read_only = isinstance(error, InternalError) and state == READ_ONLY
    if is_read_only or isinstance(error, OperationalError | InterfaceError):
        return Outage("database_unavailable", "Galley cannot use its database just now.")
    return None
