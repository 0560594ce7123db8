"""Adding, correcting and deleting a book by hand. No import undoes any of it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from django import forms
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ebooktags.counts import count_in_facets, recount_tags
from ebooktags.formats.identifiers import has_right_check_digit, parse_isbn
from ebooktags.formats.text import language_code
from ebooktags.imports.publishing import store_metadata
from ebooktags.models import Book, Decision, Identifier, Tag
from ebooktags.models.books import MAX_NAME, joined, unpublished
from ebooktags.vocabulary.lock import keep_vocabulary
from workbench.errors import UserError
from workbench.forms import validated
from workbench.models import Import, User
from workbench.tables import CellError, split_list

IDENTIFYING = {"isbn": Identifier.Kind.ISBN, "reference": Identifier.Kind.ID}


class LineField(forms.CharField):
    def __init__(self, label: Any, max_length: int = 2000, required: bool = False, **options: Any) -> None:
        super().__init__(label=label, max_length=max_length, required=required, **options)

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())


class ListField(LineField):
    def __init__(self, label: Any) -> None:
        super().__init__(label, 20_000, help_text=gettext_lazy("Put semicolons between several."))

    def to_python(self, value: Any) -> str:
        return joined(dict.fromkeys(item.replace(";", ",")[:MAX_NAME] for item in split_list(super().to_python(value))))


class BookForm(forms.Form):
    """Give an existing book's `metadata_of` as `initial`."""

    title = LineField(gettext_lazy("Title"), required=True)
    subtitle = LineField(gettext_lazy("Subtitle"))
    authors = ListField(gettext_lazy("Authors"))
    description = forms.CharField(
        label=gettext_lazy("Description"), required=False, max_length=100_000, widget=forms.Textarea({"rows": 7})
    )
    series = LineField(gettext_lazy("Series"))
    categories = ListField(gettext_lazy("Categories"))
    language = LineField(gettext_lazy("Language"), MAX_NAME)
    publisher = LineField(gettext_lazy("Publisher"), MAX_NAME)
    year = forms.IntegerField(label=gettext_lazy("Year"), required=False, min_value=-9999, max_value=9999)
    isbn = LineField(gettext_lazy("ISBN"), 40)
    reference = LineField(gettext_lazy("Id"), MAX_NAME, help_text=gettext_lazy("Your own number for the book."))

    def clean_isbn(self) -> str:
        try:
            isbn = parse_isbn(self.cleaned_data["isbn"]) or ""
        except CellError as error:
            raise forms.ValidationError(str(error)) from error
        if isbn and isbn != self.initial.get("isbn") and not has_right_check_digit(isbn):
            raise forms.ValidationError(_("The ISBN %s has a wrong check digit.") % isbn)
        return isbn

    def clean_language(self) -> str:
        return language_code(self.cleaned_data["language"]) or ""

    def clean_description(self) -> str:
        return self.cleaned_data["description"].replace("\r\n", "\n")


def metadata_of(book: Book) -> dict[str, Any]:
    return {name: getattr(book, name) for name in BookForm.base_fields}


@transaction.atomic
def add_book(metadata: Mapping[str, Any], user: User | None) -> Book:
    """`metadata` has fields of `BookForm`. A deleted book with the same ISBN or id comes back instead."""
    typed = {name: value for name, value in validated(BookForm(metadata)).items() if value}
    if deleted := Book.stored.filter(~unpublished(), deleted=True, pk__in=_identified(typed)).first():
        restore_book(deleted, user)
        return correct_book(deleted, typed, user)
    if not typed.keys() & IDENTIFYING.keys():
        typed["reference"] = f"hw-{uuid4().hex[:10]}"  # Its export needs something to be matched by.
    book = Book.stored.create(corrections=typed)
    _claim_identifiers(book, typed)
    store_metadata(book)
    count_in_facets(book, +1)
    Decision.objects.create(book=book, user=user, action=Decision.Action.CREATE)
    return book


def correct_book(book: Book, metadata: Mapping[str, Any], user: User | None) -> Book:
    """Change the fields that are given and differ. Imports go on updating all the others."""
    with _changing(book):
        before = metadata_of(book)
        cleaned = validated(BookForm(before | dict(metadata), initial=before))
        if changes := {name: cleaned[name] for name in cleaned if name in metadata and cleaned[name] != before[name]}:
            if not any(cleaned[name] for name in IDENTIFYING):
                raise UserError(_("A book needs an ISBN or an id."))
            _claim_identifiers(book, changes)
            book.corrections = (book.corrections or {}) | changes
            store_metadata(book)
            detail = {"was": {name: before[name] for name in changes}, "now": changes}
            Decision.objects.create(book=book, user=user, action=Decision.Action.CORRECT, detail=detail)
    return book


def delete_book(book: Book, user: User | None) -> None:
    """Hide the book for good. Its tags and history are kept, so that it can be restored."""
    _set_deleted(book, True, user)


def restore_book(book: Book, user: User | None) -> None:
    _set_deleted(book, False, user)


def _set_deleted(book: Book, deleted: bool, user: User | None) -> None:
    with _changing(book):
        if Book.stored.filter(pk=book.pk, deleted=not deleted).update(deleted=deleted):
            book.deleted = deleted
            recount_tags(Tag.objects.filter(pk__in=book.book_tags.values("tag")))
            action = Decision.Action.DELETE if deleted else Decision.Action.RESTORE
            Decision.objects.create(book=book, user=user, action=action)


@contextmanager
def _changing(book: Book) -> Iterator[None]:
    """Holds the book's row, with `book` up to date, and keeps the facets in step with what is done to it."""
    with transaction.atomic():
        keep_vocabulary()
        book.refresh_from_db(from_queryset=Book.stored.select_for_update())
        visible = Book.objects.filter(pk=book.pk)
        if visible.exists():
            count_in_facets(book, -1)
        yield
        if visible.exists():
            count_in_facets(book, +1)


def _identified(metadata: Mapping[str, Any]) -> list[int]:
    known = (Identifier.objects.filter(kind=kind, value=metadata.get(name)) for name, kind in IDENTIFYING.items())
    return [book for identifiers in known for book in identifiers.values_list("book", flat=True)]


def _claim_identifiers(book: Book, metadata: Mapping[str, Any]) -> None:
    """The book keeps its earlier identifiers too, so that a file which still has the old one finds it."""
    for name, kind in IDENTIFYING.items():
        if not (value := metadata.get(name)):
            continue
        held, _created = Identifier.objects.get_or_create(kind=kind, value=value, defaults={"book": book})
        state = held.brought_by.state if held.brought_by else Import.State.PUBLISHED
        if held.book_id != book.pk and state == Import.State.PENDING:
            raise UserError(_("An import that is running brings %s. Try again when it has finished.") % value)
        if held.book_id != book.pk and state == Import.State.PUBLISHED and not _was_mistyped(held, name):
            raise UserError(_("%(value)s already belongs to “%(title)s”.") % {"value": value, "title": held.book})
        Identifier.objects.filter(pk=held.pk).update(book=book, brought_by=None)


def _was_mistyped(identifier: Identifier, field: str) -> bool:
    """Whether an editor has since corrected it away from the book that holds it."""
    return (identifier.book.corrections or {}).get(field, identifier.value) != identifier.value
