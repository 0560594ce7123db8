import shutil
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ebooktags.exports import OLD_RECORD
from ebooktags.exports.verbs import export_now, mark_downloaded, open_export, plan_export
from ebooktags.models import Book, Export, ExportNote, RetailerProfile
from ebooktags.search import BookFilter
from workbench.commands import SHOWN_NOTES, HeadwordCommand
from workbench.errors import UserError

BY_SUFFIX = {".xlsx": "xlsx", ".xml": "onix", ".onix": "onix"}


class Command(HeadwordCommand):
    help = "Export books with their tags."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--format",
            help="csv, xlsx, onix, or a retailer profile such as kdp (default: by the output's name, else csv)",
        )
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
        parser.add_argument("--only-changed", action="store_true", help="only what changed since the last export")
        for name in ("publisher", "category", "language"):
            parser.add_argument(f"--{name}", help=f"only the books of this {name}")
        parser.add_argument("--status", choices=Book.Status.values)

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["output"]
        by_suffix = BY_SUFFIX.get(path.suffix.lower(), "csv") if path else "csv"
        file_format, profile = options["format"] or by_suffix, None
        if file_format not in Export.Format.values:
            profiles = RetailerProfile.objects.in_bulk(field_name="slug")
            if not (profile := profiles.get(file_format)):
                raise UserError(f"--format is one of: {', '.join([*Export.Format.values, *profiles])}.")
            file_format = "xlsx" if by_suffix == "xlsx" else "csv"
        planned = plan_export(
            file_format, BookFilter.parse(options), profile=profile, only_changed=options["only_changed"]
        )
        export = export_now(planned, self.terminal)
        self._tell(export)
        if not export.file:
            cause = "No ONIX record has changed" if export.counts.get("unchanged") else "No book has an ONIX record"
            raise UserError(f"{cause}, so no file was written.")
        with open_export(export) as file, self.output(path) as output:
            shutil.copyfileobj(file, output)
        mark_downloaded(export)

    def _tell(self, export: Export) -> None:
        for kind in ExportNote.Kind:
            if books := export.counts.get(kind):
                self.terminal.log(f"{kind.label}: {books:,}")
            if books and kind != ExportNote.Kind.SAME:
                for note in export.notes.filter(kind=kind).select_related("book").order_by("pk")[:SHOWN_NOTES]:
                    self.terminal.log(f"  {_in_words(note)}")
        if old := export.counts.get("old"):
            self.terminal.log(
                f"Records undated or over {OLD_RECORD} days old, which may bring back old prices: {old:,}"
            )
        if export.file_type == "zip":
            self.terminal.log("The records differ in release, style or sender, so the file is a zip of messages.")
        if export.notes.exists():
            self.terminal.log(f"The full report is on the page {export.get_absolute_url()}")


def _in_words(note: ExportNote) -> str:
    parts = [note.message, note.added and f"+ {note.added}", note.removed and f"- {note.removed}"]
    age = "" if note.age is None else f" ({note.age:,} days old)"
    return f"{note.book.isbn or note.book.reference}{age}: {' '.join(filter(None, parts))}"
