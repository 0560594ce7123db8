"""What curators decided: the history, and what stands as its result.

Queries and suggestions are held by their folded text, so decisions outlive imports and retraining.
"""

from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from archivequery.models.archives import Archive


class Origin(models.TextChoices):
    CURATOR = "curator", _("By a curator")
    BULK = "bulk", _("In bulk")
    AUTOMATIC = "automatic", _("Automatic")


class DecisionQuerySet(models.QuerySet["Decision"]):
    def standing(self) -> Self:
        return self.filter(undone_by=None, undoes=None)


class Decision(models.Model):
    """One line of the history. Rows are only ever added: an undo is a decision too."""

    class Action(models.TextChoices):
        APPROVE = "approve", _("Approved")
        ADD = "add", _("Added")
        REJECT = "reject", _("Rejected")
        MOVE = "move", _("Moved")
        FINISH = "finish", _("Marked as done")
        BLOCK = "block", _("Blocked")
        UNBLOCK = "unblock", _("Unblocked")
        BULK = "bulk", _("Approved in bulk")
        UNDO = "undo", _("Undone")

    archive = models.ForeignKey(Archive, models.CASCADE, related_name="decisions", db_index=False)
    action = models.CharField(max_length=10, choices=Action)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.CURATOR)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    query = models.TextField(blank=True)
    folded_query = models.TextField(blank=True)
    suggestion = models.TextField(blank=True)
    folded_suggestion = models.TextField(blank=True)

    # What was on show, if a model made the suggestion.
    version = models.ForeignKey("workbench.ModelVersion", models.SET_NULL, null=True, related_name="+", db_index=False)
    method = models.CharField(max_length=30, blank=True)
    rank = models.PositiveSmallIntegerField(null=True)
    score = models.FloatField(null=True)

    #: The bulk approval, or its undo, of which this is one part.
    batch = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    #: The place that a suggestion had before, or a batch's totals.
    detail = models.JSONField(default=dict, db_default={})

    objects = DecisionQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["archive", "folded_query"]),
            models.Index(fields=["archive", "-id"], condition=Q(batch=None), name="archive_history"),
            models.Index(fields=["archive", "user", "-id"], condition=Q(batch=None), name="curator_history"),
            models.Index(fields=["archive", "-id"], condition=Q(action="bulk"), name="archive_batches"),
        ]

    def __str__(self) -> str:
        return " ".join(filter(None, [self.get_action_display(), self.query, self.suggestion]))

    @property
    def is_undone(self) -> bool:
        return hasattr(self, "undone_by")


class Verdict(models.Model):
    """The standing approval or rejection of one suggestion for one query."""

    class Withheld(models.TextChoices):
        NO_RESULTS = "no results", _("Withheld: it no longer finds an item")
        PRIVATE = "private", _("Withheld: no longer in the catalogue or dictionary")

    archive = models.ForeignKey(Archive, models.CASCADE, related_name="verdicts", db_index=False)
    query = models.TextField()
    folded_query = models.TextField()
    suggestion = models.TextField()
    folded_suggestion = models.TextField()
    is_approved = models.BooleanField()
    origin = models.CharField(max_length=10, choices=Origin)
    #: Orders the approved suggestions of a query.
    position = models.PositiveIntegerField(default=0)
    #: How many items the suggestion found when it was last checked.
    results = models.PositiveIntegerField(default=0)
    #: Why visitors do not see it, though it stays approved.
    withheld = models.CharField(max_length=10, choices=Withheld, blank=True, db_default="", default="")

    class Meta:
        indexes = [models.Index(fields=["archive", "folded_suggestion"])]
        constraints = [
            models.UniqueConstraint(fields=["archive", "folded_query", "folded_suggestion"], name="one_verdict_a_pair")
        ]

    def __str__(self) -> str:
        return f"{self.query} → {self.suggestion}"


class BlockedQuery(models.Model):
    """Never suggested, given no suggestions, and not learnt from."""

    archive = models.ForeignKey(Archive, models.CASCADE, related_name="blocked", db_index=False)
    text = models.TextField()
    folded = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["archive", "folded"], name="query_is_blocked_once")]

    def __str__(self) -> str:
        return self.text
