"""Books as the recommenders take them."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet
from more_itertools import peekable

from ebooktags.models import Book, BookTag, ReaderTerm, Rejection, Tag
from ebooktags.models.books import listed
from ebooktags.vocabulary.lookup import redirections
from recommenders.tags.books import Book as BookSnapshot

_COLUMNS = (
    "pk", "title", "subtitle", "authors", "description", "series", "categories", "language", "publisher", "year", "isbn"
)  # fmt: skip
_ROWS_PER_FETCH = 20_000


def snapshot(ids: Collection[int] | None = None) -> list[BookSnapshot]:
    """The visible books with these ids, or the whole catalogue, in the order of their ids."""

    def of_books(rows: QuerySet[Any], column: str = "book") -> QuerySet[Any]:
        return rows if ids is None else rows.filter(**{f"{column}__in": ids})

    # The books come first. Their rows in the other tables were complete before they became visible.
    books = list(of_books(Book.objects.order_by("pk"), "pk").values_list(*_COLUMNS))
    tags, unreviewed = _tags(of_books(BookTag.objects.all()), whole=ids is None)
    search_terms, review_keywords = _readers_words(of_books(ReaderTerm.objects.all()), whole=ids is None)
    rejected = defaultdict(list)
    for book, spelling in of_books(Rejection.objects.all()).values_list("book", "tag__display"):
        rejected[book].append(spelling)
    return [
        BookSnapshot(
            id=str(pk),
            title=title,
            subtitle=subtitle,
            authors=_values(authors),
            description=description,
            series=series,
            categories=_values(categories),
            language=language,
            publisher=publisher,
            year=year,
            isbn=isbn,
            tags=tuple(tags.get(pk, ())),
            search_terms=search_terms.get(pk, {}),
            review_keywords=tuple(review_keywords.get(pk, ())),
            rejected_tags=tuple(rejected.get(pk, ())),
            unreviewed_tags=tuple(unreviewed.get(pk, ())),
        )
        for pk, title, subtitle, authors, description, series, categories, language, publisher, year, isbn in books
    ]


def _values(text: str) -> tuple[str, ...]:
    return tuple(listed(text))


def _tags(rows: QuerySet[BookTag], whole: bool) -> tuple[dict[int, list[str]], dict[int, list[str]]]:
    """Each book's tags in order, and those of them that were accepted in bulk."""
    tags, unreviewed, bulk = defaultdict(list), defaultdict(list), BookTag.Origin.BULK.value
    # For the whole catalogue, a look-up here is quicker than a join, and its books share each tag's string.
    spellings = dict(Tag.objects.values_list("pk", "display")) if whole else {}
    ordered = rows.order_by("book", "position").values_list("book", "tag" if whole else "tag__display", "origin")
    for book, tag, origin in ordered.iterator(_ROWS_PER_FETCH):
        if spelling := spellings.get(tag) if whole else tag:
            tags[book].append(spelling)
            if origin == bulk:
                unreviewed[book].append(spelling)
    return tags, unreviewed


def _readers_words(rows: QuerySet[ReaderTerm], whole: bool) -> tuple[dict[int, Counter[str]], dict[int, Counter[str]]]:
    """Each book's search terms and review keywords, commonest first, as the vocabulary spells and allows them."""
    words: dict[str, dict[int, Counter[str]]] = {source: defaultdict(Counter) for source in ReaderTerm.Source.values}
    ordered = rows.order_by("book", "source", "-count").values_list("book", "source", "key", "display", "count")
    if terms := peekable(ordered.iterator(_ROWS_PER_FETCH)):
        redirected = redirections(None if whole else rows.values("key"))
        for book, source, key, display, count in terms:
            if spelling := redirected.get(key, display):
                words[source][book][spelling] += count
    return words[ReaderTerm.Source.SEARCH], words[ReaderTerm.Source.REVIEW]
