from pathlib import Path
from typing import Any

from archivequery.commands import TableCommand
from archivequery.imports import Kind


class Command(TableCommand):
    help = "Import tables of query, item_id and count. A table replaces an earlier one with its name or its rows."
    kind = Kind.COUNTS

    def import_options(self, path: Path, options: dict[str, Any]) -> dict[str, Any]:
        # Given together, 2023/clicks.csv and 2024/clicks.csv are plainly two tables.
        namesakes = {other.resolve() for other in options["files"] if other.name == path.name}
        name = str(path.resolve()) if len(namesakes) > 1 else ""
        return super().import_options(path, options) | {"table_name": name}
