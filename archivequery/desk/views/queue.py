"""The lists of queries."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from archivequery.desk.entries import blocked_in
from archivequery.desk.queue import Queue, View
from archivequery.desk.refresh import refresh_under_way
from archivequery.desk.suggestions import serving_for
from archivequery.models import Archive
from recommenders.text.folding import fold
from workbench.accounts.roles import SignedInRequest, for_curators
from workbench.paging import Page, page_of


def chosen_view(request: SignedInRequest) -> View:
    view = request.GET.get("view")
    return View(view) if view in View.values else View.WAITING


@for_curators
@require_safe
def show_queue(request: SignedInRequest, slug: str) -> HttpResponse:
    archive = get_object_or_404(Archive, slug=slug)
    queue, view = Queue(archive), chosen_view(request)
    page, counts = page_of(queue.rows(view), request), queue.counts()
    for row in _with_entries(archive, page.rows):
        row["share"] = 100 * (queue.share(row["weight"]) or 0)
    context = {
        "archive": archive,
        "view": view,
        "views": [(choice, counts[choice]) for choice in View],
        "page": page,
        "has_log": queue.has_log,
        "has_items": bool(archive.item_count),
        "is_simulated": queue.totals.get("simulated"),
        "coverage": 100 * (queue.coverage() or 0),
        "refresh": refresh_under_way(archive),
    }
    return render(request, "archivequery/desk/queue.html", context)


@for_curators
@require_safe
def list_dead_ends(request: SignedInRequest, slug: str) -> HttpResponse:
    archive = get_object_or_404(Archive, slug=slug)
    queue, finds_nothing = Queue(archive), request.GET.get("kind") == "no-results"
    page: Page[Any]
    if finds_nothing:
        page = page_of(queue.fruitless().values("folded", "text", "traffic", "results"), request)
    else:
        page = page_of(queue.unanswered().values("folded", "text", "traffic", "abandoned"), request)
        served = serving_for(archive)
        for row in page:
            row["results"] = served.model.results(row["text"]) if served else None
    _with_entries(archive, page.rows)
    context = {"archive": archive, "page": page, "finds_nothing": finds_nothing}
    return render(request, "archivequery/desk/dead_ends.html", context)


def _with_entries(archive: Archive, rows: list[Any]) -> list[Any]:
    """Add to each row what is published for its query and what awaits a decision."""
    entries = archive.entries.filter(folded__in=[row["folded"] for row in rows])
    lists = {entry["folded"]: entry for entry in entries.values("folded", "waiting", "published")}
    blocked = blocked_in(archive)
    for row in rows:
        row |= lists.get(row["folded"], {"waiting": [], "published": None})
        if blocked:  # a block reaches the lists of other queries only with the next refresh
            row["waiting"] = [text for text in row["waiting"] if fold(text) not in blocked]
    return rows
