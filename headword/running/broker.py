"""Housekeeping that Celery's SQLite transport needs and Redis does not."""

import sqlite3
from contextlib import closing

from django.conf import settings
from filelock import FileLock

from workbench.models.jobs import Queue


def declare_queues() -> None:
    """Processes that each created the tables and queues on first use would collide."""
    if settings.REDIS_URL:
        return
    from headword.celery import app

    with FileLock(settings.HOME / "broker.lock"), app.connection_for_write() as connection:
        for queue in Queue.values:
            app.amqp.queues[queue].declare(channel=connection.default_channel)
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as database:
            database.execute("PRAGMA journal_mode=WAL")


def delete_consumed_messages() -> None:
    if not settings.REDIS_URL:
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as database, database:
            database.execute("DELETE FROM kombu_message WHERE NOT visible")
