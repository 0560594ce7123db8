"""The steps that decisions are made of. Call them inside `deciding`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, Max
from django.utils.translation import gettext as _

from ebooktags.models import Book, BookTag, Tag
from ebooktags.vocabulary.lock import keep_vocabulary
from workbench.errors import UserError


@contextmanager
def deciding(book: Book) -> Iterator[None]:
    """A transaction that holds the book's row, so that decisions on one book take turns.

    `book` has its present status and assignee inside it.
    """
    with transaction.atomic():
        keep_vocabulary()
        state = Book.objects.select_for_update().filter(pk=book.pk).values_list("status", "assignee").first()
        if state is None:
            raise UserError(_("This book has been deleted or withdrawn."))
        book.status, book.assignee_id = state
        yield


def hold_tags(ids: Iterable[int]) -> set[int]:
    """Lock these tags' rows, whose counts are about to change. Returns those that are neither merged nor blocked.

    Taking them in one order keeps two transactions from waiting for each other.
    """
    usable = Tag.objects.filter(pk__in=ids, merged_into=None, blocked=False).order_by("pk")
    return set(usable.select_for_update(no_key=True).values_list("pk", flat=True))


def begin_work(book: Book) -> None:
    if book.status == Book.Status.NEW:
        book.status = Book.Status.IN_PROGRESS
        Book.stored.filter(pk=book.pk).update(status=book.status)


def put_on(book: Book, tag: Tag, origin: str, place: int | None = None) -> None:
    """Give the book a tag that it lacks: at the end, or at a place counted from 0."""
    if not hold_tags([tag.pk]):
        raise UserError(_("“%s” has been merged or blocked meanwhile.") % tag)
    last = book.book_tags.aggregate(last=Max("position", default=-1))["last"]
    BookTag.objects.create(book=book, tag=tag, position=last + 1, origin=origin)
    _count(book, tag, +1)
    if place is not None:
        put_at(book, tag, place)


def take_off(book: Book, tag: Tag) -> None:
    if book.book_tags.filter(tag=tag).delete()[0]:
        _count(book, tag, -1)


def tag_order(book: Book) -> list[int]:
    return list(book.book_tags.order_by("position", "pk").values_list("tag", flat=True))


def put_at(book: Book, tag: Tag, place: int) -> None:
    """Move one of the book's tags, and keep the order of the others."""
    rows = list(book.book_tags.order_by("position", "pk"))
    moved = [row for row in rows if row.tag_id == tag.pk]
    rows = [row for row in rows if row.tag_id != tag.pk]
    rows[place:place] = moved
    shifted = [BookTag(pk=row.pk, position=position) for position, row in enumerate(rows) if row.position != position]
    BookTag.objects.bulk_update(shifted, ["position"])
    book.book_tags.filter(tag=tag).update(touched=True)


def _count(book: Book, tag: Tag, change: int) -> None:
    # A tag's count lags for a moment after an import is published, and must not fall below zero then.
    Book.stored.filter(pk=book.pk, tag_count__gte=-change).update(tag_count=F("tag_count") + change)
    Tag.objects.filter(pk=tag.pk, use_count__gte=-change).update(use_count=F("use_count") + change)
