"""Changes to the vocabulary take turns with changes to books.

A decision locks a book and then its tags, and a merge a tag and then its books, so on PostgreSQL each could wait
for the other. Both therefore begin their transaction here. SQLite has one writer, and needs none of this.
"""

from django.db import connection

VOCABULARY_LOCK = 0x54414753


def keep_vocabulary() -> None:
    """No tag is merged, renamed or blocked until this transaction ends. Any number can do so at once."""
    _lock("pg_advisory_xact_lock_shared")


def take_vocabulary() -> None:
    """Wait for the transactions that keep the vocabulary, and hold up new ones until this one ends."""
    _lock("pg_advisory_xact_lock")


def _lock(function: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s)", [VOCABULARY_LOCK])
