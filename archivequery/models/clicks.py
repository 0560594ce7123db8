"""What visitors searched for and opened, totalled over all published imports."""

from django.db import models

from archivequery.models.archives import Edition


class Query(models.Model):
    """A query with all its spellings. Reach the live ones through `Archive.queries`."""

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="+", db_index=False)
    #: `recommenders.text.folding.fold` of each spelling; unique in an edition.
    folded = models.TextField()
    #: The spelling typed most.
    text = models.TextField()
    #: Searches in logs plus the counts of count tables, which know no searches. At least 1.
    traffic = models.PositiveBigIntegerField()
    clicks = models.PositiveBigIntegerField()
    #: Logged searches after which the visitor opened no item.
    abandoned = models.PositiveBigIntegerField()
    #: These two follow the dictionary as it is edited.
    is_expert = models.BooleanField()
    expert_keywords = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["edition", "folded"]),
            models.Index(fields=["edition", "is_expert", "-traffic", "expert_keywords"]),
            models.Index(fields=["edition", "-abandoned"], condition=models.Q(abandoned__gt=0), name="abandoned_query"),
        ]

    def __str__(self) -> str:
        return self.text


class Click(models.Model):
    """How often one spelling of a query led to one item. Reach the live ones through `Archive.clicks`."""

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="+", db_index=False)
    #: As typed, after `recommenders.text.keys.key`.
    query = models.TextField()
    folded = models.TextField()
    #: An `Item.identifier`, though the archive need not have that record.
    item_id = models.TextField()
    count = models.PositiveBigIntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["edition", "folded"]),
            models.Index(fields=["edition", "item_id"]),
        ]

    def __str__(self) -> str:
        return f"{self.query} → {self.item_id}"
