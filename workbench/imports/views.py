from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from workbench.accounts.roles import SignedInRequest, require
from workbench.errors import UserError
from workbench.forms import posted, shows_form
from workbench.imports import verbs
from workbench.imports.importers import IMPORTERS, Preview
from workbench.imports.report import LISTED_ROWS, Outcome
from workbench.models import Import
from workbench.paging import Page, page_of


def receive_upload(request: SignedInRequest, desk: str, scope: str = "") -> HttpResponse:
    """Answer the POST of `workbench/imports/upload.html`. The desk's view has checked the role."""
    if "file" not in request.FILES:
        raise UserError(_("Choose a file first."))
    return redirect(verbs.upload(desk, scope, request.FILES["file"], request.user))  # type: ignore[arg-type]


def past_imports(request: SignedInRequest, desk: str, scope: str = "") -> Page[Import]:
    """The `imports` of `workbench/imports/list.html`."""
    imports: QuerySet[Import] = Import.objects.filter(desk=desk, scope=scope).defer("details", "options")
    return page_of(imports.select_related("created_by").order_by("-pk"), request, size=25)


def _import_for(request: SignedInRequest, import_id: int) -> Import:
    source = get_object_or_404(Import, pk=import_id)
    require(IMPORTERS[source.desk].role, request.user)
    return source


def _render(request: SignedInRequest, template: str, source: Import, **context: object) -> HttpResponse:
    importer = IMPORTERS[source.desk]
    links = {"list_url": importer.list_url(source.scope), "desk_url": importer.desk_url(source.scope)}
    frame = importer.page_context(source.scope) | links | {"importer": importer, "source": source}
    return render(request, template, frame | context)


@shows_form
def import_page(request: SignedInRequest, import_id: int) -> HttpResponse:
    source = _import_for(request, import_id)
    return _preview(request, source) if source.state == Import.State.PREVIEW else _report(request, source)


def _preview(request: SignedInRequest, source: Import) -> HttpResponse:
    try:
        preview = verbs.preview(source, posted(request))
    except UserError as refusal:
        preview = Preview(template="", problem=str(refusal))
    if "confirm" in request.POST and not preview.problem:
        verbs.start_import(source, request.user)
        return redirect(source)
    template = "workbench/imports/preview.html" + ("#form" if request.htmx else "")
    return _render(request, template, source, **preview.context, preview=preview)


def _report(request: SignedInRequest, source: Import) -> HttpResponse:
    worst_first = [Outcome.SKIPPED, Outcome.WARNING, Outcome.CHANGED, Outcome.ADDED]
    worst = next((outcome for outcome in worst_first if source.counts.get(outcome)), Outcome.ADDED)
    outcome = request.GET["rows"] if request.GET.get("rows") in Outcome.values else worst
    notes = page_of(source.notes.filter(outcome=outcome).order_by("row", "pk"), request)
    limit = LISTED_ROWS if source.counts.get(outcome, 0) > LISTED_ROWS else None
    return _render(request, "workbench/imports/report.html", source, outcome=outcome, notes=notes, limit=limit)


@require_POST
def abandon_import(request: SignedInRequest, import_id: int) -> HttpResponse:
    source = _import_for(request, import_id)
    verbs.abandon(source)
    messages.info(request, _("%s was not imported, and our copy is deleted.") % source.name)
    return redirect(IMPORTERS[source.desk].list_url(source.scope))


@require_POST
def withdraw_import(request: SignedInRequest, import_id: int) -> HttpResponse:
    source = _import_for(request, import_id)
    verbs.withdraw(source, request.user)
    return redirect(source)
