from datetime import timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from workbench.models.users import Role

#: A job or worker that has been silent for this long counts as dead.
SILENCE_LIMIT = timedelta(seconds=90)


class Queue(models.TextChoices):
    """Training has a queue of its own, so that it never holds up an import or export."""

    DEFAULT = "default", _("Imports and exports")
    TRAINING = "training", _("Training")


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> "JobQuerySet":
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])

    def brief(self) -> "JobQuerySet":
        """For lists, which show none of the long columns."""
        return self.defer("log", "result", "curves").select_related("created_by")


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    kind = models.CharField(max_length=50)
    title = models.TextField()
    arguments = models.JSONField(default=dict)
    fingerprint = models.CharField(max_length=64, help_text="Equal for jobs that would do the same work.")
    lock = models.CharField(max_length=100, blank=True, help_text="Jobs with one lock run one at a time.")
    queue = models.CharField(max_length=10, choices=Queue)
    role = models.CharField(max_length=10, choices=Role, help_text="Who may watch it.")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempt = models.PositiveSmallIntegerField(default=0)
    process = models.CharField(max_length=300, blank=True, help_text="The process that runs it.")
    cancel_requested = models.BooleanField(default=False)
    progress = models.FloatField(default=0)
    step = models.TextField(blank=True)
    log = models.TextField(blank=True)
    curves = models.JSONField(default=dict, help_text="Name → [x, y] points, drawn while it runs.")
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "queue"]), models.Index(fields=["lock", "-id"])]
        constraints = [
            models.UniqueConstraint(
                fields=["fingerprint"], condition=models.Q(state="queued", attempt=0), name="job_is_queued_once"
            ),
            models.UniqueConstraint(
                fields=["lock"], condition=models.Q(state="running") & ~models.Q(lock=""), name="job_lock_is_held_once"
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("workbench:job", args=[self.pk])

    @property
    def is_active(self) -> bool:
        return self.state in {Job.State.QUEUED, Job.State.RUNNING}

    @property
    def duration(self) -> timedelta | None:
        return (self.finished_at or timezone.now()) - self.started_at if self.started_at else None


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gte=timezone.now() - SILENCE_LIMIT)


class Worker(models.Model):
    """A Celery worker's presence on one queue. SQLite's transport cannot be asked who is listening."""

    process = models.CharField(max_length=300)
    queue = models.CharField(max_length=10, choices=Queue)
    started_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["process", "queue"], name="worker_is_listed_once")]

    def __str__(self) -> str:
        return self.process.rpartition(":")[0]
