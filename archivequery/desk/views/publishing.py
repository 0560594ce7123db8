"""Getting the approved suggestions onto the archive's own site."""

from contextlib import suppress

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import escape
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from archivequery.desk.forms import PublishingForm
from archivequery.desk.publishing import origin_of, set_publishing
from archivequery.desk.queue import ENTRIES_OF, Queue, View
from archivequery.models import Archive
from archivequery.public.exports import FILE_TYPES, export_suggestions
from archivequery.public.lookup import published_for
from archivequery.search import search_items
from archivequery.text import typed_text
from workbench.accounts.roles import SignedInRequest, for_curators
from workbench.downloads import download
from workbench.errors import UserError
from workbench.forms import posted, shows_form
from workbench.paging import page_of

ITEMS_PER_PAGE = 28
EXAMPLES = 8


@for_curators
@shows_form
def edit_publishing(request: SignedInRequest, slug: str) -> HttpResponse:
    archive = get_object_or_404(Archive, slug=slug)
    sites = archive.allowed_origins
    with suppress(UserError):  # the archive has no search page yet
        sites = sites or [origin_of(archive.search_url)]
    initial = {"sites": "\n".join(sites), "automatically": archive.publish_automatically}
    form = PublishingForm(posted(request), initial=initial)
    if form.is_valid():
        set_publishing(archive, request.user, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("archivequery:publishing", slug)
    site = settings.SITE_URL or request.build_absolute_uri("/").removesuffix("/")
    endpoint = site + reverse("public:suggestions", args=[slug])
    context = {
        "archive": archive,
        "form": form,
        "endpoint": endpoint,
        "opensearch": site + reverse("public:opensearch", args=[slug]),
        "example": next(iter(_examples(archive)), ""),
        "published": archive.entries.filter(ENTRIES_OF[View.PUBLISHED]).count(),
        "is_local": not settings.SITE_URL,
        "snippet": _snippet(archive, site + static("widget.js"), "data-endpoint", endpoint),
        "file_snippet": _snippet(archive, "/widget.js", "data-file", f"/{slug}-suggestions.json"),
    }
    return render(request, "archivequery/desk/publishing.html", context)


@for_curators
@require_safe
def download_suggestions(request: SignedInRequest, slug: str, file_type: str) -> FileResponse:
    if file_type not in FILE_TYPES:
        raise Http404
    archive = get_object_or_404(Archive, slug=slug)
    return download(f"{slug}-suggestions.{file_type}", lambda stream: export_suggestions(archive, stream, file_type))


@for_curators
@require_safe
def preview(request: SignedInRequest, slug: str) -> HttpResponse:
    """What a visitor would see. The related searches are read as the endpoint reads them."""
    archive = get_object_or_404(Archive, slug=slug)
    query = typed_text(request.GET.get("q", ""))
    found, published = search_items(archive, query), published_for(slug, query)
    context = {
        "archive": archive,
        "query": query,
        "count": len(found),
        "items": page_of(found, request, ITEMS_PER_PAGE),  # type: ignore[arg-type]
        "related": published.suggestions if published else [],
        "examples": [] if query else _examples(archive),
    }
    return render(request, "archivequery/desk/preview.html", context)


def _examples(archive: Archive) -> list[str]:
    return [row["text"] for row in Queue(archive).rows(View.PUBLISHED)[:EXAMPLES]]


def _snippet(archive: Archive, script: str, source_attribute: str, source: str) -> str:
    """The search box is guessed from the parameter that the archive's search page or log rules name."""
    name = archive.search_param or next(iter(archive.log_rules.get("search_params", [])), "")
    box = f"input[name={name if name.isidentifier() else repr(name)}]" if name else "input[type=search]"
    attributes = {"src": script, source_attribute: source, "data-input": box}
    return (
        "<script defer" + "".join(f'\n  {name}="{escape(value)}"' for name, value in attributes.items()) + "></script>"
    )
