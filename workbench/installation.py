from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

#: Any number will do, as long as every machine uses the same.
MIGRATION_LOCK = 0x48454144


@contextmanager
def migration_lock() -> Iterator[None]:
    """Processes that start together take turns, on one machine or on many."""
    if connection.vendor != "postgresql":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def ensure_installed() -> None:
    """Create the database on first use, and bring it up to date after an upgrade."""
    with migration_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
