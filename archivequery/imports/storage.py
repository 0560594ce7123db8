"""Writing and clearing batches and editions, always in short transactions."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import models
from more_itertools import chunked

from archivequery.imports import DESK
from archivequery.models import Archive, Batch, Click, Edition, Item, Query, Term
from workbench.database import insert_rows, short_transaction
from workbench.models import Import

ROWS_PER_TRANSACTION = 10_000


def published_imports(archive: Archive) -> "models.QuerySet[Import]":
    """Oldest first, which is the order in which they apply."""
    imports = Import.objects.filter(desk=DESK, scope=str(archive.pk), state=Import.State.PUBLISHED)
    return imports.order_by("published_at", "pk")


def save_batch(archive: Archive, source: Import, data: bytes) -> None:
    with short_transaction():
        Batch.objects.create(archive=archive, source=source, data=data)


def batches_of(source: Import) -> Iterator[bytes]:
    batches = Batch.objects.filter(source=source)
    for pk in list(batches.order_by("pk").values_list("pk", flat=True)):
        yield bytes(batches.values_list("data", flat=True).get(pk=pk))


def chunks(rows: Iterable[Any]) -> Iterator[list[Any]]:
    return chunked(rows, ROWS_PER_TRANSACTION)


def write_rows(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[int]:
    """Insert rows, and after each transaction give the number written so far."""
    written = 0
    for chunk in chunks(rows):
        with short_transaction():
            insert_rows(model, fields, chunk)
        written += len(chunk)
        yield written


def go_live(edition: Edition) -> None:
    """Call it in the transaction that publishes or withdraws an import."""
    Edition.objects.filter(archive=edition.archive_id, kind=edition.kind, is_live=True).update(is_live=False)
    edition.is_live = True
    edition.save()


def clear_unused(archive: Archive) -> None:
    """Delete old and unfinished editions, and the rows of imports that do not count. Hold the archive's lock."""
    for edition in archive.editions.filter(is_live=False):
        for model in (Item, Query, Click):
            _delete(model._default_manager.filter(edition=edition), ROWS_PER_TRANSACTION)
        edition.delete()
    unpublished = models.Q(archive=archive, source__isnull=False) & ~models.Q(source__state=Import.State.PUBLISHED)
    _delete(Term.objects.filter(unpublished), ROWS_PER_TRANSACTION)
    _delete(Batch.objects.filter(unpublished), 1)


def _delete(rows: "models.QuerySet[Any]", at_a_time: int) -> None:
    while rows.exists():
        with short_transaction():
            rows.model._default_manager.filter(pk__in=rows.values("pk")[:at_a_time]).delete()
