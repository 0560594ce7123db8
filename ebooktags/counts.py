"""The figures that are stored so that pages need not count: tags per book, books per tag and per facet."""

from typing import Any

from django.db.models import Count, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery

from ebooktags.models import Book, BookCategory, BookTag, Facet, Tag
from ebooktags.models.books import unpublished
from ebooktags.vocabulary.lock import keep_vocabulary
from workbench.database import insert_rows, short_transaction

TAGS_PER_STEP = 20_000


def _size(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.values(size=Func(F("book"), function="COUNT", output_field=IntegerField())))


def _of_visible_books(rows: QuerySet[Any]) -> QuerySet[Any]:
    # Hidden books are few and come straight from two indexes; a join would read a book for every row.
    hidden = Book.stored.filter(Q(withdrawn=True) | Q(deleted=True)).values("pk")
    return rows.exclude(book__in=hidden).exclude(book__in=Book.stored.filter(unpublished()).values("pk"))


def recount_books(books: QuerySet[Book]) -> None:
    books.update(tag_count=_size(BookTag.objects.filter(book=OuterRef("pk"))))


def recount_tags(tags: QuerySet[Tag]) -> None:
    uses = _size(_of_visible_books(BookTag.objects.filter(tag=OuterRef("pk"))))
    tags.exclude(use_count=uses).update(use_count=uses)


def recount_catalogue() -> None:
    """Count every tag and facet again, a little at a time."""
    last = Tag.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    for start in range(0, last + 1, TAGS_PER_STEP):
        with short_transaction():
            keep_vocabulary()
            recount_tags(Tag.objects.filter(pk__gte=start, pk__lt=start + TAGS_PER_STEP))
    sizes = {
        Facet.Kind.PUBLISHER: Book.objects.values_list("publisher"),
        Facet.Kind.LANGUAGE: Book.objects.values_list("language"),
        Facet.Kind.CATEGORY: _of_visible_books(BookCategory.objects.all()).values_list("name"),
    }
    facets = [(kind.value, *row) for kind, rows in sizes.items() for row in rows.annotate(Count("pk")) if row[0]]
    with short_transaction():
        Facet.objects.all().delete()
        insert_rows(Facet, ["kind", "value", "books"], facets)


def count_in_facets(book: Book, change: int) -> None:
    """Add one book to its facets (+1), or take it out of them (-1)."""
    values = [(Facet.Kind.PUBLISHER, book.publisher), (Facet.Kind.LANGUAGE, book.language)]
    for kind, value in [*values, *((Facet.Kind.CATEGORY, name) for name in book.category_list)]:
        facet = Facet.objects.filter(kind=kind, value=value)
        if change < 0:
            facet.filter(books__lte=1).delete()
        if value and not facet.update(books=F("books") + change) and change > 0:
            Facet.objects.get_or_create(kind=kind, value=value, defaults={"books": 1})
