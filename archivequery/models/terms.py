from typing import Self

from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, When
from django.utils.translation import gettext_lazy as _

from archivequery.models.archives import Archive


class TermQuerySet(models.QuerySet["Term"]):
    def in_force(self, archive: Archive) -> Self:
        """One row for each term: the curators' own, else the latest import's with a reading, else the latest's."""
        rows = self.filter(Q(source=None) | Q(source__state="published"), archive=archive).annotate(
            rank=Case(When(source=None, then=2), When(~Q(reading=""), then=1), default=0)
        )
        outranks = Q(rank__gt=OuterRef("rank")) | Q(rank=OuterRef("rank"), pk__gt=OuterRef("pk"))
        return rows.filter(~Exists(rows.filter(outranks, folded=OuterRef("folded"))), is_removed=False)


class Term(models.Model):
    """What one import, or the curators, say of an expert term. `Archive.terms` is the dictionary that results."""

    archive = models.ForeignKey(Archive, models.CASCADE, related_name="+", db_index=False)
    #: Empty for a curator's edit, which no import overrides.
    source = models.ForeignKey("workbench.Import", models.CASCADE, null=True, related_name="+")
    text = models.CharField(_("term"), max_length=200)
    folded = models.TextField()
    #: In kana or romaji.
    reading = models.CharField(_("reading"), max_length=200, blank=True)
    is_removed = models.BooleanField(default=False)
    #: Of a curator's edit, so that scheduled training knows of it.
    edited_at = models.DateTimeField(null=True, auto_now=True)

    objects = TermQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["archive", "folded"])]
        constraints = [
            models.UniqueConstraint(fields=["archive", "folded"], condition=Q(source=None), name="one_edit_per_term")
        ]

    def __str__(self) -> str:
        return self.text
