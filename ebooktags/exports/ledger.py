"""What an export did: which books changed since the last one, and what people should know."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from more_itertools import chunked

from ebooktags.models import Export, ExportedBook, ExportNote
from ebooktags.models.books import joined
from workbench.database import insert_rows, short_transaction
from workbench.imports.report import LISTED_ROWS

ROWS_PER_STEP = 50_000


def _digest(texts: Iterable[str]) -> int:
    return int.from_bytes(hashlib.sha256("\0".join(texts).encode()).digest()[:8], signed=True)


class Ledger:
    def __init__(self, export: Export) -> None:
        self._export = export
        sent = ExportedBook.objects.filter(export__channel=export.channel, export__downloaded_at__isnull=False)
        self._last = dict(sent.order_by("export__downloaded_at").values_list("book", "digest").iterator())
        self._digests: list[tuple[int, int]] = []
        self._notes: list[tuple[int, str, str, str, str, int | None]] = []
        self.counts: Counter[str] = Counter(books=0)

    def admits(self, book: int, content: Iterable[str], known: Iterable[str] | None = None) -> bool:
        """Whether the book goes out. `known` is what the receiver has if the book was never exported."""
        digest = _digest(content)
        last = self._last.get(book) or (known is not None and _digest(known))
        if digest != last:
            self._digests.append((book, digest))
        elif self._export.only_changed:
            self.counts["unchanged"] += 1
            return False
        self.counts["books"] += 1
        return True

    def note(
        self,
        kind: ExportNote.Kind,
        book: int,
        message: str = "",
        *,
        added: Iterable[str] = (),
        removed: Iterable[str] = (),
        age: int | None = None,
    ) -> None:
        self.counts[kind.value] += 1
        if self.counts[kind.value] <= LISTED_ROWS:
            self._notes.append((book, kind.value, message, joined(added), joined(removed), age))

    def save(self) -> None:
        """Safe to repeat, as a job that died is run again."""
        tables: list[tuple[Any, list[str], Sequence[tuple[Any, ...]]]] = [
            (ExportedBook, ["digest"], self._digests),
            (ExportNote, ["kind", "message", "added", "removed", "age"], self._notes),
        ]
        for model, columns, rows in tables:
            model.objects.filter(export=self._export).delete()
            for some in chunked(rows, ROWS_PER_STEP):
                with short_transaction():
                    insert_rows(model, ["export", "book", *columns], ((self._export.pk, *row) for row in some))
