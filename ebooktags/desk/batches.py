"""Pages that act on every book of a filter."""

from math import ceil
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from ebooktags.decisions.batches import accept_in_bulk, assign_in_bulk, undo_batch
from ebooktags.decisions.workflow import described
from ebooktags.desk.forms import THRESHOLDS, AssigneeForm, ThresholdForm, preferences
from ebooktags.desk.queue import tally
from ebooktags.models import Batch, Book
from ebooktags.search import BookFilter
from ebooktags.suggesting.suggestions import confident_suggestions, trained_model
from workbench.accounts.roles import SignedInRequest, for_editors
from workbench.forms import shows_form, validated
from workbench.models import Job
from workbench.paging import Page, page_of

PREVIEWED_BOOKS = 10
#: The total for a larger filter is estimated from this many of its books.
SAMPLED_BOOKS = 250


@for_editors
@shows_form
def accept(request: SignedInRequest) -> HttpResponse:
    chosen = BookFilter.parse(request.GET)
    asked = {"threshold": preferences(request)["threshold"]} | request.GET.dict() | request.POST.dict()
    threshold = validated(ThresholdForm(asked))["threshold"]
    if request.method == "POST":
        return _follow(request, accept_in_bulk(chosen, threshold / 100, request.user))
    matching = chosen.books()
    if "total" in request.GET:  # It takes a moment, so the page fetches it once it is on view.
        return render(request, "ebooktags/desk/accept_in_bulk.html#total", _total(matching, threshold / 100))
    page: Page[Any] = page_of(matching.values_list("pk", flat=True), request, PREVIEWED_BOOKS)
    found = confident_suggestions(page.rows, threshold / 100, trained_model())
    books = Book.objects.only("title", "authors").in_bulk(found)
    context = {
        "chosen": chosen.as_dict(),
        "filters": urlencode(chosen.as_dict()),
        "described": described(chosen),
        "threshold": threshold,
        "thresholds": THRESHOLDS,
        "counts": tally(matching),
        "page": page,
        "rows": [(books[pk], found[pk]) for pk in page if pk in books],
    }
    return render(request, "ebooktags/desk/accept_in_bulk.html", context)


def _total(matching: QuerySet[Book], threshold: float) -> dict[str, int]:
    """What the whole filter would get. Books with few tags get most, so a sample is spread along the queue."""
    ids = list(matching.values_list("pk", flat=True))
    sample = ids[:: ceil(len(ids) / SAMPLED_BOOKS) or 1]
    found = confident_suggestions(sample, threshold, trained_model()).values()
    scores = [suggestion.score for suggestions in found for suggestion in suggestions]
    counts = {"added": len(scores), "books": sum(map(bool, found)), "wrong": len(scores) - sum(scores)}
    scaled = {name: round(count * len(ids) / max(len(sample), 1)) for name, count in counts.items()}
    return scaled | {"sampled": len(sample) if sample != ids else 0}


@for_editors
@require_POST
def assign(request: SignedInRequest) -> HttpResponse:
    assignee = validated(AssigneeForm(request.POST))["to"]
    return _follow(request, assign_in_bulk(BookFilter.parse(request.GET), assignee, request.user))


@for_editors
@require_POST
def undo(request: SignedInRequest, batch_id: int) -> HttpResponse:
    return _follow(request, undo_batch(get_object_or_404(Batch, pk=batch_id), request.user))


@for_editors
@require_safe
def batches(request: SignedInRequest) -> HttpResponse:
    of_filters = Batch.objects.filter(detail__has_key="filters")
    rows = of_filters.select_related("user", "job", "undone_by__job").defer("job__log", "undone_by__job__log")
    page = page_of(rows.order_by("-pk"), request)
    links = [urlencode(batch.detail["filters"]) for batch in page]
    return render(request, "ebooktags/desk/batches.html", {"page": page, "rows": zip(page, links, strict=True)})


def _follow(request: SignedInRequest, job: Job) -> HttpResponse:
    if job.is_active:
        return redirect(job)
    if job.result.get("decisions") == 0:
        messages.info(request, _("There was nothing to change."))
    return redirect("ebooktags:batches")
