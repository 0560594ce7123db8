"""Writing many rows without shutting out the people at their desks."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, models, transaction
from more_itertools import chunked, flatten

#: The share of a transaction's length for which SQLite's write lock is then left free.
COURTESY = 0.15
ROWS_PER_STATEMENT = 500
#: How many values go into one `IN (…)`. SQLite takes 32,766 parameters, and PostgreSQL 65,535.
VALUES_PER_QUERY = 10_000


@contextmanager
def short_transaction() -> Iterator[None]:
    """One of a long series of transactions.

    SQLite's waiting writers poll instead of queueing, so a series with no gaps would starve them.
    """
    with transaction.atomic():
        started = time.monotonic()
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep((time.monotonic() - started) * COURTESY)


def insert_rows(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert plain tuples, some ten times faster than `bulk_create`.

    Values go to the database as they are: give JSON as text and times through `database_time`.
    Python-side defaults do not apply, so name every column that has no `db_default` and is not nullable.
    """
    quote = connection.ops.quote_name
    column_of = {name: field.column for field in model._meta.concrete_fields for name in (field.name, field.attname)}
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(str(column_of[name])) for name in fields)})"
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = f"({', '.join(['%s'] * len(fields))})"
            for some in chunked(rows, ROWS_PER_STATEMENT):  # twice as fast as `executemany` where there are triggers
                cursor.execute(f"INSERT INTO {target} VALUES {', '.join([marks] * len(some))}", list(flatten(some)))


def database_time(moment: Any) -> Any:
    """A datetime as `insert_rows` and raw SQL need it."""
    return connection.ops.adapt_datetimefield_value(moment)
