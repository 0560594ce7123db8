"""Clearing away what no published import stands behind. All of it is already invisible, so there is no hurry."""

from array import array
from typing import Any

from django.db.models import Exists, Model, OuterRef, QuerySet
from more_itertools import chunked

from ebooktags.counts import recount_catalogue
from ebooktags.models import (
    Book,
    Campaign,
    Decision,
    Identifier,
    ReaderTerm,
    StagedBook,
    StagedValue,
    Statement,
    Tag,
    TermCount,
)
from ebooktags.models.books import unpublished
from workbench.database import short_transaction
from workbench.models import Import

ROWS_PER_STEP = 10_000
BOOKS_PER_STEP = 900


def clear_up() -> None:
    """Only the job that holds the desk's lock may call this, and only when it has nothing staged that it needs."""
    for staged in StagedValue.objects.all(), StagedBook.objects.all(), ReaderTerm.stored.filter(staged=True):
        _delete_runs(staged)
    _delete_runs(TermCount.objects.filter(unpublished()))
    _delete(_unreferenced(Campaign.objects.filter(book=None, ignored=False)))

    # A withdrawn import's book stays, unseen, while anything else speaks of it: it comes back with its decisions.
    dormant = Book.stored.filter(unpublished())
    holders: list[QuerySet[Any]] = [Decision.objects.all(), TermCount.objects.all(), Campaign.objects.all()]
    holders.append(Statement.objects.exclude(unpublished()))
    _delete(dormant.filter(*(~Exists(rows.filter(book=OuterRef("pk"))) for rows in holders)), BOOKS_PER_STEP)
    _delete(Identifier.objects.filter(unpublished()).exclude(book__in=dormant))
    # A withdrawn import's statements stay too, since later ones may repeat them.
    _delete_runs(Statement.objects.filter(brought_by__in=Import.objects.filter(published_at=None)))
    _delete(_unreferenced(Tag.objects.filter(unpublished(), blocked=False, merged_into=None)), BOOKS_PER_STEP)
    recount_catalogue()


def _unreferenced(rows: QuerySet[Any]) -> QuerySet[Any]:
    relations = (field for field in rows.model._meta.get_fields(include_hidden=True) if field.one_to_many)
    return rows.filter(*(~Exists(_referring(relation.related_model, relation.field.name)) for relation in relations))


def _referring(model: type[Model], field: str) -> QuerySet[Any]:
    return model._base_manager.filter(**{field: OuterRef("pk")})


def _delete_runs(rows: QuerySet[Any]) -> None:
    """Delete rows that were written one after another, and that nothing refers to."""
    for some in chunked(array("q", rows.order_by("pk").values_list("pk", flat=True).iterator()), ROWS_PER_STEP):
        with short_transaction():
            rows.filter(pk__gte=some[0], pk__lte=some[-1]).delete()


def _delete(rows: QuerySet[Any], step: int = ROWS_PER_STEP) -> None:
    for some in chunked(list(rows.values_list("pk", flat=True)), step):
        with short_transaction():
            # The conditions are checked again, since an editor may have taken up one of these rows meanwhile.
            rows.filter(pk__in=some).only("pk").delete()
