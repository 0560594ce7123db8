"""Taking a decision back. The history keeps both the decision and its undo."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from ebooktags.decisions.placing import deciding, put_at, put_on, take_off
from ebooktags.models import Book, BookTag, Decision, Rejection, Tag, VocabularyChange
from workbench.errors import UserError
from workbench.models import User

Action = Decision.Action

#: The actions that settle whether a book has a tag.
TAGGING = (Action.ACCEPT, Action.REJECT, Action.ADD, Action.REMOVE)
UNDOABLE = (*TAGGING, Action.REORDER, Action.STATUS, Action.ASSIGN)


def standing(decisions: QuerySet[Decision]) -> QuerySet[Decision]:
    """Those that can be undone and have not been."""
    return decisions.filter(action__in=UNDOABLE, undone_by=None)


def undo(decision: Decision, user: User) -> Decision | None:
    """Returns the undo, or None if there has been one already."""
    if decision.action not in UNDOABLE:
        raise UserError(_("This step cannot be undone."))
    book = decision.book
    with deciding(book):
        if Decision.objects.filter(undoes=decision).exists():
            return None
        tag = _present_form(decision.tag_id) if decision.tag_id else None
        if _is_overtaken(decision, tag):
            raise UserError(_("A later decision has changed this. Undo that one first."))
        if tag and decision.action in (Action.ACCEPT, Action.ADD) and _has_absorbed_another(decision, tag):
            raise UserError(_("“%s” has since been merged with another of this book’s tags. Remove it instead.") % tag)
        if tag:
            _restore_tag(book, tag, decision)
        elif decision.action == Action.STATUS:
            Book.stored.filter(pk=book.pk).update(status=decision.detail["was"])
        else:
            Book.stored.filter(pk=book.pk).update(assignee=User.objects.filter(pk=decision.detail["was"]).first())
        return Decision.objects.create(book=book, user=user, action=Action.UNDO, tag=tag, undoes=decision)


def _present_form(tag_id: int) -> Tag:
    tag = Tag.objects.select_related("merged_into").get(pk=tag_id)
    return tag.merged_into or tag


def _is_overtaken(decision: Decision, tag: Tag | None) -> bool:
    later = standing(decision.book.decisions.filter(pk__gt=decision.pk))
    if decision.action in TAGGING:
        return later.filter(Q(tag=tag) | Q(tag__merged_into=tag), action__in=TAGGING).exists()
    return later.filter(action=decision.action, tag=tag).exists()


def _has_absorbed_another(decision: Decision, tag: Tag) -> bool:
    """Whether a later merge made one tag of this and another that the book had, which an undo would take too."""
    merges = VocabularyChange.objects.filter(action=VocabularyChange.Action.MERGE, undone_by=None)
    since = merges.filter(Q(target=tag) | Q(target__merged_into=tag), created_at__gte=decision.created_at)
    return any(
        book == decision.book_id
        for detail in since.values_list("detail", flat=True)
        for book, *_columns in detail["dropped"] + detail["displaced"]
    )


def _restore_tag(book: Book, tag: Tag, decision: Decision) -> None:
    detail, present = decision.detail, book.book_tags.filter(tag=tag)
    if decision.action == Action.REORDER:
        put_at(book, tag, detail["place"])
    elif decision.action in (Action.REJECT, Action.REMOVE):
        book.rejections.filter(tag=tag).delete()
        if decision.action == Action.REMOVE and not present.exists():
            put_on(book, tag, detail["origin"], detail["place"])
    elif detail.get("confirmed"):
        present.update(origin=BookTag.Origin.BULK)
    else:
        take_off(book, tag)
        if detail.get("was_rejected"):
            Rejection.objects.get_or_create(book=book, tag=tag)
        if detail.get("replaced"):
            book.rejections.filter(tag=_present_form(detail["replaced"])).delete()
