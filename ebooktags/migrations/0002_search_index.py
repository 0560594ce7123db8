"""The text index behind `ebooktags.search`.

SQLite drops a table's triggers when Django rebuilds it, so a migration that alters Book must create them again.
"""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

INSERT = "INSERT INTO ebooktags_book_search (rowid, search_text) VALUES (new.id, new.search_text);"
DELETE = """INSERT INTO ebooktags_book_search (ebooktags_book_search, rowid, search_text)
            VALUES ('delete', old.id, old.search_text);"""
STATEMENTS = {
    "sqlite": [
        """CREATE VIRTUAL TABLE ebooktags_book_search USING fts5(
               search_text, content=ebooktags_book, content_rowid=id, tokenize=ascii, detail=none, columnsize=0)""",
        f"CREATE TRIGGER book_search_insert AFTER INSERT ON ebooktags_book BEGIN {INSERT} END",
        f"CREATE TRIGGER book_search_delete AFTER DELETE ON ebooktags_book BEGIN {DELETE} END",
        f"""CREATE TRIGGER book_search_update AFTER UPDATE OF search_text ON ebooktags_book
            WHEN old.search_text != new.search_text BEGIN {DELETE} {INSERT} END""",
    ],
    "postgresql": ["CREATE INDEX book_search ON ebooktags_book USING gin (to_tsvector('simple', search_text))"],
}


def create_index(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("ebooktags", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
