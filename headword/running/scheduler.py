"""The loop that recovers jobs and starts scheduled ones. It needs no broker, since it covers for a failed one."""

import logging
import time
from collections.abc import Callable

from django.core.management import call_command
from django.db import connection

from headword.running.broker import delete_consumed_messages
from workbench.imports.verbs import abandon_forgotten_uploads
from workbench.jobs.recovery import forget_dead_workers, recover_dead_jobs, resend_lost_jobs
from workbench.versions.schedules import start_due_training

logger = logging.getLogger(__name__)


def delete_expired_sessions() -> None:
    call_command("clearsessions")


TICK_SECONDS = 2
#: Each chore, and the seconds between its turns. All are safe to do in several schedulers at once.
CHORES: dict[Callable[[], None], int] = {
    recover_dead_jobs: TICK_SECONDS,
    forget_dead_workers: TICK_SECONDS,
    resend_lost_jobs: TICK_SECONDS,
    start_due_training: 60,
    delete_consumed_messages: 600,
    abandon_forgotten_uploads: 600,
    delete_expired_sessions: 3600,
}


def run_scheduler() -> None:
    due = dict.fromkeys(CHORES, 0.0)
    while True:
        for chore, interval in CHORES.items():
            if time.monotonic() >= due[chore]:
                due[chore] = time.monotonic() + interval
                try:
                    chore()
                except Exception:  # the database may be back by the next turn
                    logger.exception("The scheduler could not %s", chore.__name__.replace("_", " "))
                    connection.close()
        time.sleep(TICK_SECONDS)
