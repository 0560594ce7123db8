"""Doing a job, in a worker or in the foreground."""

import errno
import logging
import time
from typing import Any

from django.db import IntegrityError, close_old_connections, connection, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.jobs.kinds import KINDS
from workbench.jobs.processes import this_process
from workbench.jobs.queueing import Order, close_unfinished, send_next_in_line
from workbench.jobs.recovery import recover_dead_jobs
from workbench.jobs.run import Run, Stopped, Watcher
from workbench.models import Job

logger = logging.getLogger(__name__)


def run_queued(job_id: int) -> None:
    """Do a delivered job, unless it is already taken or must wait for its lock."""
    job = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).first()
    if job is None:
        return
    if job.lock and Job.objects.filter(lock=job.lock, state=Job.State.QUEUED, pk__lt=job.pk).exists():
        send_next_in_line(job.lock)
        return
    try:
        with transaction.atomic():
            unclaimed = Job.objects.filter(pk=job.pk, state=Job.State.QUEUED, attempt=job.attempt)
            claimed = unclaimed.update(attempt=F("attempt") + 1, **_running_here())
    except IntegrityError:  # the lock's holder sends this job again when it ends
        return
    if claimed:
        job.refresh_from_db()
        _perform(Run(job))


def run_now(order: Order, watcher: Watcher | None = None) -> Job:
    """Do the work in this process, as a job that the console shows. Raises `UserError` unless it succeeds."""
    while True:
        try:
            with transaction.atomic():
                # Attempt 0 marks it as nobody's to retry: the person at the terminal saw it end.
                job = Job.objects.create(**order.columns(), **_running_here())
            break
        except IntegrityError:
            if watcher:
                watcher.progress(0, _("Waiting for another job to end"))
            time.sleep(0.5)
            recover_dead_jobs()
    _perform(Run(job, watcher))
    job.refresh_from_db()
    if job.state != Job.State.DONE:
        raise UserError(job.error or _("The job was cancelled."))
    return job


def _running_here() -> dict[str, Any]:
    now = timezone.now()
    return {"state": Job.State.RUNNING, "process": this_process(), "started_at": now, "heartbeat_at": now}


def _perform(run: Run) -> None:
    job = run.job
    ending: dict[str, Any]
    try:
        with run.heartbeat():
            result = KINDS[job.kind].work(run, **job.arguments)
        ending = {"state": Job.State.DONE, "result": result or {}, "progress": 1}
    except (Stopped, KeyboardInterrupt):
        ending = {"state": Job.State.CANCELLED}
    except UserError as error:
        ending = {"state": Job.State.FAILED, "error": str(error)}
    except Exception as error:
        logger.exception("Job %d (%s) failed", job.pk, job.kind)
        ending = {"state": Job.State.FAILED, "error": explain(error)}

    if not connection.in_atomic_block:
        close_old_connections()  # the failure may have been the connection's
    if not run.row().update(**run.reports() | ending, finished_at=timezone.now()):
        return
    if ending["state"] == Job.State.DONE:
        send_next_in_line(job.lock)
    else:
        close_unfinished(job)


def explain(error: Exception) -> str:
    """An unforeseen failure, in words for the job's page. The traceback goes to the server's log alone."""
    if is_disk_full(error):
        return _("The disk is full. Free some space and try again.")
    if isinstance(error, MemoryError):
        return _("The machine ran out of memory.")
    return _("An unexpected error (%s) stopped the job. The server's log has the details.") % type(error).__name__


def is_disk_full(error: BaseException) -> bool:
    cause = error.__cause__
    return (
        getattr(error, "errno", None) in {errno.ENOSPC, errno.EDQUOT}
        or getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(cause, "sqlstate", None) == "53100"
    )
