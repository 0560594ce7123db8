"""The append-only history of what editors did. An undo is a new row that points at the one it undoes."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ebooktags.models.books import Book
from ebooktags.models.tags import Tag


class Act(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    #: What a history must show and an undo must restore, beyond the columns.
    detail = models.JSONField(default=dict, blank=True)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, blank=True, related_name="undone_by")

    class Meta:
        abstract = True


class Batch(Act):
    """Decisions that were made in one step, and are undone in one."""

    job = models.ForeignKey("workbench.Job", models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"Batch {self.pk}"


class Decision(Act):
    class Action(models.TextChoices):
        ACCEPT = "accept", _("Accepted")
        REJECT = "reject", _("Rejected")
        ADD = "add", _("Added")
        REMOVE = "remove", _("Removed")
        REORDER = "reorder", _("Reordered the tags")
        STATUS = "status", _("Changed the status")
        ASSIGN = "assign", _("Assigned")
        CREATE = "create", _("Added the book")
        CORRECT = "correct", _("Corrected the book")
        DELETE = "delete", _("Deleted the book")
        RESTORE = "restore", _("Restored the book")
        UNDO = "undo", _("Undid")

    book = models.ForeignKey(Book, models.PROTECT, related_name="decisions")
    action = models.CharField(max_length=8, choices=Action)
    tag = models.ForeignKey(Tag, models.PROTECT, null=True, blank=True, related_name="decisions")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, blank=True, related_name="decisions")

    # The suggestion as it was shown.
    model_version = models.ForeignKey(
        "workbench.ModelVersion", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    rank = models.PositiveSmallIntegerField(null=True, blank=True)
    score = models.FloatField(null=True, blank=True)
    source = models.CharField(max_length=16, blank=True)

    def __str__(self) -> str:
        return f"{self.action} {self.tag or ''}".strip()


class VocabularyChange(Act):
    class Action(models.TextChoices):
        MERGE = "merge", _("Merged")
        RENAME = "rename", _("Renamed")
        BLOCK = "block", _("Blocked")
        UNBLOCK = "unblock", _("Unblocked")
        KEEP = "keep", _("Kept apart")
        UNDO = "undo", _("Undid")

    action = models.CharField(max_length=8, choices=Action)
    tag = models.ForeignKey(Tag, models.PROTECT, related_name="changes")
    target = models.ForeignKey(Tag, models.PROTECT, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.action} {self.tag}"
