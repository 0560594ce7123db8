from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from archivequery.commands import ImportCommand
from archivequery.imports import Kind
from archivequery.logs.rules import ENCODINGS, encoding_name


class Command(ImportCommand):
    help = "Import Apache, nginx or JSON access logs, read together as one. The archive remembers the rules."
    kind = Kind.LOG

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--search-param",
            action="append",
            dest="search_params",
            metavar="NAME",
            help="the keyword field's parameter; may be repeated",
        )
        parser.add_argument(
            "--item-url",
            action="append",
            dest="item_urls",
            metavar="PATTERN",
            help="an item's address, such as '/item?id={id}'; may be repeated",
        )
        parser.add_argument("--encoding", type=encoding_name, choices=ENCODINGS, help="of queries that are not UTF-8")
        parser.add_argument("--log-format", metavar="FORMAT", help="a custom Apache LogFormat or nginx log_format")

    def handle(self, *args: Any, **options: Any) -> None:
        names = ("search_params", "item_urls", "encoding", "log_format")
        rules = {name: options[name] for name in names if options[name] is not None}
        first, *others = options["files"]
        name = _("%(first)s and %(count)d more") % {"first": first.name, "count": len(others)} if others else ""
        chosen = {"rules": rules, "further_files": [str(path.resolve()) for path in others]}
        self.import_file(self.archive(options, create=True), first, chosen, name)
