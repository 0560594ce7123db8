from django.db.models import F
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from ebooktags.decisions.workflow import described
from ebooktags.exports import OLD_RECORD
from ebooktags.exports.verbs import mark_downloaded, open_export, plan_export, start_export
from ebooktags.models import Book, Export, ExportNote, RetailerProfile
from ebooktags.search import BookFilter
from workbench.accounts.roles import SignedInRequest, for_editors
from workbench.forms import shows_form
from workbench.imports.report import LISTED_ROWS
from workbench.paging import page_of

FORMATS = {
    Export.Format.XLSX: gettext_lazy("Whole books with their tags. ISBNs stay text, and it imports again unchanged."),
    Export.Format.CSV: gettext_lazy("The same, for other programs."),
    Export.Format.ONIX: gettext_lazy(
        "Each book’s own record with only its keywords changed. You see the difference before you download it."
    ),
}


@for_editors
@shows_form
def exports(request: SignedInRequest) -> HttpResponse:
    chosen = BookFilter.parse(request.GET)
    profiles = {f"for-{profile.slug}": profile for profile in RetailerProfile.objects.all()}
    if request.method == "POST":
        wanted = request.POST.get("format", Export.Format.XLSX)
        export = plan_export(
            Export.Format.XLSX if wanted in profiles else wanted,
            BookFilter() if request.POST.get("books") == "all" else chosen,
            profile=profiles.get(wanted),
            only_changed="only_changed" in request.POST,
        )
        return redirect(start_export(export, request.user))
    context = {
        "formats": [(choice.value, choice.label, hint) for choice, hint in FORMATS.items()],
        "profiles": profiles,
        "filter": described(chosen) if chosen.as_dict() else "",
        "has_books": Book.objects.exists(),
        "exports": page_of(Export.objects.select_related("user", "profile", "job").order_by("-pk"), request, size=10),
    }
    return render(request, "ebooktags/exports/exports.html", context)


@for_editors
@require_safe
def export_page(request: SignedInRequest, export_id: int) -> HttpResponse:
    export = get_object_or_404(Export.objects.select_related("user", "profile", "job"), pk=export_id)
    tally = {kind.value: (kind.label, export.counts[kind]) for kind in ExportNote.Kind if export.counts.get(kind)}
    kind = request.GET["books"] if request.GET.get("books") in tally else next(iter(tally), "")
    notes = export.notes.filter(kind=kind).select_related("book").defer("book__description", "book__search_text")
    context = {
        "export": export,
        "filter": described(BookFilter.parse(export.filters)),
        "tally": tally,
        "kind": kind,
        "notes": page_of(notes.order_by(F("age").desc(nulls_first=True), "pk"), request),
        "limit": LISTED_ROWS if export.counts.get(kind, 0) > LISTED_ROWS else None,
        "shows_age": kind in (ExportNote.Kind.CHANGED, ExportNote.Kind.SAME),
        "old_record": OLD_RECORD,
    }
    return render(request, "ebooktags/exports/export.html", context)


@for_editors
@require_POST
def download(request: SignedInRequest, export_id: int) -> FileResponse:
    """A POST, since it moves the mark from which "only what changed" is counted."""
    export = get_object_or_404(Export, pk=export_id)
    file = open_export(export)
    mark_downloaded(export)
    return FileResponse(file, as_attachment=True, filename=export.file_name)
