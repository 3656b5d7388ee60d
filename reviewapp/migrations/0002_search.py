"""The full-text index of `SearchEntry.words`, which each database spells in its own way."""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

ADD = "INSERT INTO search_index (rowid, words) VALUES (new.id, new.words);"
REMOVE = "INSERT INTO search_index (search_index, rowid, words) VALUES ('delete', old.id, old.words);"

MAKE = {
    "sqlite": [
        "CREATE VIRTUAL TABLE search_index USING fts5 (words,"
        " content=reviewapp_searchentry, content_rowid=id, tokenize=ascii, detail=none, columnsize=0)",
        "INSERT INTO search_index (search_index) VALUES ('rebuild')",
        f"CREATE TRIGGER search_insert AFTER INSERT ON reviewapp_searchentry BEGIN {ADD} END",
        f"CREATE TRIGGER search_update AFTER UPDATE ON reviewapp_searchentry BEGIN {REMOVE} {ADD} END",
        f"CREATE TRIGGER search_delete AFTER DELETE ON reviewapp_searchentry BEGIN {REMOVE} END",
    ],
    "postgresql": [
        # Every search reads the whole list of pending changes, so that is kept short.
        "CREATE INDEX search_index ON reviewapp_searchentry"
        " USING gin (array_to_tsvector(string_to_array(words, ' '))) WITH (gin_pending_list_limit = 256)",
    ],
}
DROP = {
    "sqlite": [
        *(f"DROP TRIGGER search_{change}" for change in ("insert", "update", "delete")),
        "DROP TABLE search_index",
    ],
    "postgresql": ["DROP INDEX search_index"],
}


def make(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in MAKE[editor.connection.vendor]:
        editor.execute(statement)


def drop(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in DROP[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("reviewapp", "0001_initial")]
    operations = [migrations.RunPython(make, drop)]
