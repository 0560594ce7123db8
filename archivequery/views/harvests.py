"""Admins say where items are harvested from; curators may start a harvest."""

from django.db.models import Count, Max
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from archivequery.harvest import verbs
from archivequery.harvest.forms import HarvestSourceForm
from archivequery.models import Archive, HarvestSource
from workbench.accounts.roles import SignedInRequest, for_admins, for_curators
from workbench.forms import posted, shows_form
from workbench.models import Job


def _source(slug: str, source_id: int) -> HarvestSource:
    return get_object_or_404(HarvestSource, archive__slug=slug, pk=source_id)


@for_curators
@require_safe
def list_sources(request: SignedInRequest, slug: str) -> HttpResponse:
    archive = get_object_or_404(Archive, slug=slug)
    sources = archive.harvest_sources.defer("api_key").annotate(fetched_pages=Count("pages")).order_by("pk")
    latest = Job.objects.filter(lock__in=map(verbs.lock_of, sources)).values("lock").annotate(last=Max("pk"))
    jobs = {job.lock: job for job in Job.objects.filter(pk__in=latest.values("last"))}
    rows = [(source, jobs.get(verbs.lock_of(source))) for source in sources]
    return render(request, "archivequery/harvest/sources.html", {"archive": archive, "rows": rows})


@sensitive_post_parameters("api_key")
@for_admins
@shows_form
def edit_source(request: SignedInRequest, slug: str, source_id: int | None = None) -> HttpResponse:
    archive = get_object_or_404(Archive, slug=slug)
    source = HarvestSource(archive=archive) if source_id is None else _source(slug, source_id)
    form = HarvestSourceForm(posted(request), instance=source)
    if form.is_valid():
        form.save()
        return redirect("archivequery:harvests", slug)
    return render(request, "archivequery/harvest/source.html", {"archive": archive, "form": form})


@for_curators
@require_POST
def start_harvest(request: SignedInRequest, slug: str, source_id: int) -> HttpResponse:
    verbs.start_harvest(_source(slug, source_id), request.user)
    return redirect("archivequery:harvests", slug)


@for_admins
@require_POST
def delete_source(request: SignedInRequest, slug: str, source_id: int) -> HttpResponse:
    verbs.delete_source(_source(slug, source_id))
    return redirect("archivequery:harvests", slug)
