"""Files into and out of an archive."""

from functools import partial

from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser

from archivequery.api.archives import archive_named
from archivequery.exports import write_clicks, write_terms
from archivequery.harvest import verbs as harvests
from archivequery.imports import DESK, Kind
from archivequery.logs.rules import ENCODINGS, MAX_RULE_LENGTH
from archivequery.models import HarvestSource
from archivequery.public.exports import FILE_TYPES, export_suggestions
from workbench.api.imports import ImportReport, ImportSummary, Upload, page_of_imports, start_upload
from workbench.api.jobs import JobSummary
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import Paging, page, paged, text, texts
from workbench.downloads import download
from workbench.models import Import, Job, Role

RULES = ("search_params", "item_urls", "encoding", "log_format")


class ArchiveUpload(Upload):
    kind = serializers.ChoiceField(Kind.values, required=False, help_text="Guessed if it is left out.")
    table_name = text(200, help_text="For counts: it replaces an earlier table of this name. Default: the file's name.")
    search_params = texts(required=False, help_text="For a log: the keyword field's parameter.")
    item_urls = texts(required=False, help_text="For a log: an item's address, such as /item?id={id}.")
    encoding = serializers.ChoiceField(list(ENCODINGS), required=False, help_text="For a log: of its queries.")
    log_format = text(MAX_RULE_LENGTH, help_text="For a log: a custom Apache or nginx format.")


class Harvest(serializers.ModelSerializer):
    class Meta:
        model = HarvestSource
        fields = read_only_fields = ["id", "protocol", "url", "selection", "language", "harvested_at"]


@operation(Role.CURATOR, query=Paging, gives=paged(ImportSummary))
def list_archive_imports(call: Call, asked: Asked, slug: str) -> Asked:
    """An archive's imports, newest first."""
    return page_of_imports(call, asked, DESK, str(archive_named(slug).pk))


@operation(Role.CURATOR, body=ArchiveUpload, parser=MultiPartParser, gives=ImportReport, status=202)
def import_into_archive(call: Call, asked: Asked, slug: str) -> Import:
    """Import items, a log, click counts or terms. The archive remembers a log's rules. Training follows."""
    archive = archive_named(slug)
    rules = {name: asked[name] for name in RULES if asked.get(name)}
    options = {"mapping": asked["columns"], "table_name": asked.get("table_name", "")}
    options |= {"rules": archive.log_rules | rules} if rules else {}
    return start_upload(call, asked, DESK, options, str(archive.pk), asked.get("kind", ""))


@operation(Role.CURATOR, query=Paging, gives=paged(Harvest))
def list_harvests(call: Call, asked: Asked, slug: str) -> Asked:
    """The services that an admin has set up as sources of items."""
    return page(call, asked, archive_named(slug).harvest_sources.order_by("pk"))


@operation(Role.CURATOR, gives=JobSummary, status=202)
def start_harvest(call: Call, slug: str, source_id: int) -> Job:
    """Fetch a source's items, and import them."""
    return harvests.start_harvest(get_object_or_404(archive_named(slug).harvest_sources, pk=source_id), call.user)


@operation(Role.CURATOR)
def download_published(call: Call, slug: str, file_type: str) -> FileResponse:
    """All that is published, as csv, xlsx or json."""
    if file_type not in FILE_TYPES:
        raise Http404
    write = partial(export_suggestions, archive_named(slug), file_type=file_type)
    return download(f"{slug}-suggestions.{file_type}", write)


@operation(Role.CURATOR)
def download_clicks(call: Call, slug: str) -> FileResponse:
    """The click counts, as a table that imports again."""
    return download(f"{slug}-clicks.csv", partial(write_clicks, archive_named(slug)))


@operation(Role.CURATOR)
def download_terms(call: Call, slug: str) -> FileResponse:
    """The dictionary, as a table that imports again."""
    return download(f"{slug}-terms.csv", partial(write_terms, archive_named(slug)))
