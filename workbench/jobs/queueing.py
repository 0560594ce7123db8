"""Asking for work: queue, cancel and retry."""

import hashlib
import json
import logging
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.jobs.kinds import KINDS, JobKind
from workbench.models import Job, Role, User

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """A job yet to be made, for `enqueue` (a worker does it) or `run_now` (this process does)."""

    kind: JobKind
    title: str
    role: Role
    arguments: dict[str, Any] = field(default_factory=dict)
    #: Jobs that share a lock run one at a time, oldest first.
    lock: str = ""

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps([self.kind.name, self.arguments], sort_keys=True).encode()).hexdigest()

    def columns(self) -> dict[str, Any]:
        return {
            "kind": self.kind.name,
            "queue": self.kind.queue,
            "title": str(self.title),
            "role": self.role,
            "arguments": self.arguments,
            "lock": self.lock,
            "fingerprint": self.fingerprint,
        }


def enqueue(order: Order, user: User | None) -> Job:
    """Queue the work, unless the same work is already waiting."""
    job, created = Job.objects.get_or_create(
        fingerprint=order.fingerprint,
        state=Job.State.QUEUED,
        attempt=0,
        defaults=order.columns() | {"created_by": user},
    )
    if created:
        transaction.on_commit(partial(send, job))
    return job


def launch(order: Order, user: User | None) -> Job:
    """Queue the work, unless the same work is waiting or under way: a second click joins the first."""
    same = Job.objects.active().filter(fingerprint=order.fingerprint, cancel_requested=False)
    return same.first() or enqueue(order, user)


def send(job: Job) -> None:
    """Tell the broker. If it is down the job stays queued, and the scheduler sends it again."""
    try:
        import_string(settings.CELERY_APP)().send_task("workbench.run_job", args=[job.pk], queue=job.queue)
    except Exception as error:  # each transport has errors of its own
        logger.warning("The broker did not take job %d: %s", job.pk, error)
    else:
        Job.objects.filter(pk=job.pk).update(sent_at=timezone.now())


def send_next_in_line(lock: str) -> None:
    if lock and (job := Job.objects.filter(lock=lock, state=Job.State.QUEUED).order_by("pk").first()):
        transaction.on_commit(partial(send, job))


def cancel(job: Job, user: User) -> None:
    """A queued job ends at once, and a running one at its next report of progress."""
    if not user.is_admin and job.created_by_id != user.pk:
        raise PermissionDenied
    row = Job.objects.filter(pk=job.pk)
    if row.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, finished_at=timezone.now()):
        close_unfinished(job)
    else:
        row.filter(state=Job.State.RUNNING).update(cancel_requested=True)


def close_unfinished(job: Job) -> None:
    """Follow up on a job that has just failed for good or been cancelled."""
    if clean_up := KINDS[job.kind].clean_up:
        clean_up(job)
    send_next_in_line(job.lock)


def can_retry(job: Job) -> bool:
    return job.state in {Job.State.FAILED, Job.State.CANCELLED} and KINDS[job.kind].can_retry


def retry(job: Job, user: User) -> Job:
    if not can_retry(job):
        raise UserError(_("This job cannot be run again. Only failed or cancelled jobs that need no upload can."))
    return launch(Order(KINDS[job.kind], job.title, Role(job.role), job.arguments, job.lock), user)
