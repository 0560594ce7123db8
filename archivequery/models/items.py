from django.db import models

from archivequery.models.archives import Edition

#: The fields that describe every item. An archive's further ones are in `Item.extra`.
METADATA_FIELDS = ("title", "series", "artist", "genre", "date")


class Item(models.Model):
    """A record of the archive. Reach the live ones through `Archive.items`."""

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="+", db_index=False)
    #: From 0, in the order in which the items first came.
    position = models.PositiveIntegerField()
    #: The archive's own id.
    identifier = models.TextField()
    title = models.TextField(blank=True)
    series = models.TextField(blank=True)
    artist = models.TextField(blank=True)
    genre = models.TextField(blank=True)
    date = models.TextField(blank=True)
    #: Both addresses are http(s) or blank.
    page_url = models.TextField(blank=True)
    image_url = models.TextField(blank=True)
    extra = models.JSONField(default=dict, blank=True)
    #: `recommenders.text.matching.searchable` of the metadata.
    search_text = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["edition", "position"]),
            models.Index(fields=["edition", "identifier"]),
        ]

    def __str__(self) -> str:
        return self.title or self.identifier

    @property
    def metadata(self) -> dict[str, str]:
        """Every filled field that describes the item, further fields included."""
        return {name: value for name in METADATA_FIELDS if (value := getattr(self, name))} | self.extra
