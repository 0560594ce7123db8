"""The vocabulary, the tags on each book, and those that editors turned down."""

from django.db import connection, models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from ebooktags.models.books import MAX_NAME, Book, brought_by
from recommenders.text.keys import key, tidy


class TagManager(models.Manager["Tag"]):
    def named(self, spelling: str) -> "Tag":
        """The tag that a spelling stands for, following aliases; it is created if it is new."""
        tag, _created = self.get_or_create(key=key(spelling), defaults={"display": tidy(spelling)})
        return tag.merged_into or tag

    def starting_with(self, prefix: str) -> models.QuerySet["Tag"]:
        """Tags and aliases by the start of their key, found through an index."""
        start = key(prefix)
        if connection.vendor == "sqlite":  # Its LIKE ignores case, so it cannot use the index.
            return self.filter(key__gte=start, key__lt=start + "\U0010ffff")
        return self.filter(key__startswith=start)


class Tag(models.Model):
    """A tag, or, where `merged_into` is set, an alias of one.

    Aliases point straight at a tag, never at another alias. No book carries an alias or a blocked tag.
    A row that no book uses (a rejected phrase, a tag of a running import) has a `use_count` of 0.
    """

    key = models.CharField(max_length=MAX_NAME, unique=True)
    display = models.CharField(max_length=MAX_NAME)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="aliases")
    blocked = models.BooleanField(db_default=False, default=False)
    use_count = models.PositiveIntegerField(db_default=0, default=0)
    brought_by = brought_by()

    objects = TagManager()

    class Meta:
        indexes = [
            models.Index(name="tag_by_use", fields=["-use_count", "key"]),
            models.Index(name="tag_blocked", fields=["key"], condition=Q(blocked=True)),
        ]

    def __str__(self) -> str:
        return self.display


class BookTag(models.Model):
    """A tag on a book. Whoever adds or deletes one keeps `Book.tag_count` and `Tag.use_count` in step."""

    class Origin(models.TextChoices):
        IMPORT = "import", _("Imported")
        EDITOR = "editor", _("Added by an editor")
        ACCEPTED = "accepted", _("Accepted")
        BULK = "bulk", _("Accepted in bulk")

    book = models.ForeignKey(Book, models.CASCADE, related_name="book_tags", db_index=False)
    tag = models.ForeignKey(Tag, models.PROTECT, related_name="book_tags", db_index=False)
    position = models.IntegerField()
    origin = models.CharField(max_length=8, choices=Origin)
    #: An editor added, moved or restored it, so no import takes it away. Only imports write False.
    touched = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="book_tag_unique", fields=["book", "tag"])]
        indexes = [models.Index(name="book_tag_by_tag", fields=["tag", "book"])]

    def __str__(self) -> str:
        return str(self.tag)


class Rejection(models.Model):
    """A tag that an editor rejected for a book or removed from it. No import or model brings it back."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="rejections", db_index=False)
    tag = models.ForeignKey(Tag, models.PROTECT, related_name="rejections")

    class Meta:
        constraints = [models.UniqueConstraint(name="rejection_unique", fields=["book", "tag"])]

    def __str__(self) -> str:
        return str(self.tag)
