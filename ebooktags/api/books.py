"""Finding, adding, correcting and deleting books."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.utils.urls import remove_query_param, replace_query_param

from ebooktags import books as verbs
from ebooktags.decisions.workflow import assignable
from ebooktags.models import Book, BookTag
from ebooktags.models.books import MAX_NAME
from ebooktags.search import NOBODY, BookFilter
from workbench.api.about import Person
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import Paging, Shape, page, paged, row_id, text, texts
from workbench.models import Role
from workbench.tables import join_list

LISTS = ("authors", "categories")


def _names() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(max_length=MAX_NAME), max_length=200, required=False)


class Metadata(Shape):
    title = serializers.CharField(max_length=2000)
    subtitle = text(2000)
    authors = _names()
    description = text(100_000)
    series = text(2000)
    categories = _names()
    language = text(MAX_NAME)
    publisher = text(MAX_NAME)
    year = serializers.IntegerField(min_value=-9999, max_value=9999, required=False, allow_null=True)
    isbn = text(40)
    reference = text(MAX_NAME, help_text="Your own id for the book.")


class Selection(Shape):
    """The queue's filters."""

    q = text(MAX_NAME, help_text="An ISBN, an id, or words of the title, authors, series or publisher.")
    publisher = text(MAX_NAME)
    category = text(MAX_NAME)
    language = text(MAX_NAME)
    status = serializers.ChoiceField(Book.Status.values, required=False)
    assignee = serializers.RegexField(rf"^([0-9]+|{NOBODY})$", required=False, help_text=f"A user's id, or {NOBODY}.")
    tag = row_id(required=False, help_text="A tag's id.")


class BookQuery(Selection, Paging):
    after = row_id(min_value=0, required=False, help_text="Lists the books above this id, in the order of their ids.")


class BookSummary(serializers.ModelSerializer):
    authors = texts(source="author_list")
    categories = texts(source="category_list")
    tags = texts()

    class Meta:
        model = Book
        fields = [
            *("id", "isbn", "reference", "title", "subtitle", "authors", "series", "categories"),
            *("language", "publisher", "year", "status", "assignee", "tags"),
        ]


class BookDetail(BookSummary):
    unreviewed_tags = texts(help_text="Those of its tags that were accepted in bulk.")
    rejected_tags = texts()

    class Meta(BookSummary.Meta):
        fields = [*BookSummary.Meta.fields, "description", "unreviewed_tags", "rejected_tags"]


def visible_book(book_id: int) -> Book:
    return get_object_or_404(Book.objects, pk=book_id)


def _in_full(book_id: int) -> Book:
    book: Any = visible_book(book_id)
    tags = list(book.book_tags.order_by("position", "pk").values_list("tag__display", "origin"))
    book.tags = [tag for tag, _origin in tags]
    book.unreviewed_tags = [tag for tag, origin in tags if origin == BookTag.Origin.BULK]
    book.rejected_tags = book.rejections.order_by("pk").values_list("tag__display", flat=True)
    return book


def _as_typed(asked: Asked) -> Asked:
    return asked | {name: join_list(asked[name]) for name in LISTS if name in asked}


@operation(Role.EDITOR, query=BookQuery, gives=paged(BookSummary))
def list_books(call: Call, asked: Asked) -> Asked:
    """The queue: fewest tags first. Decisions reorder it, so use “after” to walk through the whole catalogue."""
    books = BookFilter.parse(asked).books()
    if "after" in asked:
        books = books.filter(pk__gt=asked["after"]).order_by("pk")
    # Ids first: they come from an index, so the rows before the page are never read.
    found = page(call, asked, books.values_list("pk", flat=True))
    if "after" in asked and found["next"]:  # so that no book is missed when earlier ones leave the filter
        found["next"] = replace_query_param(remove_query_param(found["next"], "page"), "after", found["results"][-1])
    rows: dict[int, Any] = Book.stored.defer("description", "search_text", "corrections").in_bulk(found["results"])
    for book in rows.values():
        book.tags = []
    for pk, tag in BookTag.objects.filter(book__in=rows).order_by("position", "pk").values_list("book", "tag__display"):
        rows[pk].tags.append(tag)
    return found | {"results": [rows[pk] for pk in found["results"] if pk in rows]}


@operation(Role.EDITOR, body=Metadata, gives=BookDetail, status=201)
def add_book(call: Call, asked: Asked) -> Book:
    """Add a book. A deleted one with the same ISBN or reference comes back instead."""
    return _in_full(verbs.add_book(_as_typed(asked), call.user).pk)


@operation(Role.EDITOR, gives=BookDetail)
def read_book(call: Call, book_id: int) -> Book:
    """A book with its tags in order."""
    return _in_full(book_id)


@operation(Role.EDITOR, body=Metadata, gives=BookDetail)
def correct_book(call: Call, asked: Asked, book_id: int) -> Book:
    """Change the fields that you send. No later import overwrites those."""
    return _in_full(verbs.correct_book(visible_book(book_id), _as_typed(asked), call.user).pk)


@operation(Role.EDITOR)
def delete_book(call: Call, book_id: int) -> None:
    """Hide a book, whatever is imported later. Its tags and history are kept."""
    verbs.delete_book(get_object_or_404(Book.stored, pk=book_id), call.user)


@operation(Role.EDITOR)
def restore_book(call: Call, book_id: int) -> None:
    """Bring a deleted book back."""
    verbs.restore_book(get_object_or_404(Book.stored, pk=book_id), call.user)


@operation(Role.EDITOR, query=Paging, gives=paged(Person))
def list_editors(call: Call, asked: Asked) -> Asked:
    """The people to whom books can be assigned."""
    return page(call, asked, assignable())
