"""The parts of the book page that a decision redraws."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from ebooktags.decisions.undoing import TAGGING, standing
from ebooktags.decisions.workflow import assignable
from ebooktags.desk.forms import MAX_LISTED, THRESHOLDS, preferences
from ebooktags.desk.listing import Outcome, Row, highlighted, is_out_of_order, keep_places, row_id
from ebooktags.desk.meter import meter
from ebooktags.models import Book, Decision
from ebooktags.models.books import hidden_among, joined
from ebooktags.suggesting.suggestions import Asking, offer_for
from ebooktags.suggesting.wording import Wording, word_objection
from recommenders.text.keys import key
from workbench.accounts.roles import SignedInRequest

SUGGESTIONS = 10
HELD_BACK = 3
READERS_TERMS = 6
#: How far down the ranking is read, to find the new scores of the rows on the page.
DEPTH = 30
RECENT_DECISIONS = 100
#: In place of a tag: the first suggestion that is undecided.
FIRST_OPEN = ""


def redraw(request: SignedInRequest, book: Book, *, keep_order: bool = True, cursor: str | None = None) -> HttpResponse:
    """The answer to an htmx request from the book page.

    `cursor` names the tag whose row becomes the current one, or is `FIRST_OPEN`. Without it the current row stays.
    """
    context = panels(request, book, keep_order=keep_order)
    if cursor != FIRST_OPEN:
        context["cursor"] = cursor and row_id(cursor)
    return render(request, "ebooktags/desk/redrawn.html", context)


def panels(request: SignedInRequest, book: Book, *, keep_order: bool = False) -> dict[str, Any]:
    chosen = preferences(request)
    offer = offer_for(book, Asking(chosen["algorithm"], chosen["readers"] / 100, DEPTH))
    recent = list(standing(book.decisions.select_related("tag", "user")).order_by("-pk")[:RECENT_DECISIONS])
    outcomes = _outcomes(offer.book.tags, offer.book.rejected_tags, recent)

    def rows(name: str, ranking: list[Any], wanted: int) -> list[Row]:
        shown = request.POST.getlist(name)[:MAX_LISTED] if keep_order else []
        return keep_places(shown, ranking, outcomes, wanted)

    allowed = [suggestion for suggestion in offer.suggestions if not suggestion.objection]
    confident = offer.above(chosen["threshold"] / 100)
    suggested = rows("suggested", allowed, max(SUGGESTIONS, len(confident)))
    held = rows("held", [suggestion for suggestion in offer.suggestions if suggestion.objection], HELD_BACK)
    terms = rows("lacking", offer.lacking, READERS_TERMS)

    wording = Wording(row.suggestion for row in suggested if row.suggestion)
    for row in [*suggested, *held, *terms]:
        if row.suggestion:
            row.reasons = wording.reasons(row.suggestion)
            row.objection = word_objection(row.suggestion.objection) if row.suggestion.objection else ""
    tags = list(book.book_tags.order_by("position", "pk").values_list("tag__display", "origin"))
    hidden = hidden_among((tag for tag, _origin in tags), book.hidden_keywords)
    public = [tag for tag, _origin in tags if tag not in hidden]
    budget = meter(public, chosen["profile"])
    left_out = budget.packing.left_out if budget else ()
    return {
        "book": book,
        "preferences": chosen,
        "thresholds": THRESHOLDS,
        "editors": assignable(),
        "offer": offer,
        "suggested": suggested,
        "held": held,
        "terms": terms,
        "confident": confident,
        "out_of_order": is_out_of_order(suggested),
        "cursor": next((row.id for row in suggested if not row.outcome), None),
        "blurb": highlighted(book.description, suggested),
        "tags": [(tag, row_id(tag), origin, tag not in left_out) for tag, origin in tags],
        "keywords": joined(public),
        "hidden": hidden,
        "meter": budget,
        "last_decision": next((decision for decision in recent if decision.user_id == request.user.pk), None),
    }


def _outcomes(tags: tuple[str, ...], rejected: tuple[str, ...], recent: list[Decision]) -> dict[str, Outcome]:
    """What has become of each tag that is decided, by its key."""
    latest = {each.tag.key: each for each in reversed(recent) if each.tag and each.action in TAGGING}
    outcomes = {key(tag): Outcome(True, latest.get(key(tag))) for tag in tags}
    outcomes |= {key(tag): Outcome(False, latest.get(key(tag))) for tag in rejected}
    for decision in latest.values():
        if decision.detail.get("replaced"):
            outcomes[key(decision.detail["suggested"])] = Outcome(True, decision, str(decision.tag))
    return outcomes
