"""Deciding for every book in a filter, and undoing that in one step.

These are jobs. They commit a few hundred books at a time, so that editors keep working, and are safe to repeat.
"""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from django.db.models import Count, Exists, F, Max, OuterRef, QuerySet
from django.db.models.functions import Coalesce, Greatest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from more_itertools import chunked, map_reduce

from ebooktags.counts import recount_books
from ebooktags.decisions.placing import hold_tags
from ebooktags.decisions.tags import Shown, accept_together
from ebooktags.decisions.undoing import standing
from ebooktags.decisions.workflow import assignment, check_assignable, described
from ebooktags.models import Batch, Book, BookTag, Decision, Rejection, Tag
from ebooktags.search import BookFilter
from ebooktags.suggesting.suggestions import EVEN, confident_suggestions, trained_model
from ebooktags.vocabulary.lock import keep_vocabulary
from ebooktags.vocabulary.lookup import tags_for
from recommenders.tags.suggestions import Suggestion
from workbench.database import database_time, insert_rows, short_transaction
from workbench.errors import UserError
from workbench.jobs.execution import run_now
from workbench.jobs.kinds import job_kind
from workbench.jobs.queueing import Order, launch
from workbench.jobs.run import Run
from workbench.models import Job, Role, User

Action = Decision.Action

BOOKS_PER_STEP = 250
#: Work on up to this many books is done while the editor waits.
AT_ONCE = 250


def accept_above(
    book: Book, threshold: float, user: User, readers: float = EVEN, only: Collection[str] | None = None
) -> Batch | None:
    """Accept one book's suggestions whose confidence is `threshold` or more, or `only` those of them in a preview."""
    served = trained_model()
    found = confident_suggestions([book.pk], threshold, served, readers).get(book.pk, [])
    shown = {each.tag: Shown(rank, each.score, each.source, served.version.pk) for rank, each in enumerate(found, 1)}
    return accept_together(book, {tag: shown[tag] for tag in shown if only is None or tag in only}, user)


def accept_in_bulk(chosen: BookFilter, threshold: float, user: User) -> Job:
    """Add each suggestion whose confidence is `threshold` or more. Nothing is removed or reordered."""
    trained_model()
    arguments = {"filters": chosen.as_dict(), "threshold": threshold, "user": user.pk}
    title = _("Accept suggestions above %d%%") % round(threshold * 100)
    return _start(Order(accepting_job, title, Role.EDITOR, arguments), chosen.books(), user)


def assign_in_bulk(chosen: BookFilter, assignee: User | None, user: User) -> Job:
    check_assignable(assignee)
    arguments = {"filters": chosen.as_dict(), "assignee": assignee.pk if assignee else None, "user": user.pk}
    title = _("Assign books to %s") % assignee if assignee else _("Unassign books")
    return _start(Order(assigning_job, title, Role.EDITOR, arguments), chosen.books(), user)


def undo_batch(batch: Batch, user: User) -> Job:
    """Undo what is left of a batch. What an editor has confirmed or changed since stays."""
    if batch.job and batch.job.is_active:
        raise UserError(_("This is still under way. Cancel it, or wait until it ends."))
    if batch.undoes_id:
        raise UserError(_("This step cannot be undone."))
    order = Order(undoing_job, _("Undo a bulk change"), Role.EDITOR, {"batch": batch.pk, "user": user.pk})
    return _start(order, batch.decisions.values("book").distinct(), user)


def _start(order: Order, books: QuerySet[Any], user: User) -> Job:
    return launch(order, user) if books[: AT_ONCE + 1].count() > AT_ONCE else run_now(order)


@job_kind("accept_in_bulk")
def accepting_job(run: Run, filters: dict[str, str], threshold: float, user: int) -> dict[str, Any]:
    served = trained_model()
    batch = _batch_of(run, user, {"filters": filters, "threshold": threshold})
    for books in _steps(run, BookFilter(**filters).books().values_list("pk", flat=True)):
        found = confident_suggestions(books, threshold, served)
        with short_transaction():
            _add_unreviewed(batch, found, served.version.pk)
    return _close(batch)


@job_kind("assign_in_bulk")
def assigning_job(run: Run, filters: dict[str, str], assignee: int | None, user: int) -> dict[str, Any]:
    person = User.objects.get(pk=assignee) if assignee else None
    batch = _batch_of(run, user, {"filters": filters})
    for books in _steps(run, BookFilter(**filters).books().values_list("pk", flat=True)):
        with short_transaction():
            changed = {pk: was for pk, was in _hold(books).values_list("pk", "assignee") if was != assignee}
            Book.stored.filter(pk__in=changed).update(assignee=person)
            rows = [(pk, json.dumps(assignment(was, person))) for pk, was in changed.items()]
            _record(batch, Action.ASSIGN, ["book", "detail"], rows)
    return _close(batch)


@job_kind("undo_batch")
def undoing_job(run: Run, batch: int, user: int) -> dict[str, Any]:
    undone = Batch.objects.get(pk=batch)
    undo, _created = Batch.objects.update_or_create(undoes=undone, defaults={"user_id": user, "job": run.job})
    later = standing(Decision.objects.filter(book=OuterRef("book"), pk__gt=OuterRef("pk")))
    for books in _steps(run, undone.decisions.order_by("book").values_list("book", flat=True).distinct()):
        with short_transaction():
            list(_hold(books).values_list("pk"))
            # Going by book uses the small index; the batch's own would be walked whole for every step.
            left = standing(Decision.objects.filter(book__in=books).alias(its=F("batch") + 0).filter(its=batch))
            _take_back_tags(undo, left.filter(action=Action.ACCEPT))
            assigned = left.filter(~Exists(later.filter(action=Action.ASSIGN)), action=Action.ASSIGN)
            _take_back_assignments(undo, list(assigned.values_list("pk", "book", "detail")))
    Batch.objects.filter(pk=undo.pk).update(detail={"finished": True})
    return {"batch": batch, "url": reverse("ebooktags:batches")}


def _batch_of(run: Run, user: int, detail: dict[str, Any]) -> Batch:
    detail |= {"title": run.job.title, "described": described(BookFilter(**detail["filters"]))}
    return Batch.objects.get_or_create(job=run.job, defaults={"user_id": user, "detail": detail})[0]


def _close(batch: Batch) -> dict[str, Any]:
    """Note the batch's size, which would be slow to count on every page."""
    sizes = batch.decisions.aggregate(decisions=Count("pk"), books=Count("book", distinct=True))
    if not sizes["decisions"]:
        batch.delete()
    else:
        Batch.objects.filter(pk=batch.pk).update(detail=batch.detail | sizes)
    return {"batch": batch.pk, "url": reverse("ebooktags:batches"), **sizes}


def _steps(run: Run, books: Iterable[int]) -> Iterator[list[int]]:
    ids = sorted(books)
    for number, step in enumerate(chunked(ids, BOOKS_PER_STEP)):
        run.progress(number * BOOKS_PER_STEP / len(ids), _("Going through the books"))
        yield step


def _hold(books: Collection[int]) -> QuerySet[Book]:
    """The books' rows, locked once they are read, as a single decision locks its book."""
    keep_vocabulary()
    return Book.stored.select_for_update().filter(pk__in=books).order_by("pk")


def _record(batch: Batch, action: str, columns: list[str], rows: Sequence[tuple[Any, ...]]) -> None:
    shared = {"batch": batch.pk, "user": batch.user_id, "action": action, "created_at": database_time(timezone.now())}
    shared |= {name: blank for name, blank in (("detail", "{}"), ("source", "")) if name not in columns}
    insert_rows(Decision, [*columns, *shared], [(*row, *shared.values()) for row in rows])


def _add_unreviewed(batch: Batch, found: dict[int, list[Suggestion]], version: int) -> None:
    books = list(_hold(found).filter(withdrawn=False, deleted=False).values_list("pk", flat=True))
    tags = tags_for(suggestion.tag for book in books for suggestion in found[book])
    usable = hold_tags(tags.values())
    # An editor may have decided on one of these while they were being computed.
    present, rejected = BookTag.objects.filter(book__in=books), Rejection.objects.filter(book__in=books)
    decided = {*present.values_list("book", "tag"), *rejected.values_list("book", "tag")}
    last = dict(present.values_list("book").annotate(Max("position")))
    added, decisions = [], []
    for book in books:
        for rank, suggestion in enumerate(found[book], 1):
            if (tag := tags[suggestion.tag]) in usable and (book, tag) not in decided:
                decided.add((book, tag))
                added.append((book, tag, last.get(book, 0) + rank, BookTag.Origin.BULK.value, True))
                decisions.append((book, tag, rank, suggestion.score, suggestion.source.value, version))
    insert_rows(BookTag, ["book", "tag", "position", "origin", "touched"], added)
    _record(batch, Action.ACCEPT, ["book", "tag", "rank", "score", "source", "model_version"], decisions)
    _count([row[:2] for row in added], +1)


def _take_back_tags(undo: Batch, accepted: QuerySet[Decision]) -> None:
    rows = list(accepted.values_list("pk", "book", Coalesce("tag__merged_into", "tag")))
    books = {book for _pk, book, _tag in rows}
    in_bulk = BookTag.objects.filter(book__in=books, origin=BookTag.Origin.BULK)
    unreviewed = {(book, tag): pk for pk, book, tag in in_bulk.values_list("pk", "book", "tag")}
    rows = [(pk, book, tag) for pk, book, tag in rows if (book, tag) in unreviewed]
    taken = {(book, tag) for _pk, book, tag in rows}
    hold_tags(tag for _book, tag in taken)
    BookTag.objects.filter(pk__in=[unreviewed[pair] for pair in taken]).delete()
    _record(undo, Action.UNDO, ["undoes", "book", "tag"], rows)
    _count(taken, -1)


def _take_back_assignments(undo: Batch, rows: list[tuple[int, int, dict[str, Any]]]) -> None:
    for previous, books in map_reduce(rows, lambda row: row[2]["was"], lambda row: row[1]).items():
        Book.stored.filter(pk__in=books).update(assignee=User.objects.filter(pk=previous).first())
    _record(undo, Action.UNDO, ["undoes", "book"], [row[:2] for row in rows])


def _count(pairs: Collection[tuple[int, int]], sign: int) -> None:
    """Keep the counts in step with added or deleted (book, tag) pairs."""
    books = {book for book, _tag in pairs}
    recount_books(Book.stored.filter(pk__in=books))
    visible = set(Book.objects.filter(pk__in=books).values_list("pk", flat=True))
    uses = Counter(tag for book, tag in pairs if book in visible)
    for change, tags in map_reduce(uses, uses.__getitem__).items():
        Tag.objects.filter(pk__in=tags).update(use_count=Greatest(F("use_count") + sign * change, 0))
