"""Suggestions for books that come as records, from a file or a request, and are not stored."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ebooktags.formats.records import BookRecord
from ebooktags.models import Identifier
from ebooktags.suggesting.snapshot import snapshot
from ebooktags.suggesting.suggestions import Asking, suggest
from recommenders.tags.books import Book as BookSnapshot
from recommenders.tags.suggestions import Suggestion
from recommenders.text.keys import key

if TYPE_CHECKING:
    from recommenders.tags.model import TagModel


def suggest_for_records(records: Sequence[BookRecord], asking: Asking, model: "TagModel") -> list[list[Suggestion]]:
    """A list for each of up to a few thousand records. Their own tags are ignored.

    A record of a book in the catalogue has that book's readers' terms, and is kept out of its own evidence.
    """
    books = [_as_snapshot(record, f"record {row}") for row, record in enumerate(records)]
    for row, stored in _in_catalogue(records).items():
        books[row] = replace(
            books[row], id=stored.id, search_terms=stored.search_terms, review_keywords=stored.review_keywords
        )
    hidden = {book.id: set(map(key, each.hidden_keywords or ())) for book, each in zip(books, records, strict=True)}
    return suggest(books, asking, model, hidden)


def _in_catalogue(records: Sequence[BookRecord]) -> dict[int, BookSnapshot]:
    values = {value for record in records for value in (record.isbn, record.id) if value}
    identifiers = Identifier.objects.filter(value__in=values).values_list("kind", "value", "book")
    known = {(kind, value): book for kind, value, book in identifiers}
    stored = {int(book.id): book for book in snapshot(set(known.values()))} if known else {}
    found = {}
    for row, record in enumerate(records):
        by_isbn = stored.get(known.get((Identifier.Kind.ISBN, record.isbn or ""), 0))
        by_id = stored.get(known.get((Identifier.Kind.ID, record.id or ""), 0))
        # A list of new titles may well number them from 1 again, so an id alone proves nothing.
        if book := by_isbn or (by_id if by_id and key(by_id.title) == key(record.title or "") else None):
            found[row] = book
    return found


def _as_snapshot(record: BookRecord, identifier: str) -> BookSnapshot:
    return BookSnapshot(
        id=identifier,
        title=record.title or "",
        subtitle=record.subtitle or "",
        authors=record.authors or (),
        description=record.description or "",
        series=record.series or "",
        categories=record.categories or (),
        language=record.language or "",
        publisher=record.publisher or "",
        year=record.year,
        isbn=record.isbn or "",
    )
