"""Accept, reject, add, remove and reorder a book's tags.

Each verb returns its decision, or None where the book is already as asked: a double click decides once.
"""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from ebooktags.decisions.placing import begin_work, deciding, hold_tags, put_at, put_on, tag_order, take_off
from ebooktags.models import Batch, Book, BookTag, Decision, Rejection, Tag
from ebooktags.vocabulary.lookup import tag_for
from workbench.errors import UserError
from workbench.models import User

Action, Origin = Decision.Action, BookTag.Origin


@dataclass(frozen=True)
class Shown:
    """A suggestion as the editor saw it."""

    rank: int | None = None
    score: float | None = None
    source: str = ""
    model_version_id: int | None = None
    #: Blank for the ranker, whose score is a probability.
    algorithm: str = ""


UNRECORDED = Shown()


def accept(book: Book, spelling: str, user: User, shown: Shown = UNRECORDED, edited: str = "") -> Decision | None:
    """Accept a suggestion, or the editor's own wording of it. A tag that was accepted in bulk is confirmed."""
    with deciding(book):
        suggested = tag_for(spelling)
        tag = tag_for(edited) if edited.strip() else suggested
        if tag == suggested:
            if book.rejections.filter(tag=tag).exists():
                raise UserError(_("“%s” has been rejected meanwhile. If you disagree, undo that or add it.") % tag)
            detail = _choose(book, tag, Origin.ACCEPTED)
        else:
            # The wording that was replaced must not be offered again.
            replaced = not book.book_tags.filter(tag=suggested).exists() and _turn_down(book, suggested)
            if (detail := _choose(book, tag, Origin.ACCEPTED)) is None:
                return _record(book, user, Action.REJECT, suggested, {}, shown) if replaced else None
            detail |= {"suggested": suggested.display, "replaced": suggested.pk if replaced else None}
        return None if detail is None else _record(book, user, Action.ACCEPT, tag, detail, shown)


def accept_together(book: Book, suggestions: dict[str, Shown], user: User) -> Batch | None:
    """Accept suggestions that nobody has looked at one by one. No model learns from them."""
    with deciding(book):
        decided = {*tag_order(book), *book.rejections.values_list("tag", flat=True)}
        chosen = {tag_for(spelling): shown for spelling, shown in suggestions.items()}
        wanted = hold_tags(tag.pk for tag in chosen) - decided
        chosen = {tag: shown for tag, shown in chosen.items() if tag.pk in wanted}
        if not chosen:
            return None
        batch = Batch.objects.create(user=user, detail={"book": book.pk, "decisions": len(chosen)})
        for tag, shown in chosen.items():
            put_on(book, tag, Origin.BULK)
            _record(book, user, Action.ACCEPT, tag, {}, shown, batch)
        return batch


def reject(book: Book, spelling: str, user: User, shown: Shown = UNRECORDED) -> Decision | None:
    with deciding(book):
        tag = tag_for(spelling)
        if book.book_tags.filter(tag=tag).exists():
            raise UserError(_("“%s” has been put on this book meanwhile. If you disagree, remove it.") % tag)
        return _record(book, user, Action.REJECT, tag, {}, shown) if _turn_down(book, tag) else None


def add(book: Book, spelling: str, user: User) -> Decision | None:
    """Add any tag, even one that was rejected."""
    with deciding(book):
        tag = tag_for(spelling)
        detail = _choose(book, tag, Origin.EDITOR)
        return None if detail is None else _record(book, user, Action.ADD, tag, detail)


def remove(book: Book, spelling: str, user: User) -> Decision | None:
    """Take a tag off. No import or model brings it back."""
    with deciding(book):
        tag = tag_for(spelling)
        if (row := book.book_tags.filter(tag=tag).first()) is None:
            return None
        detail = {"origin": row.origin, "place": tag_order(book).index(tag.pk)}
        take_off(book, tag)
        _turn_down(book, tag)
        return _record(book, user, Action.REMOVE, tag, detail)


def move(book: Book, spelling: str, place: int, user: User) -> Decision | None:
    """Put a tag at a place counted from 0. The first tags are the first to go into a retailer's budget."""
    with deciding(book):
        tag, order = tag_for(spelling), tag_order(book)
        if tag.pk not in order:
            raise UserError(_("“%s” is no longer on this book.") % tag)
        place = min(max(place, 0), len(order) - 1)
        if order[place] == tag.pk:
            return None
        put_at(book, tag, place)
        return _record(book, user, Action.REORDER, tag, {"place": order.index(tag.pk), "to": place})


def _choose(book: Book, tag: Tag, origin: str) -> dict[str, Any] | None:
    """Make the tag one that a person chose. Returns what an undo must know, or None if it was that already."""
    if tag.blocked:
        raise UserError(_("“%s” is blocked. Unblock it on the vocabulary page to use it.") % tag)
    present = book.book_tags.filter(tag=tag)
    if (held_as := present.values_list("origin", flat=True).first()) == Origin.BULK:
        present.update(origin=origin, touched=True)
        return {"confirmed": True}
    if held_as:
        return None
    put_on(book, tag, origin)
    return {"was_rejected": True} if book.rejections.filter(tag=tag).delete()[0] else {}


def _turn_down(book: Book, tag: Tag) -> bool:
    return Rejection.objects.get_or_create(book=book, tag=tag)[1]


def _record(
    book: Book,
    user: User,
    action: str,
    tag: Tag,
    detail: dict[str, Any],
    shown: Shown = UNRECORDED,
    batch: Batch | None = None,
) -> Decision:
    begin_work(book)
    return Decision.objects.create(
        book=book,
        user=user,
        action=action,
        tag=tag,
        batch=batch,
        detail=detail | ({"algorithm": shown.algorithm} if shown.algorithm else {}),
        rank=shown.rank,
        score=shown.score,
        source=shown.source,
        model_version_id=shown.model_version_id,
    )
