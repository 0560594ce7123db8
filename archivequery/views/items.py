from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from archivequery.models import Archive
from archivequery.search import browse
from archivequery.text import typed_text
from workbench.accounts.roles import SignedInRequest, for_curators
from workbench.paging import page_of

ITEMS_PER_PAGE = 42
QUERIES_SHOWN = 30


@for_curators
@require_safe
def browse_items(request: SignedInRequest, slug: str) -> HttpResponse:
    archive = get_object_or_404(Archive, slug=slug)
    query = typed_text(request.GET.get("q", ""))
    found = browse(archive, query)
    context = {
        "archive": archive,
        "query": query,
        "count": len(found),
        "items": page_of(found, request, ITEMS_PER_PAGE),  # type: ignore[arg-type]
        "site_link": archive.search_link(query) if query else "",
    }
    return render(request, "archivequery/items.html" + ("#results" if request.htmx else ""), context)


@for_curators
@require_safe
def show_item(request: SignedInRequest, slug: str) -> HttpResponse:
    """The id is a parameter, since it may hold slashes or be nothing but dots."""
    archive = get_object_or_404(Archive, slug=slug)
    item = get_object_or_404(archive.items, identifier=typed_text(request.GET.get("id", "")))
    clicks = archive.clicks.filter(item_id=item.identifier).values_list("query", "count")
    context = {
        "archive": archive,
        "item": item,
        "further_fields": sorted(item.extra.items()),
        "queries": clicks.order_by("-count", "query")[:QUERIES_SHOWN],
    }
    return render(request, "archivequery/item.html", context)
