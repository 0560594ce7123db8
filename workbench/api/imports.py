"""Imports' reports and withdrawal, and what the desks' uploads share."""

import json

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers

from workbench.accounts.roles import require
from workbench.api.jobs import JobDetail
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import Paging, Shape, page, paged
from workbench.errors import UserError
from workbench.imports import verbs
from workbench.imports.importers import IMPORTERS
from workbench.models import Import, ImportNote, Job


class ImportSummary(serializers.ModelSerializer):
    class Meta:
        model = Import
        fields = read_only_fields = [
            *("id", "desk", "name", "kind", "state", "counts", "job"),
            *("created_by", "created_at", "published_at", "withdrawn_at"),
        ]


class ImportReport(ImportSummary):
    error = serializers.CharField(source="job.error", allow_null=True, help_text="Why its latest job failed.")

    class Meta(ImportSummary.Meta):
        fields = [*ImportSummary.Meta.fields, "error", "options", "details"]


class ImportRow(serializers.ModelSerializer):
    class Meta:
        model = ImportNote
        fields = read_only_fields = ["row", "outcome", "message"]


class RowFilter(Paging):
    outcome = serializers.ChoiceField(ImportNote.Outcome.values, required=False)


class Upload(Shape):
    file = serializers.FileField()
    columns = serializers.CharField(
        max_length=10_000, default="{}", help_text='Corrects guessed columns, in JSON: {"tags": "Search words"}.'
    )

    def validate_columns(self, typed: str) -> dict[str, str]:
        try:
            pairs = json.loads(typed).items()
        except (ValueError, RecursionError, AttributeError):
            raise serializers.ValidationError(_("Give a JSON object of names and headers.")) from None
        plain = serializers.CharField(allow_blank=True).run_validation
        return {plain(name): plain(header) for name, header in pairs}


def start_upload(call: Call, asked: Asked, desk: str, options: Asked, scope: str = "", kind: str = "") -> Import:
    """Do in one step what the upload and preview pages do in two. A file that is refused is not kept."""
    source = verbs.upload(desk, scope, asked["file"], call.user)
    source.kind, source.options = kind, options
    try:
        if problem := verbs.preview(source).problem:
            raise UserError(problem)
    except UserError:
        verbs.abandon(source)
        raise
    verbs.start_import(source, call.user)
    return source


def page_of_imports(call: Call, asked: Asked, desk: str, scope: str = "") -> Asked:
    return page(call, asked, Import.objects.filter(desk=desk, scope=scope).defer("details", "options").order_by("-pk"))


def _import(call: Call, import_id: int) -> Import:
    source = get_object_or_404(Import, pk=import_id)
    require(IMPORTERS[source.desk].role, call.user)
    return source


@operation(None, gives=ImportReport)
def read_import(call: Call, import_id: int) -> Import:
    """An import's report, for the role of its desk. It counts once its state is published."""
    return _import(call, import_id)


@operation(None, query=RowFilter, gives=paged(ImportRow))
def list_import_rows(call: Call, asked: Asked, import_id: int) -> Asked:
    """What became of each row, up to 10,000 for each outcome."""
    notes = _import(call, import_id).notes.order_by("outcome", "row", "pk")
    return page(call, asked, notes.filter(outcome=asked["outcome"]) if asked.get("outcome") else notes)


@operation(None, gives=JobDetail, status=202)
def withdraw_import(call: Call, import_id: int) -> Job:
    """Take away what an import brought. People's decisions stay."""
    return verbs.withdraw(_import(call, import_id), call.user)
