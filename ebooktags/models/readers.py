"""Readers' vocabulary: search terms and review keywords."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from ebooktags.models.books import MAX_NAME, Book
from workbench.models import Import


class Source(models.TextChoices):
    SEARCH = "search", _("Search term")
    REVIEW = "review", _("Review keyword")


class Campaign(models.Model):
    """An advertising campaign or an ASIN in a search-term report, and the book that it stands for."""

    name = models.CharField(max_length=MAX_NAME, unique=True)
    book = models.ForeignKey(Book, models.SET_NULL, null=True, blank=True, related_name="campaigns")
    ignored = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class TermCount(models.Model):
    """What one import said about a term. Rows of a campaign that is not mapped yet wait without a book."""

    brought_by = models.ForeignKey(Import, models.PROTECT, related_name="+")
    book = models.ForeignKey(Book, models.CASCADE, null=True, related_name="+")
    campaign = models.ForeignKey(Campaign, models.PROTECT, null=True, related_name="counts")
    row = models.PositiveBigIntegerField()
    source = models.CharField(max_length=6, choices=Source)
    #: Counts in different scopes (campaigns, ad groups) are of different events, even on the same day.
    scope = models.TextField(blank=True)
    term = models.CharField(max_length=MAX_NAME, blank=True)
    first_day = models.DateField(null=True)
    last_day = models.DateField(null=True)
    count = models.PositiveBigIntegerField()
    #: In place of a term: keywords are drawn from all of a book's reviews together.
    review = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.term


class PublishedTerms(models.Manager["ReaderTerm"]):
    def get_queryset(self) -> models.QuerySet["ReaderTerm"]:
        return super().get_queryset().filter(staged=False)


class ReaderTerm(models.Model):
    """A book's total for a search term or review keyword over all imports, with overlaps counted once."""

    Source = Source

    book = models.ForeignKey(Book, models.CASCADE, related_name="reader_terms", db_index=False)
    source = models.CharField(max_length=6, choices=Source)
    key = models.CharField(max_length=MAX_NAME)
    display = models.CharField(max_length=MAX_NAME)
    count = models.PositiveBigIntegerField()
    staged = models.BooleanField(default=False)

    objects = PublishedTerms()
    stored = models.Manager["ReaderTerm"]()

    class Meta:
        indexes = [models.Index(name="reader_term_by_book", fields=["book", "source", "-count"])]

    def __str__(self) -> str:
        return self.display
