"""What each import said about each book, and the changes that wait for an import to be published."""

from django.db import models

from ebooktags.models.books import MAX_NAME, Book
from workbench.models import Import


class Statement(models.Model):
    """One row or product of an import. A book is its published statements in order, then its editors' work."""

    brought_by = models.ForeignKey(Import, models.PROTECT, related_name="+")
    book = models.ForeignKey(Book, models.CASCADE, related_name="+")
    #: The id of the book's earlier statement that said just the same; a weekly full feed then takes little room.
    repeats = models.BigIntegerField(null=True)
    said = models.TextField(blank=True)  # JSON
    product = models.BinaryField(null=True)  # The ONIX Product, compressed.
    sent = models.DateField(null=True)  # The date of the ONIX message.

    def __str__(self) -> str:
        return f"Import {self.brought_by_id} on book {self.book_id}"


class StagedBook(models.Model):
    """What the imports will say about an existing book once the running one is published or withdrawn."""

    book = models.OneToOneField(Book, models.CASCADE, primary_key=True, related_name="+")
    brought_by = models.ForeignKey(Import, models.PROTECT, null=True, related_name="+", db_index=False)
    withdrawn = models.BooleanField()
    isbn = models.TextField()
    reference = models.TextField()
    language = models.TextField()
    publisher = models.TextField()
    year = models.SmallIntegerField(null=True)
    title = models.TextField()
    subtitle = models.TextField()
    authors = models.TextField()
    series = models.TextField()
    categories = models.TextField()
    hidden_keywords = models.TextField()
    search_text = models.TextField()
    description = models.TextField()

    def __str__(self) -> str:
        return self.title


class StagedValue(models.Model):
    """A tag or a category of a staged book."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="+", db_index=False)
    tag_id = models.BigIntegerField(null=True)
    origin = models.CharField(max_length=8, blank=True)
    category = models.CharField(max_length=MAX_NAME, blank=True)
    position = models.IntegerField()

    class Meta:
        indexes = [models.Index(name="staged_value_by_book", fields=["book", "tag_id"])]

    def __str__(self) -> str:
        return self.category or f"Tag {self.tag_id}"
