"""The page between upload and import: what the file seems to hold, and the user's corrections."""

from itertools import islice
from pathlib import Path
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ebooktags.formats import FORMATS_BY_NAME, Format, Kind, SearchTermRecord, Skipped, detect
from ebooktags.search import find_book
from workbench.errors import UserError
from workbench.imports.columns import column_choices, corrected_mapping
from workbench.imports.importers import Preview
from workbench.models import Import

SHOWN_RECORDS = 8
READ_RECORDS = 200
KINDS: dict[Kind, Any] = {
    "books": gettext_lazy("Books"),
    "search_terms": gettext_lazy("Search terms"),
    "reviews": gettext_lazy("Reviews or review keywords"),
}


def format_of(source: Import, path: Path) -> Format:
    """The format that the preview settled on. A command names at most the kind."""
    return FORMATS_BY_NAME.get(source.kind) or detect(path, source.options.get("kind"))


def preview_file(source: Import, path: Path, form: QueryDict | None) -> Preview:
    file_format = format_of(source, path)
    chosen = next((kind for kind in KINDS if form and kind == form.get("kind")), file_format.kind)
    if chosen != file_format.kind:
        file_format, source.options = detect(path, chosen), {}
    elif form and (columns := corrected_mapping(form, file_format.columns)):
        source.options = {"columns": columns, "book_text": form.get("book", "").strip()}
    source.kind = file_format.name

    context: dict[str, Any] = {"format": file_format, "kinds": KINDS}
    problem = ""
    with file_format.open(path, source.options.get("columns"), preview=True) as reading:
        if reading.table:
            context["columns"] = column_choices(reading.table)
        try:
            records = list(islice(reading, READ_RECORDS))
            usable = [record for record in records if not isinstance(record, Skipped)]
            skipped = [record for record in records if isinstance(record, Skipped)]
            context |= {"records": usable[:SHOWN_RECORDS], "skipped": skipped[:SHOWN_RECORDS], "notes": reading.notes}
            terms = [record for record in usable if isinstance(record, SearchTermRecord)]
            if not all(record.book for record in terms):
                context["names_no_book"] = True
                context["has_campaigns"] = all(record.book or record.campaign or record.asin for record in terms)
                if text := source.options.get("book_text"):
                    context["book"] = find_book(text)
                    source.options["book"] = context["book"].pk
                elif not context["has_campaigns"]:
                    raise UserError(_("The file names no book. Say which book it is about."))
        except UserError as refusal:
            problem = str(refusal)
    return Preview("ebooktags/imports/preview.html", context, problem)
