from collections.abc import Iterable

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from workbench.models.jobs import Job


class Experiment(models.Model):
    """One run of a paper's experiments, on the data of one model."""

    learner = models.CharField(max_length=20)
    scope = models.CharField(max_length=50, blank=True)
    data_digest = models.CharField(max_length=64, blank=True, help_text="Of the data that all its parts must see.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    settings = models.JSONField()

    def __str__(self) -> str:
        return _("Experiment %d") % self.pk

    def get_absolute_url(self) -> str:
        return reverse("workbench:experiment", args=[self.pk])

    @property
    def state(self) -> Job.State:
        return overall_state(part.state for part in self.parts.all())


class ExperimentPart(models.Model):
    """What one job computes, such as one row of an ablation."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="parts")
    title = models.TextField()
    arguments = models.JSONField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+", help_text="The latest attempt.")
    result = models.JSONField(default=dict)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    @property
    def state(self) -> Job.State:
        if self.finished_at:
            return Job.State.DONE
        # A command that stops early leaves its remaining parts without a job.
        return Job.State(self.job.state) if self.job else Job.State.CANCELLED


def overall_state(states: Iterable[Job.State]) -> Job.State:
    present = set(states)
    if Job.State.QUEUED in present and Job.State.DONE in present:
        return Job.State.RUNNING
    pressing = [Job.State.RUNNING, Job.State.QUEUED, Job.State.FAILED, Job.State.CANCELLED]
    return next((state for state in pressing if state in present), Job.State.DONE)
