"""The book page's buttons. Each calls one verb, and answers with the page's panels as they are now."""

from collections.abc import Callable
from functools import wraps
from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from ebooktags.decisions import tags, undoing, workflow
from ebooktags.decisions.batches import accept_above as accept_all_above
from ebooktags.decisions.batches import undo_batch
from ebooktags.decisions.placing import deciding, hold_tags
from ebooktags.desk.forms import AssigneeForm, PlaceForm, ShownForm, UndoForm, preferences
from ebooktags.desk.panels import FIRST_OPEN, redraw
from ebooktags.models import Book
from ebooktags.suggesting.suggestions import objection_to
from ebooktags.suggesting.wording import word_objection
from ebooktags.vocabulary.lookup import tag_for
from recommenders.text.keys import key
from workbench.accounts.roles import SignedInRequest, for_editors
from workbench.errors import UserError
from workbench.forms import validated


class Reply(NamedTuple):
    toast: str = ""
    #: The tag whose row becomes the current one.
    cursor: str | None = None


def button(decide: Callable[[SignedInRequest, Book], Reply | None]) -> Callable[..., HttpResponse]:
    @for_editors
    @require_POST
    @wraps(decide)
    def view(request: SignedInRequest, book_id: int) -> HttpResponse:
        book = get_object_or_404(Book.stored, pk=book_id)
        if not request.htmx:
            decide(request, book)
            return redirect(reverse("ebooktags:history", args=[book.pk], query=request.GET))
        try:
            reply = decide(request, book) or Reply()
        except UserError as refusal:  # Most come from another editor's work, which the fresh panels will show.
            reply = Reply(str(refusal))
        response = redraw(request, book, cursor=reply.cursor)
        return trigger_client_event(response, "toast", {"value": reply.toast}) if reply.toast else response

    return view


def _tag(request: SignedInRequest) -> str:
    return request.POST.get("tag", "")


@button
def accept(request: SignedInRequest, book: Book) -> None:
    tags.accept(book, _tag(request), request.user, ShownForm(request.POST).shown(), request.POST.get("edited", ""))


@button
def accept_above(request: SignedInRequest, book: Book) -> Reply:
    chosen = preferences(request)
    previewed = request.POST.getlist("previewed")
    batch = accept_all_above(book, chosen["threshold"] / 100, request.user, chosen["readers"] / 100, only=previewed)
    count = batch.detail["decisions"] if batch else 0
    return Reply(ngettext("Accepted %d tag.", "Accepted %d tags.", count) % count, FIRST_OPEN)


@button
def reject(request: SignedInRequest, book: Book) -> None:
    tags.reject(book, _tag(request), request.user, ShownForm(request.POST).shown())


@button
def add(request: SignedInRequest, book: Book) -> Reply | None:
    """A pasted list, such as another book's keywords, is added whole or not at all."""
    typed = [tag for tag in _tag(request).split(";") if tag.strip()]
    with deciding(book):
        hold_tags([tag_for(tag).pk for tag in sorted(typed, key=key)])
        added = [tags.add(book, tag, request.user) for tag in typed]
    for decision in filter(None, added):
        if objection := objection_to(book, str(decision.tag)):
            warning = _("Added, but retailers may refuse “%(tag)s”. It %(objection)s.")
            return Reply(warning % {"tag": decision.tag, "objection": word_objection(objection)})
    return Reply(_("This book has that tag already.")) if added and not any(added) else None


@button
def remove(request: SignedInRequest, book: Book) -> None:
    tags.remove(book, _tag(request), request.user)


@button
def move(request: SignedInRequest, book: Book) -> None:
    tags.move(book, _tag(request), validated(PlaceForm(request.POST))["place"], request.user)


@button
def set_status(request: SignedInRequest, book: Book) -> None:
    workflow.set_status(book, request.POST.get("status", ""), request.user)


@button
def assign(request: SignedInRequest, book: Book) -> Reply:
    assignee = validated(AssigneeForm(request.POST))["to"]
    workflow.assign(book, assignee, request.user)
    return Reply(_("Assigned to %s.") % assignee if assignee else _("Assigned to nobody."))


@button
def undo(request: SignedInRequest, book: Book) -> Reply:
    decision = get_object_or_404(book.decisions, pk=validated(UndoForm(request.POST))["decision"])
    if "whole" in request.POST and decision.batch and "book" in decision.batch.detail:
        undo_batch(decision.batch, request.user)
    else:
        undoing.undo(decision, request.user)
    book.refresh_from_db(fields=["status", "assignee"], from_queryset=Book.stored.all())
    return Reply(_("Undone."), decision.detail.get("suggested") or str(decision.tag or FIRST_OPEN))
