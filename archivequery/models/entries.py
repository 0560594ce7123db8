"""Where each query stands at the desk, worked out ahead so that no page and no visitor waits for it."""

from typing import NamedTuple

from django.db import models
from django.db.models import Q

from archivequery.models.archives import Archive


class Offer(NamedTuple):
    """What an entry keeps of one of the serving model's suggestions."""

    text: str
    folded: str
    score: float
    label: str
    results: int
    in_catalogue: bool
    #: Folded.
    variants: list[str]


class Entry(models.Model):
    """A query that is searched often or has been decided on. Only `archivequery.desk.entries` writes these."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        #: Reviewed, and since then a model has come up with something that nobody has seen.
        NEW = "new"
        DONE = "done"
        NO_EVIDENCE = "no evidence"
        BLOCKED = "blocked"

    archive = models.ForeignKey(Archive, models.CASCADE, related_name="entries", db_index=False)
    text = models.TextField()
    folded = models.TextField()

    #: 0 for a query that is not in the log.
    traffic = models.PositiveBigIntegerField(default=0)

    # As of the last refresh.
    is_expert = models.BooleanField(default=False)
    results = models.PositiveIntegerField(null=True)
    in_catalogue = models.BooleanField(default=False)
    #: Rows of `Offer`, best first.
    offer_rows = models.JSONField(null=True)
    version_id = models.BigIntegerField(null=True)
    #: The edition of the items against which `results` and `in_catalogue` were checked.
    edition_id = models.BigIntegerField(null=True)

    # From the decisions.
    #: Folded suggestion → the model version under which it was first on show at a decision.
    seen = models.JSONField(default=dict)
    is_finished = models.BooleanField(default=False)
    status = models.CharField(max_length=12, choices=Status, default=Status.WAITING)
    #: The texts of the offers that await a decision.
    waiting = models.JSONField(default=list)
    #: What visitors get, in order; null while that is nothing.
    published = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["archive", "folded"], name="one_entry_a_query")]
        indexes = [
            models.Index(fields=["archive", "status", "is_expert", "-traffic", "folded"]),
            models.Index(
                fields=["archive", "is_expert", "-traffic", "folded"],
                condition=Q(published__isnull=False),
                name="published_entry",
            ),
            models.Index(fields=["archive", "-traffic", "folded"], condition=Q(results=0), name="fruitless_entry"),
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def offers(self) -> list[Offer]:
        return [Offer(*row) for row in self.offer_rows or []]
