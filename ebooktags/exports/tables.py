"""Books as the rows of a table: whole, or with their tags packed for a retailer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from ebooktags.exports.ledger import Ledger
from ebooktags.formats import BookRecord
from ebooktags.formats.packing import Budget, pack
from ebooktags.imports.statements import ID, IMPORTED
from ebooktags.models import Book, BookTag, ExportNote, Identifier
from ebooktags.models.books import METADATA, hidden_among, listed, unpublished
from workbench.tables import join_list
from workbench.tables.writers import Cell

Tags = dict[str, str]  # Spelling → origin, best first.


def _among(books: list[int], field: str = "book") -> Q:
    """`books` are in order. A run without gaps, as most of a whole catalogue is, is much quicker asked for as one."""
    is_run = books[-1] - books[0] + 1 == len(books)
    return Q(**{f"{field}__gte": books[0], f"{field}__lte": books[-1]} if is_run else {f"{field}__in": books})


def tagged_books(books: list[int], fields: Iterable[str], ledger: Ledger) -> Iterator[tuple[Any, Tags]]:
    """Each book's fields by name, and those of its tags that may be made public."""
    tags: dict[int, Tags] = defaultdict(dict)
    rows = BookTag.objects.filter(_among(books)).order_by("book", "position", "pk")
    for book, spelling, origin in rows.values_list("book", "tag__display", "origin"):
        tags[book][spelling] = origin
    columns = dict.fromkeys(["id", "hidden_keywords", *fields])
    for row in Book.stored.filter(_among(books, "pk")).order_by("pk").values_list(*columns, named=True):
        own = tags[row.id]
        if row.hidden_keywords and (held := hidden_among(own, row.hidden_keywords)):
            reason = _("The publisher’s ONIX record has these as hidden keywords.")
            ledger.note(ExportNote.Kind.HELD_BACK, row.id, reason, removed=held)
            own = {tag: origin for tag, origin in own.items() if tag not in held}
        yield row, own


def book_records(books: list[int], ledger: Ledger) -> Iterator[BookRecord]:
    ids = defaultdict(list)
    identifiers = Identifier.objects.filter(~unpublished(), _among(books), kind=ID).order_by("book", "pk")
    for pk, value in identifiers.values_list("book", "value"):
        ids[pk].append(value)
    for book, tags in tagged_books(books, METADATA, ledger):
        if ledger.admits(book.id, (*map(str, book[2:]), *tags)):
            yield BookRecord(
                isbn=book.isbn,
                id=book.reference,
                other_ids=tuple(v if ":" in v else f"id:{v}" for v in ids[book.id] if v != book.reference),
                title=book.title,
                subtitle=book.subtitle,
                authors=tuple(listed(book.authors)),
                description=book.description,
                series=book.series,
                categories=tuple(listed(book.categories)),
                language=book.language,
                publisher=book.publisher,
                year=book.year,
                tags=tuple(tags),
                tag_origins={tag: origin for tag, origin in tags.items() if origin != IMPORTED},
            )


def packed_headers(budget: Budget) -> list[str]:
    # Not "keywords": imported again, a box of words run together would replace the book's tags.
    return ["id", "isbn", "title", "authors", *(f"keyword box {n + 1}" for n in range(budget.boxes)), "did not fit"]


def packed_rows(books: list[int], ledger: Ledger, budget: Budget) -> Iterator[list[Cell]]:
    for book, tags in tagged_books(books, ["reference", "isbn", "title", "authors"], ledger):
        packing = pack(tags, budget)
        if ledger.admits(book.id, packing.boxes, known=("",) * budget.boxes):
            if packing.left_out:
                ledger.note(ExportNote.Kind.OVERFLOW, book.id, removed=packing.left_out)
            authors = join_list(listed(book.authors))
            yield [book.reference, book.isbn, book.title, authors, *packing.boxes, join_list(packing.left_out)]
