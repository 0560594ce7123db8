"""Bulk approval: the preview, and carrying it out."""

from dataclasses import asdict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from archivequery.desk.bulk import Criteria, Plan, approve_in_bulk, plan_approval
from archivequery.desk.forms import CriteriaForm
from archivequery.desk.queue import Queue
from archivequery.desk.refresh import queue_refresh, refresh_under_way
from archivequery.models import Archive
from workbench.accounts.roles import SignedInRequest, for_curators
from workbench.forms import shows_form, validated
from workbench.paging import page_of


@for_curators
@shows_form
def approve_many(request: SignedInRequest, slug: str) -> HttpResponse:
    archive = get_object_or_404(Archive, slug=slug)
    form = CriteriaForm(request.GET if "queries" in request.GET else asdict(Criteria()))
    if request.method == "POST":
        batch = approve_in_bulk(archive, request.user, Criteria(**validated(form)), request.POST.get("digest", ""))
        messages.success(request, _("Published. Suggestions: %(suggestions)d. Queries: %(queries)d.") % batch.detail)
        return redirect("archivequery:history", slug)
    plan = plan_approval(archive, Criteria(**form.cleaned_data)) if form.is_valid() else Plan()
    context = {
        "archive": archive,
        "form": form,
        "plan": plan,
        "page": page_of(plan.rows, request),
        "gain": Queue(archive).share(plan.traffic),
        "refresh": refresh_under_way(archive),
    }
    return render(request, "archivequery/desk/bulk.html", context)


@for_curators
@require_POST
def prepare_more(request: SignedInRequest, slug: str) -> HttpResponse:
    if not queue_refresh(get_object_or_404(Archive, slug=slug), request.user, further=True):
        messages.info(request, _("There is no model yet. One is trained after each upload."))
    return redirect("archivequery:bulk", slug)
