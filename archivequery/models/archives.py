"""An archive, what its imports brought (batches), and the tables worked out from those (editions)."""

import secrets
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import parse_qsl, quote

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from archivequery.models import Click, Item, Query, Term

QUERY_PLACEHOLDER = "{query}"


def new_digest_key() -> str:
    return secrets.token_hex(16)


def search_link(search_url: str, query: str) -> str:
    """The address of an archive's own results for a query, or "" while it has no search page."""
    return search_url.replace(QUERY_PLACEHOLDER, quote(query, safe="")) if search_url else ""


class Archive(models.Model):
    slug = models.SlugField(_("short name"), unique=True)
    name = models.CharField(_("name"), max_length=200)
    search_url = models.CharField(_("search page"), max_length=500, blank=True)
    #: The fields of `archivequery.logs.rules.LogRules`, as last used.
    log_rules = models.JSONField(default=dict, blank=True)
    #: Origins (`https://host[:port]`) whose pages may call the public endpoint.
    allowed_origins = models.JSONField(default=list, blank=True)
    publish_automatically = models.BooleanField(_("publish automatically"), default=False)
    #: Keys the digests of log lines. It lives here so that overlaps are still recognised after a restore.
    digest_key = models.CharField(max_length=32, default=new_digest_key, editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"{reverse('archivequery:archives')}{self.slug}/"

    def search_link(self, query: str) -> str:
        return search_link(self.search_url, query)

    @property
    def search_param(self) -> str:
        """The parameter that takes the query on the search page, or "" if that is not known."""
        parameters = parse_qsl(self.search_url.partition("?")[2])
        return next((name for name, value in parameters if value == QUERY_PLACEHOLDER), "")

    @property
    def item_count(self) -> int:
        return self.statistics(Edition.Kind.ITEMS).get("items", 0)

    @property
    def items(self) -> "models.QuerySet[Item]":
        from archivequery.models import Item

        return Item.objects.filter(edition=self._live(Edition.Kind.ITEMS))

    @property
    def queries(self) -> "models.QuerySet[Query]":
        from archivequery.models import Query

        return Query.objects.filter(edition=self._live(Edition.Kind.CLICKS))

    @property
    def clicks(self) -> "models.QuerySet[Click]":
        from archivequery.models import Click

        return Click.objects.filter(edition=self._live(Edition.Kind.CLICKS))

    @property
    def terms(self) -> "models.QuerySet[Term]":
        from archivequery.models import Term

        return Term.objects.in_force(self)

    def statistics(self, kind: str) -> dict[str, Any]:
        """The totals of the live items or clicks, counted when they were imported."""
        return self.editions.live(kind).values_list("statistics", flat=True).first() or {}

    def _live(self, kind: str) -> models.Subquery:
        # A subquery, not an id: each statement then sees one whole edition, even while an import replaces it.
        return models.Subquery(self.editions.live(kind).values("pk")[:1])


class Batch(models.Model):
    """Rows that an import brought, packed: millions of clicks are written and totalled in seconds that way.

    Items are compressed JSON; a log's events and a table's counts are Parquet.
    """

    archive = models.ForeignKey(Archive, models.CASCADE, related_name="batches")
    source = models.ForeignKey("workbench.Import", models.CASCADE, related_name="+")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Batch {self.pk} of import {self.source_id}"


class EditionQuerySet(models.QuerySet["Edition"]):
    def live(self, kind: str) -> Self:
        return self.filter(kind=kind, is_live=True)


class Edition(models.Model):
    """One complete set of an archive's items, or of its queries and clicks.

    An import or withdrawal writes a new edition unseen, from the batches that remain, and then switches to it.
    So the ids of those rows do not last: refer to an item by its identifier and to a query by its text.
    """

    class Kind(models.TextChoices):
        ITEMS = "items"
        CLICKS = "clicks"

    archive = models.ForeignKey(Archive, models.CASCADE, related_name="editions")
    kind = models.CharField(max_length=10, choices=Kind)
    is_live = models.BooleanField(default=False)
    statistics = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = EditionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["archive", "kind"], condition=models.Q(is_live=True), name="one_live_edition"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} edition {self.pk}"
