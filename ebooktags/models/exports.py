"""Exports, what they last sent, and retailers' keyword budgets."""

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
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
    #: Tables, ONIX and each retailer go to different people, so each has a last export of its own.
    channel = models.CharField(max_length=70)
    filters = models.JSONField(default=dict, blank=True)
    only_changed = models.BooleanField(default=False)

    #: Its name in storage, once it is written and until it is pruned.
    file = models.CharField(max_length=200, blank=True)
    file_type = models.CharField(max_length=4, blank=True)
    counts = models.JSONField(default=dict, blank=True)
    #: An export that nobody fetched was never sent, so it does not count as the last export.
    downloaded_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.profile.name if self.profile else self.get_format_display()

    def get_absolute_url(self) -> str:
        return reverse("ebooktags:export", args=[self.pk])

    @property
    def file_name(self) -> str:
        return f"{self.channel}-{timezone.localtime(self.created_at):%Y-%m-%d-%H%M}.{self.file_type}"


class ExportNote(models.Model):
    """What a person should know about one book of an export."""

    class Kind(models.TextChoices):
        CHANGED = "changed", _("With new keywords")
        SAME = "same", _("With the same keywords")
        OVERFLOW = "overflow", _("With tags that did not fit")
        HELD_BACK = "held_back", _("With tags held back")
        LEFT_OUT = "left_out", _("Left out")

    export = models.ForeignKey(Export, models.CASCADE, related_name="notes", db_index=False)
    book = models.ForeignKey(Book, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=9, choices=Kind)
    message = models.TextField(blank=True)
    added = models.TextField(blank=True)
    removed = models.TextField(blank=True)
    age = models.PositiveIntegerField(null=True)  # Of its ONIX record, in days.

    class Meta:
        indexes = [models.Index(name="export_note_by_kind", fields=["export", "kind"])]

    def __str__(self) -> str:
        return self.message


class ExportedBook(models.Model):
    """A digest of what a book went out as, where that differs from the export before. It tells what has changed."""

    export = models.ForeignKey(Export, models.CASCADE, related_name="+")
    book = models.ForeignKey(Book, models.CASCADE, related_name="+")
    digest = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Book {self.book_id} in export {self.export_id}"
