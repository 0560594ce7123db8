from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Import(models.Model):
    """One file, or one harvest, and what it did. The rows it wrote count only while it is published."""

    class State(models.TextChoices):
        PREVIEW = "preview", _("Awaiting confirmation")
        PENDING = "pending", _("Importing")
        PUBLISHED = "published", _("Imported")
        FAILED = "failed", _("Not imported")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    desk = models.CharField(max_length=20, help_text="Names the importer.")
    scope = models.CharField(max_length=50, blank=True, help_text="The part of the desk's data: an archive's id.")
    kind = models.CharField(max_length=30, blank=True, help_text="What the file holds; the importer sets it.")
    name = models.TextField()
    upload = models.CharField(max_length=200, blank=True, help_text="Our copy in storage, until it has been read.")
    options = models.JSONField(default=dict)

    state = models.CharField(max_length=10, choices=State, default=State.PREVIEW)
    has_leftovers = models.BooleanField(default=False, help_text="Rows may be staged that will never be published.")
    counts = models.JSONField(default=dict, help_text="Outcome → number of rows.")
    details = models.JSONField(default=dict, help_text="Whatever else the importer's report shows.")
    job = models.ForeignKey("workbench.Job", models.SET_NULL, null=True, related_name="+")

    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["desk", "scope", "state"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("workbench:import", args=[self.pk])

    @property
    def tally(self) -> list[tuple[str, str, int]]:
        """Each outcome with its label and its number of rows."""
        return [(outcome, str(label), self.counts.get(outcome, 0)) for outcome, label in ImportNote.Outcome.choices]


class ImportNote(models.Model):
    """What became of one row."""

    class Outcome(models.TextChoices):
        ADDED = "added", _("Added")
        CHANGED = "changed", _("Changed")
        UNCHANGED = "unchanged", _("Unchanged")
        SKIPPED = "skipped", _("Skipped")
        WARNING = "warning", _("Warnings")

    source = models.ForeignKey(Import, models.CASCADE, related_name="notes")
    outcome = models.CharField(max_length=10, choices=Outcome)
    row = models.PositiveBigIntegerField(null=True)
    message = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["source", "outcome", "row"])]

    def __str__(self) -> str:
        return self.message if self.row is None else _("Row %(row)d: %(message)s") % vars(self)
