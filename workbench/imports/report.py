from collections import Counter
from typing import Any

from workbench.database import insert_rows
from workbench.models import Import, ImportNote

Outcome = ImportNote.Outcome

#: Rows are counted without limit, but only this many of each outcome are listed.
LISTED_ROWS = 10_000


class Report:
    """What an import did, gathered as it reads and stored as it is published."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        #: Anything else that the importer's part of the report page shows, such as a log's funnel.
        self.details: dict[str, Any] = {}
        self._notes: dict[str, list[tuple[int | None, str]]] = {outcome: [] for outcome in Outcome}

    def note(self, outcome: Outcome, row: int | None, message: str) -> None:
        """Count one row and list it. `row` is the number that the user sees in their file."""
        self.counts[outcome] += 1
        if len(notes := self._notes[outcome]) < LISTED_ROWS:
            notes.append((row, str(message).replace("\0", "")[:1000]))

    def count(self, outcome: Outcome, rows: int = 1) -> None:
        """Count rows without listing them."""
        self.counts[outcome] += rows

    def save(self, source: Import) -> None:
        source.counts, source.details = dict(self.counts), self.details
        source.save(update_fields=["kind", "options", "counts", "details"])
        source.notes.all().delete()
        rows = [(source.pk, str(outcome), *note) for outcome, notes in self._notes.items() for note in notes]
        insert_rows(ImportNote, ["source", "outcome", "row", "message"], rows)
