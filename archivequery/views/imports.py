"""The upload box, and what the imports add up to."""

from functools import partial

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from archivequery.exports import write_clicks
from archivequery.imports import DESK, Kind
from archivequery.imports.columns import COLUMNS
from archivequery.imports.storage import published_imports
from archivequery.logs.funnel import Funnel
from archivequery.models import Archive, Edition
from archivequery.statistics import click_statistics
from workbench.accounts.roles import SignedInRequest, for_curators
from workbench.downloads import download
from workbench.forms import shows_form
from workbench.imports.views import past_imports, receive_upload
from workbench.tables import CONTENT_TYPES, write_template


@for_curators
@shows_form
def list_imports(request: SignedInRequest, slug: str) -> HttpResponse:
    archive = get_object_or_404(Archive, slug=slug)
    if request.method == "POST":
        return receive_upload(request, DESK, str(archive.pk))
    context = {
        "archive": archive,
        "imports": past_imports(request, DESK, str(archive.pk)),
        "kinds": [(kind.value, kind.label) for kind in COLUMNS],
        "has_items": archive.statistics(Edition.Kind.ITEMS).get("items"),
        "has_clicks": archive.statistics(Edition.Kind.CLICKS).get("clicks"),
    }
    return render(request, "archivequery/imports/imports.html", context)


@for_curators
@require_safe
def download_template(request: SignedInRequest, kind: str, file_type: str) -> FileResponse:
    if kind not in COLUMNS or file_type not in CONTENT_TYPES:
        raise Http404
    return download(f"{kind}.{file_type}", partial(write_template, file_type=file_type, columns=COLUMNS[Kind(kind)]))


@for_curators
@require_safe
def show_statistics(request: SignedInRequest, slug: str) -> HttpResponse:
    archive = get_object_or_404(Archive, slug=slug)
    funnel = Funnel()
    for counts in published_imports(archive).filter(kind=Kind.LOG).values_list("details__funnel", flat=True):
        funnel.fates.update(counts)
    context = {"archive": archive, "figures": click_statistics(archive), "funnel": funnel}
    return render(request, "archivequery/statistics.html", context)


@for_curators
@require_safe
def download_clicks(request: SignedInRequest, slug: str) -> FileResponse:
    return download(f"{slug}-clicks.csv", partial(write_clicks, get_object_or_404(Archive, slug=slug)))
