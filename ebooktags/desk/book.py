"""The book page, and the ways on from it."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from ebooktags.decisions.undoing import UNDOABLE
from ebooktags.decisions.workflow import next_book, set_status
from ebooktags.desk.forms import remember_preferences
from ebooktags.desk.panels import FIRST_OPEN, panels, redraw
from ebooktags.models import Book
from ebooktags.search import BookFilter
from ebooktags.suggesting.algorithms import algorithm_choices
from ebooktags.suggesting.wording import SOURCES
from workbench.accounts.roles import SignedInRequest, for_editors
from workbench.paging import page_of


@for_editors
@require_safe
def book_page(request: SignedInRequest, book_id: int) -> HttpResponse:
    book = Book.objects.filter(pk=book_id).first()
    if book is None:
        return redirect("ebooktags:history", get_object_or_404(Book.stored, pk=book_id).pk)
    filters = BookFilter.parse(request.GET).as_dict()
    context = panels(request, book) | {
        "filters": urlencode(filters),
        "onward": urlencode(filters | {"at": _number(request, "at", book.tag_count)}),
        "previous": Book.objects.filter(pk=_number(request, "from", 0)).only("title", "status").first(),
        "algorithms": algorithm_choices(),
    }
    return render(request, "ebooktags/desk/book.html", context)


@for_editors
@require_POST
def tune(request: SignedInRequest, book_id: int) -> HttpResponse:
    """Rank the suggestions afresh, with whatever preferences are posted."""
    remember_preferences(request)
    return redraw(request, get_object_or_404(Book.objects, pk=book_id), keep_order=False, cursor=FIRST_OPEN)


@for_editors
@require_POST
def finish(request: SignedInRequest, book_id: int) -> HttpResponse:
    book = get_object_or_404(Book.objects, pk=book_id)
    set_status(book, Book.Status.DONE, request.user)
    return go_on(request, book)


@for_editors
@require_safe
def skip(request: SignedInRequest, book_id: int) -> HttpResponse:
    return go_on(request, get_object_or_404(Book.stored, pk=book_id))


def go_on(request: SignedInRequest, book: Book | None) -> HttpResponse:
    """Lead to the next book of the queue that the editor came from."""
    chosen = BookFilter.parse(request.GET)
    following = next_book(chosen, request.user, book, _number(request, "at", 0))
    if following is None:
        messages.success(request, _("No other book in this queue is waiting for you."))
        return redirect(reverse("ebooktags:queue", query=chosen.as_dict()))
    place = {"at": following.tag_count} | ({"from": book.pk} if book else {})
    return redirect(reverse("ebooktags:book", args=[following.pk], query={**chosen.as_dict(), **place}))


@for_editors
@require_safe
def history(request: SignedInRequest, book_id: int) -> HttpResponse:
    book = get_object_or_404(Book.stored, pk=book_id)
    decisions = book.decisions.select_related("user", "tag", "undone_by", "undoes__tag").order_by("-pk")
    context = {"book": book, "page": page_of(decisions, request), "undoable": UNDOABLE, "sources": SOURCES}
    context["visible"] = Book.objects.filter(pk=book.pk).exists()
    return render(request, "ebooktags/desk/history.html", context)


def _number(request: SignedInRequest, name: str, default: int) -> int:
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else default
