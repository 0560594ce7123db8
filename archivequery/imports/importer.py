"""The archive desk's side of the import frame. Whatever reads a file is imported on first use."""

from pathlib import Path
from typing import Any

from django.http import QueryDict
from django.urls import reverse

from archivequery.imports import DESK, Kind
from archivequery.imports.storage import clear_unused
from archivequery.models import Archive
from workbench.imports.importers import Importer, Preview, register
from workbench.imports.report import Report
from workbench.jobs.run import Run
from workbench.models import Import, Role


@register
class ArchiveImporter(Importer):
    """An import's scope is its archive's id."""

    desk = DESK
    role = Role.CURATOR
    learner = "queries"
    base_template = "archivequery/base.html"
    report_template = "archivequery/imports/report.html"

    def page_context(self, scope: str) -> dict[str, Any]:
        return {"archive": Archive.objects.get(pk=scope)}

    def list_url(self, scope: str) -> str:
        return reverse("archivequery:imports", args=[Archive.objects.get(pk=scope).slug])

    def desk_url(self, scope: str) -> str:
        return Archive.objects.get(pk=scope).get_absolute_url()

    def kind_label(self, kind: str) -> str:
        return str(Kind(kind).label) if kind else ""

    def preview(self, source: Import, path: Path, form: QueryDict | None) -> Preview:
        from archivequery.imports.preview import preview

        return preview(Archive.objects.get(pk=source.scope), source, path, form)

    def load(self, source: Import, path: Path, run: Run, report: Report) -> None:
        from archivequery.imports.loading import load

        load(Archive.objects.get(pk=source.scope), source, path, run, report)

    def discard(self, source: Import) -> None:
        clear_unused(Archive.objects.get(pk=source.scope))

    def withdraw(self, source: Import, run: Run) -> None:
        from archivequery.imports.loading import withdraw

        withdraw(Archive.objects.get(pk=source.scope), source, run)
