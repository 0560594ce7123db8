"""Files into and out of the catalogue."""

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser

from ebooktags.api.books import Selection
from ebooktags.exports import verbs
from ebooktags.imports import DESK, LEARNER
from ebooktags.imports.campaigns import known_campaigns, map_campaign
from ebooktags.imports.preview import KINDS
from ebooktags.models import Book, Campaign, Export, ExportNote, RetailerProfile
from ebooktags.models.books import MAX_NAME
from ebooktags.search import BookFilter
from workbench.api.imports import ImportReport, ImportSummary, Upload, page_of_imports, start_upload
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import Paging, Shape, page, paged, row_of, text
from workbench.models import Import, Role
from workbench.versions.training import retrain_after_change


class CatalogueUpload(Upload):
    kind = serializers.ChoiceField(list(KINDS), required=False, help_text="Guessed if it is left out.")
    book = text(MAX_NAME, help_text="The ISBN or reference of the book that a report is about, if it names none.")


class CampaignBook(serializers.ModelSerializer):
    class Meta:
        model = Campaign
        fields = read_only_fields = ["id", "name", "book", "ignored"]


class CampaignChoice(Shape):
    book = row_of(Book.objects, allow_null=True)
    ignored = serializers.BooleanField(default=False, help_text="With no book: do not ask about it again.")


class Retailer(serializers.ModelSerializer):
    class Meta:
        model = RetailerProfile
        fields = read_only_fields = ["id", "slug", "name", "boxes", "size", "unit", "separator", "repeat_words"]


class ExportOrder(Shape):
    format = serializers.ChoiceField(Export.Format.values)
    books = Selection(required=False)
    retailer = row_of(RetailerProfile.objects.all(), required=False, help_text="Packs the tags into its boxes.")
    only_changed = serializers.BooleanField(default=False, help_text="Since the last such export was downloaded.")


class BookExport(serializers.ModelSerializer):
    state = serializers.CharField(source="job.state", allow_null=True, help_text="Download it once this is done.")
    retailer = serializers.IntegerField(source="profile_id", allow_null=True)

    class Meta:
        model = Export
        fields = [
            *("id", "state", "job", "format", "retailer", "filters", "only_changed", "counts"),
            *("user", "created_at", "downloaded_at"),
        ]


class ExportRemark(serializers.ModelSerializer):
    class Meta:
        model = ExportNote
        fields = read_only_fields = ["book", "kind", "message", "added", "removed", "age"]


@operation(Role.EDITOR, query=Paging, gives=paged(ImportSummary))
def list_book_imports(call: Call, asked: Asked) -> Asked:
    """The catalogue's imports, newest first."""
    return page_of_imports(call, asked, DESK)


@operation(Role.EDITOR, body=CatalogueUpload, parser=MultiPartParser, gives=ImportReport, status=202)
def import_into_catalogue(call: Call, asked: Asked) -> Import:
    """Import books, search terms or reviews, in any format that the upload page takes. Training follows."""
    options = {"kind": asked.get("kind"), "columns": asked["columns"], "book_text": asked.get("book", "")}
    return start_upload(call, asked, DESK, options)


@operation(Role.EDITOR, query=Paging, gives=paged(CampaignBook))
def list_campaigns(call: Call, asked: Asked) -> Asked:
    """The advertising campaigns and ASINs that reports have named, with the books they stand for."""
    return page(call, asked, known_campaigns().order_by("name"))


@operation(Role.EDITOR, body=CampaignChoice, gives=CampaignBook)
def set_campaign(call: Call, asked: Asked, campaign_id: int) -> Campaign:
    """Say which book a campaign stands for, in past reports and future ones."""
    campaign = map_campaign(get_object_or_404(Campaign, pk=campaign_id).name, **asked)
    retrain_after_change(LEARNER, "", call.user)
    return campaign


@operation(Role.EDITOR, query=Paging, gives=paged(Retailer))
def list_retailers(call: Call, asked: Asked) -> Asked:
    """Retailers' keyword budgets."""
    return page(call, asked, RetailerProfile.objects.all())


@operation(Role.EDITOR, query=Paging, gives=paged(BookExport))
def list_exports(call: Call, asked: Asked) -> Asked:
    """The exports, newest first."""
    exports = Export.objects.select_related("job").defer("job__log", "job__result", "job__curves")
    return page(call, asked, exports.order_by("-pk"))


@operation(Role.EDITOR, body=ExportOrder, gives=BookExport, status=202)
def start_export(call: Call, asked: Asked) -> Export:
    """Queue an export of whole books, of ONIX records, or of one retailer's keyword boxes."""
    chosen, retailer = BookFilter.parse(asked.get("books", {})), asked.get("retailer")
    export = verbs.plan_export(asked["format"], chosen, profile=retailer, only_changed=asked["only_changed"])
    return verbs.start_export(export, call.user)


@operation(Role.EDITOR, gives=BookExport)
def read_export(call: Call, export_id: int) -> Export:
    """An export's state and counts."""
    return get_object_or_404(Export, pk=export_id)


@operation(Role.EDITOR, query=Paging, gives=paged(ExportRemark))
def list_export_notes(call: Call, asked: Asked, export_id: int) -> Asked:
    """What changed in each book's keywords, did not fit or was left out."""
    return page(call, asked, get_object_or_404(Export, pk=export_id).notes.order_by("kind", "pk"))


@operation(Role.EDITOR)
def download_export(call: Call, export_id: int) -> FileResponse:
    """The file. This is a POST because it moves the mark from which “only_changed” counts."""
    export = get_object_or_404(Export, pk=export_id)
    file = verbs.open_export(export)
    verbs.mark_downloaded(export)
    return FileResponse(file, as_attachment=True, filename=export.file_name)
