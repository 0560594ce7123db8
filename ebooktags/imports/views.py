"""The upload page, its templates to fill in, and the mapping of campaigns to books."""

from django.db.models import Q
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from ebooktags.formats import FORMATS_BY_NAME
from ebooktags.imports import DESK, LEARNER
from ebooktags.imports.campaigns import known_campaigns, map_campaign
from ebooktags.imports.preview import KINDS
from ebooktags.models import Campaign
from ebooktags.search import BookFilter, find_book
from workbench.accounts.roles import SignedInRequest, for_editors
from workbench.downloads import download
from workbench.forms import shows_form
from workbench.imports.views import past_imports, receive_upload
from workbench.paging import page_of
from workbench.tables import CONTENT_TYPES, write_template
from workbench.versions.training import retrain_after_change

OFFERED_BOOKS = 8


@for_editors
@shows_form
def imports(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        return receive_upload(request, DESK)
    context = {
        "imports": past_imports(request, DESK),
        "kinds": KINDS.items(),
        "has_campaigns": known_campaigns().exists(),
        "unmapped": known_campaigns().filter(book=None, ignored=False).count(),
    }
    return render(request, "ebooktags/imports/imports.html", context)


@for_editors
@require_safe
def download_template(request: SignedInRequest, kind: str, file_type: str) -> FileResponse:
    if kind not in KINDS or file_type not in CONTENT_TYPES:
        raise Http404
    columns = FORMATS_BY_NAME[kind].columns
    return download(f"{kind}.{file_type}", lambda stream: write_template(stream, file_type, columns))


@for_editors
@require_safe
def campaigns(request: SignedInRequest) -> HttpResponse:
    settled = Q(book__isnull=False) | Q(ignored=True)
    rows = known_campaigns().select_related("book").defer("book__description").alias(settled=settled)
    page = page_of(rows.order_by("settled", "name"), request)
    return render(request, "ebooktags/imports/campaigns.html", {"campaigns": page})


@for_editors
@require_POST
def save_campaign(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    text = request.POST.get("book", "")
    book = None if {"ignore", "clear"} & request.POST.keys() else find_book(text)
    campaign = map_campaign(get_object_or_404(Campaign, pk=campaign_id).name, book, ignored="ignore" in request.POST)
    retrain_after_change(LEARNER, "", request.user)
    if request.htmx:
        return render(request, "ebooktags/imports/campaigns.html#row", {"campaign": campaign, "changed": True})
    return redirect("ebooktags:campaigns")


@for_editors
@require_safe
def book_options(request: SignedInRequest) -> HttpResponse:
    """The books that a box offers while a title is typed into it."""
    wanted = BookFilter.parse({"q": request.GET.get("book")})
    books = wanted.books().only("isbn", "reference", "title", "authors")[:OFFERED_BOOKS] if wanted.q else []
    return render(request, "ebooktags/imports/book_options.html", {"books": books})
