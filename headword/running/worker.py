"""A Celery worker that says in the database that it is there."""

import logging
import os
import threading
import time
import warnings

from celery.exceptions import SecurityWarning
from django.db import DatabaseError, connection
from django.utils import timezone

from headword.running.broker import celery_app
from workbench.jobs.processes import this_process
from workbench.models import Worker
from workbench.models.jobs import Queue

logger = logging.getLogger(__name__)

PRESENCE_SECONDS = 15
TRAINING_NICENESS = 10


def run_worker(queues: list[str], concurrency: int) -> None:
    if queues == [Queue.TRAINING]:
        os.nice(TRAINING_NICENESS)  # pages come first on a shared machine
    warnings.simplefilter(
        "ignore", SecurityWarning
    )  # it advises root of an option that we lack; `welcome` warns instead
    app = celery_app()
    threading.Thread(target=_stay_present, args=[queues], daemon=True).start()
    options = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"]
    try:
        app.worker_main(["--quiet", "worker", f"--queues={','.join(queues)}", f"--concurrency={concurrency}", *options])
    finally:
        Worker.objects.filter(process=this_process()).delete()


def _stay_present(queues: list[str]) -> None:
    process = this_process()
    while True:
        try:
            for queue in queues:
                Worker.objects.update_or_create(process=process, queue=queue, defaults={"seen_at": timezone.now()})
        except DatabaseError as error:
            logger.warning("The worker could not report its presence: %s", error)
            connection.close()
        time.sleep(PRESENCE_SECONDS)
