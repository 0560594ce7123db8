"""The queue of books."""

from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from ebooktags.decisions.workflow import assignable, described
from ebooktags.desk.book import go_on
from ebooktags.models import Book, Facet
from ebooktags.search import NOBODY, BookFilter, facet_values
from workbench.accounts.roles import SignedInRequest, for_editors
from workbench.paging import Page, page_of

#: Counting stops here, where it would begin to slow the page.
COUNTED_BOOKS = 100_000
#: The same in a catalogue larger than that, for the filters that no index of the queue covers.
COUNTED_MATCHES = 1000
OFFERED_VALUES = 50

_LISTED = ("pk", "title", "authors", "publisher", "language", "tag_count", "status", "assignee")


@for_editors
@require_safe
def queue(request: SignedInRequest) -> HttpResponse:
    chosen = BookFilter.parse(request.GET)
    found = chosen.books()
    counts = tally(found, _counted(chosen))
    page: Page[Any] = page_of(found.values_list("pk", flat=True), request)
    books = {book["pk"]: book for book in Book.stored.filter(pk__in=page.rows).values(*_LISTED)}
    editors = list(assignable())
    names, statuses = {editor.pk: str(editor) for editor in editors}, dict(Book.Status.choices)
    for book in books.values():
        book |= {"assignee": names.get(book["assignee"], ""), "status_label": statuses[book["status"]]}
    context = {
        "chosen": chosen,
        "filters": urlencode(chosen.as_dict()),
        "page": page,
        "books": [books[pk] for pk in page if pk in books],
        "counts": counts,
        "progress": None if chosen.as_dict() or counts["capped"] else _progress(),
        "editors": editors,
        "statuses": Book.Status.choices,
        "nobody": NOBODY,
        "languages": facet_values(Facet.Kind.LANGUAGE),
        "described": described(chosen),
    }
    return render(request, "ebooktags/desk/queue.html", context)


def tally(books: QuerySet[Book], limit: int = COUNTED_BOOKS) -> dict[str, int]:
    """How many books there are. `capped` is set where there may be more than were counted."""
    total = books.order_by()[:limit].count()
    return {"total": total, "capped": total == limit}


def _counted(chosen: BookFilter) -> int:
    is_slow = (chosen.q or chosen.category or chosen.tag) and Book.stored.filter(pk__gt=COUNTED_BOOKS).exists()
    return COUNTED_MATCHES if is_slow else COUNTED_BOOKS


def _progress() -> dict[str, int]:
    begun = (Book.Status.DONE, Book.Status.IN_PROGRESS)
    return {status: tally(Book.objects.filter(status=status))["total"] for status in begun}


@for_editors
@require_safe
def start(request: SignedInRequest) -> HttpResponse:
    return go_on(request, None)


@for_editors
@require_safe
def facet(request: SignedInRequest, kind: str) -> HttpResponse:
    """The publishers or categories to offer for what has been typed."""
    values = facet_values(kind, OFFERED_VALUES, BookFilter.parse(request.GET).as_dict().get(kind, ""))
    return render(request, "ebooktags/desk/options.html", {"options": [(value, "") for value in values]})
