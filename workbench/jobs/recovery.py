"""Picking up after killed workers and lost messages."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from workbench.jobs.processes import is_known_dead
from workbench.jobs.queueing import close_unfinished, send
from workbench.models import Job, Worker
from workbench.models.jobs import SILENCE_LIMIT

MAX_ATTEMPTS = 3
DELIVERY_LIMIT = timedelta(seconds=15)


def recover_dead_jobs() -> None:
    """Queue again each job whose process has died, or fail it if that keeps happening."""
    now = timezone.now()
    for job in Job.objects.filter(state=Job.State.RUNNING):
        if job.heartbeat_at and job.heartbeat_at > now - SILENCE_LIMIT and not is_known_dead(job.process):
            continue
        # Matching the heartbeat spares a job that was merely waiting for the database, as we were.
        row = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, heartbeat_at=job.heartbeat_at)
        if job.cancel_requested:
            ended = row.update(state=Job.State.CANCELLED, finished_at=now)
        elif 0 < job.attempt < MAX_ATTEMPTS:
            note = f"{timezone.localtime():%H:%M:%S} " + _("The worker stopped. The job starts again.")
            row.update(state=Job.State.QUEUED, sent_at=None, progress=0, step="", log=f"{job.log}\n{note}".strip())
            continue
        else:
            error = _("The process that ran this job was stopped, or ran out of memory.")
            ended = row.update(state=Job.State.FAILED, finished_at=now, error=error)
        if ended:
            close_unfinished(job)


def forget_dead_workers() -> None:
    alive = [worker.pk for worker in Worker.objects.alive() if not is_known_dead(worker.process)]
    for worker in Worker.objects.exclude(pk__in=alive).filter(seen_at__lt=timezone.now()):
        Worker.objects.filter(pk=worker.pk, seen_at=worker.seen_at).delete()


def resend_lost_jobs() -> None:
    """Send again what the broker never took, or has lost while a worker sits idle. A second copy is harmless."""
    listening = set(Worker.objects.alive().values_list("queue", flat=True))
    busy = set(Job.objects.filter(state=Job.State.RUNNING, attempt__gt=0).values_list("queue", flat=True))
    overdue = Q(queue__in=listening - busy, sent_at__lt=timezone.now() - DELIVERY_LIMIT)
    for job in Job.objects.filter(Q(sent_at=None) | overdue, state=Job.State.QUEUED).order_by("pk"):
        send(job)
