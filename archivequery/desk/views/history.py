"""Who decided what, and taking it back."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from archivequery.desk.undoing import undo
from archivequery.models import Archive
from archivequery.text import typed_text
from recommenders.text.folding import fold
from workbench.accounts.roles import SignedInRequest, for_curators
from workbench.paging import page_of

DECISIONS_PER_PAGE = 30


@for_curators
@require_safe
def show_history(request: SignedInRequest, slug: str) -> HttpResponse:
    """The whole archive's, in which a bulk approval is one line; or that of one query, or of one bulk approval."""
    archive = get_object_or_404(Archive, slug=slug)
    query, batch = typed_text(request.GET.get("q", "")), request.GET.get("batch", "")
    if query:
        decisions = archive.decisions.filter(folded_query=fold(query)).order_by("-pk")
    elif batch.isdecimal():
        decisions = get_object_or_404(archive.decisions, pk=batch[:18]).parts.order_by("pk")
    else:
        decisions = archive.decisions.filter(batch=None).order_by("-pk")
    page = page_of(decisions.select_related("user", "undoes", "undone_by"), request, DECISIONS_PER_PAGE)
    context = {"archive": archive, "query": query, "is_batch": not query and batch.isdecimal(), "page": page}
    return render(request, "archivequery/desk/history.html", context)


@for_curators
@require_POST
def undo_decision(request: SignedInRequest, slug: str, decision_id: int) -> HttpResponse:
    """Leads back to the page of the history that the query string names."""
    archive = get_object_or_404(Archive, slug=slug)
    undo(get_object_or_404(archive.decisions, pk=decision_id), request.user)
    messages.success(request, _("Undone."))
    return redirect(reverse("archivequery:history", args=[slug], query=request.GET))
