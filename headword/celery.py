"""The Celery app. The broker carries job ids and nothing else; a job's state is its database row."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "headword.settings")

app = Celery("headword", include=["workbench.tasks"])
app.conf.update(
    broker_url=settings.REDIS_URL or f"sqla+sqlite:///{settings.BROKER_FILE}",
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    task_acks_late=True,
    task_publish_retry=False,  # the scheduler sends again what did not arrive
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    # A fresh process for each job is the only way to get torch's memory back.
    worker_pool_start_method="spawn",
    worker_max_tasks_per_child=1,
    worker_proc_alive_timeout=60,
)

if settings.REDIS_URL:
    app.conf.broker_transport_options = {"socket_timeout": 5, "socket_connect_timeout": 2, "max_retries": 0}
else:
    from kombu.transport.sqlalchemy import Transport

    # As a transport option this would reach SQLAlchemy, which rejects it.
    Transport.polling_interval = 0.2
