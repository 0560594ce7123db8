from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class ModelVersionQuerySet(models.QuerySet["ModelVersion"]):
    def lineage(self, learner: str, scope: str) -> "ModelVersionQuerySet":
        """The sound versions that have served: first the serving one, then its predecessor, and so on."""
        served = self.filter(learner=learner, scope=scope, activated_at__isnull=False, pruned=False, fault="")
        return served.order_by("-activated_at")


class ModelVersion(models.Model):
    """An immutable folder in storage. The row outlives the folder, because decisions refer to it."""

    learner = models.CharField(max_length=20)
    scope = models.CharField(max_length=50, blank=True)
    folder = models.CharField(max_length=200)
    digests = models.JSONField(help_text="File name → SHA-256.")
    size = models.PositiveBigIntegerField()
    format = models.PositiveSmallIntegerField()
    settings = models.JSONField()
    chosen = models.JSONField(default=list, help_text="The names of the settings that an admin changed.")
    metrics = models.JSONField()
    score = models.FloatField(null=True, help_text="Mean nDCG@10 on the validation slice.")

    job = models.ForeignKey("workbench.Job", models.SET_NULL, null=True, related_name="versions")
    data_as_of = models.DateTimeField()
    created_at = models.DateTimeField(default=timezone.now)
    activated_at = models.DateTimeField(null=True, help_text="The version activated last serves.")
    held_because = models.TextField(blank=True, help_text="Why it waits for an admin.")
    fault = models.TextField(blank=True, help_text="Why it could not be loaded.")
    pruned = models.BooleanField(default=False)

    objects = ModelVersionQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["learner", "scope", "-activated_at"])]

    def __str__(self) -> str:
        return _("Model version %d") % self.pk

    def get_absolute_url(self) -> str:
        return reverse("workbench:version", args=[self.pk])

    @property
    def chosen_settings(self) -> dict[str, Any]:
        return {name: self.settings[name] for name in self.chosen}

    @property
    def is_usable(self) -> bool:
        return not self.pruned and not self.fault


class Schedule(models.Model):
    """When a model is retrained with nobody asking."""

    class Interval(models.TextChoices):
        NIGHTLY = "nightly", _("Nightly")
        WEEKLY = "weekly", _("Weekly, on Sunday night")

    learner = models.CharField(max_length=20)
    scope = models.CharField(max_length=50, blank=True)
    interval = models.CharField(max_length=10, choices=Interval)
    due_at = models.DateTimeField()
    skipped_at = models.DateTimeField(null=True, help_text="Set when the last turn found nothing new.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["learner", "scope"], name="one_schedule_per_model")]

    def __str__(self) -> str:
        return str(self.get_interval_display())
