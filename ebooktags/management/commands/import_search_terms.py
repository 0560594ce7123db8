from argparse import ArgumentParser
from typing import Any

from ebooktags.imports.campaigns import map_campaign
from ebooktags.imports.command import ImportCommand
from ebooktags.search import find_book


class Command(ImportCommand):
    help = "Import search terms from a table or from Amazon's reports."
    kind = "search_terms"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--book", metavar="ID", help="the id or ISBN of the book for rows that name none")
        parser.add_argument(
            "--campaign",
            nargs=2,
            metavar=("NAME", "ID"),
            action="append",
            default=[],
            help="map a campaign or an ASIN to a book, and remember it",
        )

    def import_options(self, options: dict[str, Any]) -> dict[str, Any]:
        for name, book in options["campaign"]:
            map_campaign(name, find_book(book))
        return super().import_options(options) | ({"book": find_book(options["book"]).pk} if options["book"] else {})
