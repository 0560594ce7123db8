"""Books, their identifiers, and what the queue filters them by."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from recommenders.text.keys import key
from workbench.models import Import

#: What imports and hand corrections say about a book. Lists are stored joined by "; ".
METADATA = (
    "isbn",
    "reference",
    "title",
    "subtitle",
    "authors",
    "description",
    "series",
    "categories",
    "language",
    "publisher",
    "year",
    "hidden_keywords",
)
SEARCHED = ("title", "subtitle", "authors", "series", "publisher")
#: The longest value that is indexed: an identifier, tag, term, publisher or category.
MAX_NAME = 255

_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")


def joined(values: Iterable[str]) -> str:
    return "; ".join(values)


def listed(text: str) -> list[str]:
    return text.split("; ") if text else []


def hidden_among(tags: Iterable[str], hidden_keywords: str) -> list[str]:
    """Those of a book's tags that its ONIX record has as hidden keywords. They must not leave, by any way."""
    keys = set(map(key, listed(hidden_keywords)))
    return [tag for tag in tags if key(tag) in keys]


def search_words(text: str) -> list[str]:
    """Words without case or accents, so that both databases index and look up the same ones."""
    return _WORD.findall(_ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))


def search_text(metadata: Mapping[str, Any]) -> str:
    return " ".join(search_words(" ".join([metadata[name] for name in SEARCHED])))


def unpublished(field: str = "brought_by") -> Q:
    """Matches the rows of imports that are still running, have failed or were withdrawn."""
    return Q(**{f"{field}__in": Import.objects.exclude(state=Import.State.PUBLISHED).values("pk")})


def brought_by() -> "models.ForeignKey[Import | None, Import | None]":
    """The import that a row stands or falls with; null where an editor made the row."""
    return models.ForeignKey(Import, models.PROTECT, null=True, blank=True, related_name="+")


def _queue_index(name: str, *leading: str) -> models.Index:
    # The trailing columns let a filtered queue be counted and paged without reading any blurb.
    trailing = ["status", "language", "assignee", "withdrawn", "deleted", "brought_by"]
    return models.Index(name=name, fields=[*leading, "tag_count", "id", *(f for f in trailing if f not in leading)])


class CatalogueManager(models.Manager["Book"]):
    def get_queryset(self) -> models.QuerySet["Book"]:
        return super().get_queryset().filter(~unpublished(), withdrawn=False, deleted=False)


class Book(models.Model):
    class Status(models.TextChoices):
        NEW = "new", _("New")
        IN_PROGRESS = "in_progress", _("In progress")
        DONE = "done", _("Done")

    # The short columns come first: SQLite reads a row from its start.
    brought_by = brought_by()
    withdrawn = models.BooleanField(db_default=False, default=False)  # By the publisher's ONIX feed.
    deleted = models.BooleanField(db_default=False, default=False)  # By an editor; no import brings it back.
    status = models.CharField(_("status"), max_length=12, choices=Status, db_default=Status.NEW, default=Status.NEW)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False
    )
    tag_count = models.PositiveIntegerField(default=0)

    isbn = models.CharField(_("ISBN"), max_length=13, blank=True)
    reference = models.CharField(_("id"), max_length=MAX_NAME, blank=True)
    language = models.CharField(_("language"), max_length=MAX_NAME, blank=True)
    publisher = models.CharField(_("publisher"), max_length=MAX_NAME, blank=True)
    year = models.SmallIntegerField(_("year"), null=True, blank=True)
    title = models.TextField(_("title"))
    subtitle = models.TextField(_("subtitle"), blank=True)
    authors = models.TextField(_("authors"), blank=True)
    series = models.TextField(_("series"), blank=True)
    categories = models.TextField(_("categories"), blank=True)
    hidden_keywords = models.TextField(_("hidden keywords"), blank=True)  # ONIX scheme B2: never exported as tags.
    #: The metadata that editors typed, by field. It outranks every import.
    corrections = models.JSONField(null=True, blank=True)
    search_text = models.TextField(blank=True)
    description = models.TextField(_("description"), blank=True)

    #: The books that people see. `stored` adds the hidden ones and those of unpublished imports.
    objects = CatalogueManager()
    stored = models.Manager["Book"]()

    class Meta:
        indexes = [
            _queue_index("book_queue"),
            _queue_index("book_queue_status", "status"),
            _queue_index("book_queue_publisher", "publisher"),
            _queue_index("book_queue_language", "language"),
            _queue_index("book_queue_assignee", "assignee"),
            models.Index(name="book_hidden", fields=["id"], condition=Q(withdrawn=True) | Q(deleted=True)),
        ]

    def __str__(self) -> str:
        return self.title

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.search_text = search_text({name: getattr(self, name) for name in SEARCHED})
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("ebooktags:book", args=[self.pk])

    @property
    def author_list(self) -> list[str]:
        return listed(self.authors)

    @property
    def category_list(self) -> list[str]:
        return listed(self.categories)


class Identifier(models.Model):
    """Every ISBN-13 and id that a book has been known by. Other people's ids have a scheme: "asin:B00ABC1234"."""

    class Kind(models.TextChoices):
        ISBN = "isbn", _("ISBN")
        ID = "id", _("Id")

    book = models.ForeignKey(Book, models.CASCADE, related_name="identifiers")
    kind = models.CharField(max_length=4, choices=Kind)
    value = models.CharField(max_length=MAX_NAME)
    brought_by = brought_by()

    class Meta:
        constraints = [models.UniqueConstraint(name="identifier_unique", fields=["value", "kind"])]

    def __str__(self) -> str:
        return self.value


class BookCategory(models.Model):
    """An index of `Book.categories`, one row for each."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="+")
    name = models.CharField(max_length=MAX_NAME)

    class Meta:
        constraints = [models.UniqueConstraint(name="book_category_unique", fields=["name", "book"])]

    def __str__(self) -> str:
        return self.name


class Facet(models.Model):
    """A value that the queue can be filtered by, so that no page has to scan the catalogue for them."""

    class Kind(models.TextChoices):
        PUBLISHER = "publisher"
        CATEGORY = "category"
        LANGUAGE = "language"

    kind = models.CharField(max_length=9, choices=Kind)
    value = models.CharField(max_length=MAX_NAME)
    books = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(name="facet_unique", fields=["kind", "value"])]
        indexes = [models.Index(name="facet_by_size", fields=["kind", "-books"])]

    def __str__(self) -> str:
        return self.value
