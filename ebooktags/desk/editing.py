"""Adding, correcting and deleting a book by hand."""

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from ebooktags.books import BookForm, add_book, correct_book, delete_book, metadata_of, restore_book
from ebooktags.models import Book
from workbench.accounts.roles import SignedInRequest, for_editors
from workbench.errors import UserError
from workbench.forms import posted, shows_form
from workbench.paging import page_of


@for_editors
@shows_form
def add(request: SignedInRequest) -> HttpResponse:
    form = BookForm(posted(request))
    if form.is_valid():
        try:
            return redirect(add_book(form.cleaned_data, request.user))
        except UserError as refusal:
            form.add_error(None, str(refusal))
    return render(request, "ebooktags/desk/edit.html", {"form": form})


@for_editors
@shows_form
def correct(request: SignedInRequest, book_id: int) -> HttpResponse:
    book = get_object_or_404(Book.objects, pk=book_id)
    form = BookForm(posted(request), initial=metadata_of(book))
    # The page carries the values that it opened with, so that saving it leaves another editor's corrections alone.
    for field in form.fields.values():
        field.show_hidden_initial = True
    if form.is_valid():
        changed = {name: form.cleaned_data[name] for name in form.changed_data}
        try:
            correct_book(book, changed, request.user)
            return redirect(reverse("ebooktags:book", args=[book.pk], query=request.GET))
        except UserError as refusal:
            form.add_error(None, str(refusal))
    return render(request, "ebooktags/desk/edit.html", {"form": form, "book": book})


@for_editors
@require_POST
def delete(request: SignedInRequest, book_id: int) -> HttpResponse:
    delete_book(get_object_or_404(Book.stored, pk=book_id), request.user)
    return redirect("ebooktags:history", book_id)


@for_editors
@require_POST
def restore(request: SignedInRequest, book_id: int) -> HttpResponse:
    restore_book(get_object_or_404(Book.stored, pk=book_id), request.user)
    return redirect("ebooktags:book", book_id)


@for_editors
@require_safe
def deleted(request: SignedInRequest) -> HttpResponse:
    hidden = Book.stored.filter(Q(withdrawn=True) | Q(deleted=True)).only("title", "authors", "deleted")
    return render(request, "ebooktags/desk/deleted.html", {"page": page_of(hidden.order_by("-pk"), request)})
