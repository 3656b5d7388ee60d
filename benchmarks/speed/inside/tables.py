"""Writes millions of rows in seconds, which the ORM cannot."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.core.management.color import no_style
from django.db import connection
from django.db.models import Model


def insert(example: Model, names: str, rows: Iterable[Sequence[Any]]) -> None:
    """Each row has values for the fields in `names`, and is otherwise like `example`."""
    meta, given = example._meta, names.split()
    fields = {field.name: field for field in meta.concrete_fields}
    others = [field for name, field in fields.items() if name not in given and not field.primary_key]
    same = [field.get_db_prep_save(field.pre_save(example, add=True), connection) for field in others]
    columns = ", ".join(f'"{field.column}"' for field in [*map(fields.__getitem__, given), *others])
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            marks = ", ".join(["%s"] * (len(given) + len(same)))
            statement = f"INSERT INTO {meta.db_table} ({columns}) VALUES ({marks})"
            cursor.cursor.executemany(statement, ((*row, *same) for row in rows))
        else:
            with cursor.cursor.copy(f"COPY {meta.db_table} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row((*row, *same))
        for statement in connection.ops.sequence_reset_sql(no_style(), [type(example)]):
            cursor.execute(statement)
