from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from archivequery import deletion
from archivequery.forms import ArchiveForm
from archivequery.models import Archive, Edition
from workbench.accounts.roles import SignedInRequest, for_admins, for_curators
from workbench.errors import UserError
from workbench.forms import posted, shows_form


@for_curators
@require_safe
def list_archives(request: SignedInRequest) -> HttpResponse:
    totals: dict[int, dict[str, Any]] = {}
    for archive_id, figures in Edition.objects.filter(is_live=True).values_list("archive", "statistics"):
        totals.setdefault(archive_id, {"items": 0}).update(figures)
    rows = [(archive, totals.get(archive.pk, {})) for archive in Archive.objects.all()]
    return render(request, "archivequery/archives.html", {"rows": rows})


@for_curators
@shows_form
def new_archive(request: SignedInRequest) -> HttpResponse:
    form = ArchiveForm(posted(request))
    if form.is_valid():
        return redirect("archivequery:imports", form.save().slug)
    return render(request, "archivequery/settings.html", {"form": form})


@for_curators
@shows_form
def edit_archive(request: SignedInRequest, slug: str) -> HttpResponse:
    form = ArchiveForm(posted(request), instance=get_object_or_404(Archive, slug=slug))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("archivequery:settings", slug)
    # The form's own copy holds what was typed.
    return render(request, "archivequery/settings.html", {"form": form, "archive": Archive.objects.get(slug=slug)})


@for_admins
@require_POST
def delete_archive(request: SignedInRequest, slug: str) -> HttpResponse:
    archive = get_object_or_404(Archive, slug=slug)
    if request.POST.get("slug", "").strip() != slug:
        raise UserError(_("To delete this archive, type its short name: %s.") % slug)
    deletion.delete_archive(archive, request.user)
    messages.success(request, _("“%s” is deleted.") % archive)
    return redirect("archivequery:archives")
