"""Housekeeping that Celery's SQLite transport needs and Redis does not."""

import sqlite3
from contextlib import closing
from functools import cache

from celery import Celery
from django.conf import settings
from filelock import FileLock

from headword.celery import app
from workbench.models.jobs import Queue


@cache
def celery_app() -> Celery:
    """The app with its queues declared. Processes that each created them on first use would collide."""
    if not settings.REDIS_URL:
        with FileLock(settings.HOME / "broker.lock"), app.connection_for_write() as connection:
            for queue in Queue.values:
                app.amqp.queues[queue].declare(channel=connection.default_channel)
            with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as database:
                database.execute("PRAGMA journal_mode=WAL")
    return app


def delete_consumed_messages() -> None:
    if not settings.REDIS_URL:
        celery_app()
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as database, database:
            database.execute("DELETE FROM kombu_message WHERE NOT visible")
