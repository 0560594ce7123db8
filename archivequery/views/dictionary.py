from functools import partial
from urllib.parse import urlencode

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from archivequery import dictionary
from archivequery.exports import write_terms
from archivequery.models import Archive
from archivequery.text import typed_text
from recommenders.text.folding import fold
from workbench.accounts.roles import SignedInRequest, for_curators
from workbench.downloads import download
from workbench.forms import shows_form
from workbench.paging import page_of

TEMPLATE = "archivequery/dictionary.html"


@for_curators
@require_safe
def show_dictionary(request: SignedInRequest, slug: str) -> HttpResponse:
    archive = get_object_or_404(Archive, slug=slug)
    query = typed_text(request.GET.get("q", ""))
    context = {"archive": archive, "query": query, "terms": page_of(dictionary.find_terms(archive, query), request)}
    return render(request, TEMPLATE + ("#terms" if request.htmx else ""), context)


@for_curators
@shows_form
def save_term(request: SignedInRequest, slug: str) -> HttpResponse:
    """A GET gives one row, as a form with `edit`. A POST saves a row, or a new term."""
    archive = get_object_or_404(Archive, slug=slug)
    if request.method != "POST":
        term = get_object_or_404(archive.terms, folded=fold(typed_text(request.GET.get("term", ""))))
        context = {"archive": archive, "term": term, "editing": "edit" in request.GET}
        return render(request, TEMPLATE + "#row", context)
    typed = request.POST
    term = dictionary.save_term(
        archive, typed.get("text", ""), typed.get("reading", ""), replacing=typed_text(typed.get("replacing", ""))
    )
    if request.htmx:
        return render(request, TEMPLATE + "#row", {"archive": archive, "term": term, "changed": True})
    messages.success(request, _("%s is in the dictionary.") % term.text)
    return redirect(f"{reverse('archivequery:dictionary', args=[slug])}?{urlencode({'added': 1})}")


@for_curators
@require_POST
def remove_term(request: SignedInRequest, slug: str) -> HttpResponse:
    archive = get_object_or_404(Archive, slug=slug)
    term = dictionary.remove_term(archive, typed_text(request.POST.get("replacing", "")))
    if term and request.htmx:
        return render(request, TEMPLATE + "#row", {"archive": archive, "term": term, "changed": True})
    return HttpResponse() if request.htmx else redirect("archivequery:dictionary", slug)


@for_curators
@require_safe
def download_terms(request: SignedInRequest, slug: str) -> FileResponse:
    return download(f"{slug}-terms.csv", partial(write_terms, get_object_or_404(Archive, slug=slug)))
