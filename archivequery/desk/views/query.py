"""The page of one query, and the decisions made on it."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from archivequery.desk import decisions
from archivequery.desk.entries import clean, entry_for
from archivequery.desk.queue import Queue, View
from archivequery.desk.sheet import sheet_of
from archivequery.desk.suggestions import suggest
from archivequery.desk.undoing import last_undoable, undo
from archivequery.desk.views.queue import chosen_view
from archivequery.dictionary import expert_rule
from archivequery.learner import DEFAULT_METHOD, methods
from archivequery.models import Archive, Entry
from archivequery.text import typed_text
from recommenders.text.folding import fold
from workbench.accounts.roles import SignedInRequest, for_curators
from workbench.errors import UserError

PAGE = "archivequery/desk/query.html"


@dataclass(frozen=True)
class Place:
    """Where a curator is. The method and the queue's view go along from one query to the next."""

    archive: Archive
    query: str
    method: str
    view: View

    @classmethod
    def of(cls, request: SignedInRequest, slug: str) -> "Place":
        archive, method = get_object_or_404(Archive, slug=slug), request.GET.get("method", "")
        query = clean(typed_text(request.GET.get("q", "")))
        return cls(archive, query, method if method in methods() else DEFAULT_METHOD, chosen_view(request))

    def url(self, name: str, query: str = "") -> str:
        parameters = {"q": query or self.query}
        parameters |= {"method": self.method} if self.method != DEFAULT_METHOD else {}
        parameters |= {"view": self.view} if self.view != View.WAITING else {}
        return f"{reverse(f'archivequery:{name}', args=[self.archive.slug])}?{urlencode(parameters)}"


@for_curators
@require_safe
def show_query(request: SignedInRequest, slug: str) -> HttpResponse:
    if not fold(typed_text(request.GET.get("q", ""))):
        return redirect("archivequery:queue", slug)
    place = Place.of(request, slug)
    context = _desk(request, place)
    logged = place.archive.queries.filter(folded=fold(place.query)).first()
    context |= {
        "logged": logged,
        "is_expert": logged.is_expert if logged else expert_rule(place.archive).is_expert(place.query),
        "site_link": place.archive.search_link(place.query),
        "next_url": place.url("next_query"),
    }
    return render(request, PAGE, context)


@for_curators
@require_POST
def decide(request: SignedInRequest, slug: str) -> HttpResponse:
    place = Place.of(request, slug)
    archive, user, suggestion = place.archive, request.user, request.POST.get("suggestion", "")
    match request.POST.get("verb", "").split():
        case ["approve"]:
            decisions.approve(archive, user, place.query, suggestion, place.method)
        case ["reject"]:
            decisions.reject(archive, user, place.query, suggestion, place.method)
        case ["move", position] if position.isdecimal():
            decisions.move(archive, user, place.query, suggestion, int(position[:9]))
        case ["block"]:
            decisions.block(archive, user, suggestion or place.query)
        case ["unblock"]:
            decisions.unblock(archive, user, suggestion or place.query)
        case ["finish"]:
            decisions.finish(archive, user, place.query)
            return HttpResponseClientRedirect(_next_url(request, place))
        case ["undo", number] if number.isdecimal():
            decision = get_object_or_404(archive.decisions, pk=number[:18])
            undo(decision, user)
            # A block may have been made from this page, on one of its suggestions.
            if decision.folded_query not in {"", fold(place.query)} and decision.action != decision.Action.BLOCK:
                return HttpResponseClientRedirect(place.url("query", decision.query))
        case _unknown:
            raise UserError(_("That is not a decision."))
    return render(request, f"{PAGE}#desk", _desk(request, place))


@for_curators
@require_safe
def next_query(request: SignedInRequest, slug: str) -> HttpResponse:
    return redirect(_next_url(request, Place.of(request, slug)))


def _next_url(request: SignedInRequest, place: Place) -> str:
    if following := Queue(place.archive).next_after(entry_for(place.archive, place.query), place.view):
        return place.url("query", following)
    messages.success(request, _("That was the last query of this list."))
    return f"{place.archive.get_absolute_url()}?view={place.view}"


def _desk(request: SignedInRequest, place: Place) -> dict[str, Any]:
    archive = place.archive
    entry, offered = entry_for(archive, place.query), suggest(archive, place.query, place.method)
    return {
        "archive": archive,
        "place": place,
        "entry": entry,
        "is_blocked": entry.status == Entry.Status.BLOCKED,
        "has_model": offered.version_id is not None,
        "found": offered.found,
        "sheet": sheet_of(archive, entry, offered),
        "methods": methods(),
        "last": last_undoable(archive, request.user),
        "keeps_open": "keeps_open" in request.POST,
        "decide_url": place.url("decide"),
    }
