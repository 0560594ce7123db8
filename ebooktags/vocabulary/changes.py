"""Merge, rename and block tags. Each change records what it moved, so that it can be undone.

Each verb returns its change, or None where the vocabulary is already as asked.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _
from more_itertools import chunked

from ebooktags.counts import recount_books, recount_tags
from ebooktags.models import Book, BookTag, Rejection, Tag, VocabularyChange
from ebooktags.vocabulary.lock import take_vocabulary
from ebooktags.vocabulary.lookup import checked, tag_for
from recommenders.text.keys import key
from workbench.database import VALUES_PER_QUERY, insert_rows
from workbench.errors import UserError
from workbench.models import User

Action = VocabularyChange.Action

_BOOK_TAG = ["book", "position", "origin", "touched"]


def merge(tag: Tag, target: Tag, user: User) -> VocabularyChange | None:
    """Make `tag` an alias of `target`: its books get the target in its place, and so will later imports."""
    with _changing(tag, target):
        if tag.merged_into_id == target.pk:
            return None
        _check_is_no_alias(tag, target)
        if tag == target:
            raise UserError(_("A tag cannot be merged into itself."))
        if blocked := next((each for each in (tag, target) if each.blocked), None):
            raise UserError(_("“%s” is blocked. Unblock it first.") % blocked)

        # A tag that nobody has looked at gives way, or undoing its bulk change would take the other one with it.
        reviewed = tag.book_tags.exclude(origin=BookTag.Origin.BULK).values("book")
        displaced = _take_off(target.book_tags.filter(origin=BookTag.Origin.BULK, book__in=reviewed))
        twice = tag.book_tags.filter(book__in=target.book_tags.values("book"))
        # Where an editor chose the tag that goes, no import may take away the one that stays.
        chosen = twice.filter(touched=True)
        target.book_tags.filter(book__in=chosen.values("book")).update(touched=True)
        detail: dict[str, Any] = {"dropped": _take_off(twice), "moved": _books(tag.book_tags), "displaced": displaced}
        tag.book_tags.update(tag=target)

        # A book that has one spelling, and has had the other rejected, keeps its tag.
        overruled = target.rejections.filter(book__in=target.book_tags.values("book"))
        detail |= {"overruled": _books(overruled), "rejected": _books(tag.rejections)}
        overruled.delete()
        carried = tag.rejections.exclude(book__in=target.book_tags.values("book"))
        carried = carried.exclude(book__in=target.rejections.values("book"))
        detail["carried"] = _books(carried)
        carried.update(tag=target)
        tag.rejections.all().delete()

        detail["aliases"] = list(tag.aliases.values_list("pk", flat=True))
        tag.aliases.update(merged_into=target)
        Tag.objects.filter(pk=tag.pk).update(merged_into=target)
        return _record(user, Action.MERGE, tag, target, detail)


def rename(tag: Tag, spelling: str, user: User) -> VocabularyChange | None:
    """Respell a tag; the old spelling becomes an alias. Where another tag has the new one, the two are merged."""
    spelling = checked(spelling)
    with _changing(tag):
        named = tag_for(spelling)
        if named != tag and (named.use_count or named.blocked or tag.merged_into_id or _has_a_past(named)):
            return merge(tag, named, user)
        if tag.display == spelling:
            return None
        detail: dict[str, Any] = {"was": tag.display, "to": spelling, "new_alias": named != tag}
        # The tag keeps its row, which books point at, and changes names with the row that held the new one.
        holder = Tag.objects.get(key=key(spelling))
        if holder != tag:
            _swap_names(tag, holder)
            Tag.objects.filter(pk=holder.pk).update(merged_into=tag)
        Tag.objects.filter(pk=tag.pk).update(display=spelling)
        return _record(user, Action.RENAME, tag, holder, detail)


def block(tag: Tag, user: User) -> VocabularyChange | None:
    """Take a tag off every book, and keep it out of imports and suggestions."""
    with _changing(tag):
        if tag.blocked:
            return None
        _check_is_no_alias(tag)
        Tag.objects.filter(pk=tag.pk).update(blocked=True)
        return _record(user, Action.BLOCK, tag, None, {"dropped": _take_off(tag.book_tags.all())})


def unblock(tag: Tag, user: User) -> VocabularyChange | None:
    """Allow a tag again. It is undoing the block that also gives it back to its books."""
    with _changing(tag):
        if not Tag.objects.filter(pk=tag.pk, blocked=True).update(blocked=False):
            return None
        return _record(user, Action.UNBLOCK, tag, None, {})


def keep_apart(tag: Tag, target: Tag, user: User) -> VocabularyChange | None:
    """Say that two look-alikes are different tags, so that they are not proposed as variants again."""
    with _changing(tag, target):
        if tag.changes.filter(action=Action.KEEP, target=target, undone_by=None).exists():
            return None
        return _record(user, Action.KEEP, tag, target, {})


def undo_change(change: VocabularyChange, user: User) -> VocabularyChange | None:
    if change.action == Action.UNDO:
        raise UserError(_("This step cannot be undone."))
    tag, target = change.tag, change.target or change.tag
    with _changing(tag, target):
        if VocabularyChange.objects.filter(undoes=change).exists():
            return None
        if _is_overtaken(change, tag, target):
            raise UserError(_("A later change has altered this tag. Undo that one first."))
        if change.action == Action.MERGE:
            _unmerge(tag, target, change.detail)
        elif change.action == Action.RENAME:
            _swap_names(tag, target)
            Tag.objects.filter(pk=tag.pk).update(display=change.detail["was"])
            if change.detail["new_alias"]:
                Tag.objects.filter(pk=target.pk).update(merged_into=None)
        elif change.action == Action.BLOCK:
            Tag.objects.filter(pk=tag.pk).update(blocked=False)
            _put_back(tag, change.detail["dropped"])
        elif change.action == Action.UNBLOCK:
            Tag.objects.filter(pk=tag.pk).update(blocked=True)
        return VocabularyChange.objects.create(user=user, action=Action.UNDO, tag=tag, undoes=change)


@contextmanager
def _changing(*tags: Tag) -> Iterator[None]:
    """A transaction that holds the tags' rows, reads them afresh, and leaves their counts right."""
    rows = Tag.objects.filter(pk__in=[tag.pk for tag in tags])
    with transaction.atomic():
        take_vocabulary()
        for tag in sorted(tags, key=lambda tag: tag.pk):
            tag.refresh_from_db(from_queryset=Tag.objects.select_for_update())
        yield
        recount_tags(rows)


def _check_is_no_alias(*tags: Tag) -> None:
    for tag in tags:
        if tag.merged_into:
            raise UserError(_("“%(tag)s” has been merged into “%(target)s”.") % {"tag": tag, "target": tag.merged_into})


def _has_a_past(tag: Tag) -> bool:
    """Whether anything refers to a tag that no visible book has."""
    return any(rows.exists() for rows in (tag.book_tags, tag.decisions, tag.aliases)) or bool(tag.brought_by_id)


def _is_overtaken(change: VocabularyChange, tag: Tag, target: Tag) -> bool:
    if change.action == Action.KEEP:
        return False
    later = VocabularyChange.objects.filter(pk__gt=change.pk, undone_by=None)
    later = later.exclude(action__in=[Action.KEEP, Action.UNDO])
    if change.action == Action.MERGE:
        return tag.merged_into_id != target.pk or target.blocked or later.filter(target=tag).exists()
    return later.filter(tag=tag).exists() or (change.action == Action.UNBLOCK and tag.book_tags.exists())


def _unmerge(tag: Tag, target: Tag, detail: dict[str, Any]) -> None:
    Tag.objects.filter(pk=tag.pk).update(merged_into=None)
    Tag.objects.filter(pk__in=detail["aliases"], merged_into=target).update(merged_into=tag)
    for books in chunked(detail["moved"], VALUES_PER_QUERY):
        target.book_tags.filter(book__in=books).update(tag=tag)
        # What an editor has removed since the merge was this tag, under the other's name.
        target.rejections.filter(book__in=books).update(tag=tag)
    for books in chunked(detail["carried"], VALUES_PER_QUERY):
        target.rejections.filter(book__in=books).delete()
    for rejected, books in ((tag, detail["rejected"]), (target, detail["overruled"])):
        wanted = _existing(books) - set(_books(rejected.book_tags)) - set(_books(rejected.rejections))
        insert_rows(Rejection, ["book", "tag"], [(book, rejected.pk) for book in wanted])
    still_tagged = set(_books(target.book_tags))
    _put_back(target, detail["displaced"])
    _put_back(tag, [row for row in detail["dropped"] if row[0] in still_tagged])


def _swap_names(tag: Tag, other: Tag) -> None:
    Tag.objects.filter(pk=other.pk).update(key=f" {other.pk}")  # Keys are unique, and no real one begins with a space.
    Tag.objects.filter(pk=tag.pk).update(key=other.key, display=other.display)
    Tag.objects.filter(pk=other.pk).update(key=tag.key, display=tag.display)


def _books(rows: Any) -> list[int]:
    return list(rows.values_list("book", flat=True))


def _existing(books: list[int]) -> set[int]:
    """The books of a failed import are deleted, and may have been among those that a change touched."""
    steps = (Book.stored.filter(pk__in=step) for step in chunked(books, VALUES_PER_QUERY))
    return {pk for found in steps for pk in found.values_list("pk", flat=True)}


def _take_off(rows: QuerySet[BookTag]) -> list[Any]:
    taken = list(rows.values_list(*_BOOK_TAG))
    Book.stored.filter(pk__in=rows.values("book"), tag_count__gt=0).update(tag_count=F("tag_count") - 1)
    rows.delete()
    return taken


def _put_back(tag: Tag, rows: list[Any]) -> None:
    books = _existing([row[0] for row in rows]) - set(_books(tag.book_tags)) - set(_books(tag.rejections))
    insert_rows(BookTag, [*_BOOK_TAG, "tag"], [(*row, tag.pk) for row in rows if row[0] in books])
    for step in chunked(books, VALUES_PER_QUERY):
        recount_books(Book.stored.filter(pk__in=step))


def _record(user: User, action: str, tag: Tag, target: Tag | None, detail: dict[str, Any]) -> VocabularyChange:
    return VocabularyChange.objects.create(user=user, action=action, tag=tag, target=target, detail=detail)
