"""A book's way through the queue: who has it, how far it is, and which comes next."""

from typing import Any

from django.db.models import BigIntegerField, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from ebooktags.decisions.placing import deciding
from ebooktags.models import Book, Decision, Tag
from ebooktags.search import BookFilter
from workbench.errors import UserError
from workbench.models import Role, User


def set_status(book: Book, status: str, user: User) -> Decision | None:
    if status not in Book.Status.values:
        raise UserError(_("The status must be one of: %s.") % ", ".join(Book.Status.values))
    with deciding(book):
        if book.status == status:
            return None
        detail = {"was": book.status, "to": status}
        Book.stored.filter(pk=book.pk).update(status=status)
        book.status = status
        return Decision.objects.create(book=book, user=user, action=Decision.Action.STATUS, detail=detail)


def assign(book: Book, assignee: User | None, user: User) -> Decision | None:
    check_assignable(assignee)
    with deciding(book):
        detail = assignment(book.assignee_id, assignee)
        if detail["was"] == detail["to"]:
            return None
        Book.stored.filter(pk=book.pk).update(assignee=assignee)
        book.assignee = assignee
        return Decision.objects.create(book=book, user=user, action=Decision.Action.ASSIGN, detail=detail)


def assignment(previous_id: int | None, assignee: User | None) -> dict[str, int | str | None]:
    """The detail of a decision that assigns a book."""
    return {"was": previous_id, "to": assignee.pk if assignee else None, "name": str(assignee or "")}


def assignable() -> QuerySet[User]:
    return User.objects.filter(is_active=True, role__in=[Role.EDITOR, Role.ADMIN]).order_by("username")


def check_assignable(assignee: User | None) -> None:
    if assignee and not (assignee.is_active and assignee.edits_books):
        raise UserError(_("%s cannot edit books.") % assignee)


def described(chosen: BookFilter) -> str:
    """A filter in words."""
    words = chosen.as_dict()
    if chosen.q:
        words["q"] = _("“%s”") % chosen.q
    labels = {"publisher": _("publisher %s"), "category": _("category %s"), "language": _("language %s")}
    words |= {name: label % words[name] for name, label in labels.items() if name in words}
    if chosen.status in Book.Status.values:
        words["status"] = str(Book.Status(chosen.status).label)
    if chosen.assignee:
        words["assignee"] = _("assigned to %s") % (_named(User.objects.all(), chosen.assignee) or _("nobody"))
    if chosen.tag:
        words["tag"] = _("tagged “%s”") % _named(Tag.objects.all(), chosen.tag)
    return " · ".join(words.values()) or _("the whole catalogue")


def _named(rows: QuerySet[Any], pk: str) -> str:
    return str(rows.filter(pk=pk[:18]).first() or "") if pk.isdecimal() else ""


def next_book(chosen: BookFilter, user: User, after: Book | None = None, tag_count: int = 0) -> Book | None:
    """The next book to work on, starting over at the queue's end.

    Work on a book moves it down the queue, so its place is given by the `tag_count` that it had when opened.
    Finished books and other people's are passed over, unless the filter asks for them.
    """
    books = chosen.books().only("tag_count")
    if not chosen.status:
        books = books.exclude(status=Book.Status.DONE)
    if not chosen.assignee:
        # Written with OR, this would make SQLite sort the whole catalogue instead of walking the queue's index.
        books = books.alias(holder=Coalesce("assignee", user.pk, output_field=BigIntegerField())).filter(holder=user.pk)
    if after is None:
        return books.first()
    books = books.exclude(pk=after.pk)
    return (
        books.filter(tag_count=tag_count, pk__gt=after.pk).first()
        or books.filter(tag_count__gt=tag_count).first()
        or books.first()
    )
