"""Exports, what they last sent, and retailers' keyword budgets."""

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ebooktags.formats.packing import Budget
from ebooktags.models.books import Book


class RetailerProfile(models.Model):
    class Unit(models.TextChoices):
        CHARACTERS = "characters", _("characters")
        BYTES = "bytes", _("bytes")

    name = models.CharField(_("name"), max_length=80, unique=True)
    slug = models.SlugField(_("short name"), unique=True)
    boxes = models.PositiveSmallIntegerField(
        _("boxes"), default=1, validators=[MinValueValidator(1), MaxValueValidator(100)]
    )
    size = models.PositiveSmallIntegerField(_("size of each box"), validators=[MinValueValidator(1)])
    unit = models.CharField(_("counted in"), max_length=10, choices=Unit, default=Unit.CHARACTERS)
    separator = models.CharField(
        _("between tags"),
        max_length=2,
        default=" ",
        choices=[(" ", _("Space")), ("; ", _("Semicolon and space")), (";", _("Semicolon")), (", ", _("Comma"))],
    )
    repeat_words = models.BooleanField(_("words may repeat"), default=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def budget(self) -> Budget:
        return Budget(self.size, self.boxes, self.unit, self.separator, self.repeat_words)


class Export(models.Model):
    class Format(models.TextChoices):
        XLSX = "xlsx", _("Excel workbook")
        CSV = "csv", _("CSV")
        ONIX = "onix", _("ONIX")

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey("workbench.Job", models.SET_NULL, null=True, blank=True, related_name="+")
    format = models.CharField(max_length=4, choices=Format, default=Format.XLSX)
    #: The retailer whose budget the tags are packed into; without one, the table holds whole books.
    profile = models.ForeignKey(RetailerProfile, models.SET_NULL, null=True, blank=True, related_name="+")
    filters = models.JSONField(default=dict, blank=True)
    only_changed = models.BooleanField(default=False)

    file = models.FileField(upload_to="exports/%Y/%m", blank=True)
    counts = models.JSONField(default=dict, blank=True)
    notes = models.JSONField(default=list, blank=True)

    def __str__(self) -> str:
        return f"Export {self.pk}"


class ExportedBook(models.Model):
    """A digest of what a book last went out as. It tells what has changed, whatever changed it."""

    #: Tables, ONIX and each retailer go to different people, so each keeps its own record.
    channel = models.CharField(max_length=32)
    book = models.ForeignKey(Book, models.CASCADE, related_name="+", db_index=False)
    digest = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(name="exported_book_unique", fields=["book", "channel"])]

    def __str__(self) -> str:
        return f"{self.channel}: book {self.book_id}"
