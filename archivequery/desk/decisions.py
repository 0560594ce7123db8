"""A curator's verbs. Each returns its decision, or None when things already stood that way, as after a double click."""

from typing import Any

from django.utils.translation import gettext as _

from archivequery.desk.entries import clean, deciding, entry_for, note_as_seen, settle
from archivequery.desk.suggestions import Offered, suggest
from archivequery.learner import DEFAULT_METHOD
from archivequery.models import Archive, Decision, Entry, Verdict
from archivequery.search import count_results
from recommenders.text.folding import fold
from workbench.errors import UserError
from workbench.models import User

Action = Decision.Action

MOST_APPROVED = 50


def approve(archive: Archive, user: User, query: str, suggestion: str, method: str = DEFAULT_METHOD) -> Decision | None:
    """Publish a suggestion, the model's or the curator's own, after those that the query has."""
    query, suggestion = _pair(query, suggestion)
    offered = suggest(archive, query, method)
    results = count_results(archive, [suggestion])[suggestion]
    if not results and archive.item_count:
        raise UserError(_("“%s” finds no item, so it would lead visitors nowhere.") % suggestion)
    with deciding(archive):
        if blocked := archive.blocked.filter(folded__in=[fold(query), fold(suggestion)]).first():
            raise UserError(_("“%s” is blocked. Unblock it first.") % blocked)
        entry = entry_for(archive, query)
        approved = approved_for(entry)
        others = [verdict for verdict in approved if verdict.folded_suggestion != fold(suggestion)]
        if any(not verdict.withheld for verdict in approved if verdict not in others):
            return None
        if len(others) >= MOST_APPROVED:
            raise UserError(_("A query can have at most %d approved suggestions.") % MOST_APPROVED)
        shown = offered.describe(suggestion)
        decision = _record(entry, user, Action.APPROVE if shown else Action.ADD, suggestion, **shown)
        position = max((verdict.position for verdict in others), default=-1) + 1
        enact(decision, results=results, position=position, withheld="")
        _after_a_look(entry, offered)
    return decision


def reject(archive: Archive, user: User, query: str, suggestion: str, method: str = DEFAULT_METHOD) -> Decision | None:
    """Turn a suggestion down for good, or take a published one back."""
    query, suggestion = _pair(query, suggestion)
    offered = suggest(archive, query, method)
    with deciding(archive):
        entry = entry_for(archive, query)
        if archive.verdicts.filter(folded_query=entry.folded, folded_suggestion=fold(suggestion), is_approved=False):
            return None
        decision = _record(entry, user, Action.REJECT, suggestion, **offered.describe(suggestion))
        enact(decision)
        _after_a_look(entry, offered)
    return decision


def move(archive: Archive, user: User, query: str, suggestion: str, place: int) -> Decision | None:
    """Put an approved suggestion at a place, from 0. The others keep their order, whoever added them meanwhile."""
    query, suggestion = _pair(query, suggestion)
    with deciding(archive):
        entry = entry_for(archive, query)
        if (before := put_at(entry, suggestion, place)) is None:
            return None
        settle(archive, [entry])
        return _record(entry, user, Action.MOVE, suggestion, detail={"place": before})


def finish(archive: Archive, user: User, query: str) -> Decision | None:
    """Take a query off the queue until a model has something new for it."""
    offered = suggest(archive, clean(query))
    with deciding(archive):
        entry = entry_for(archive, clean(query))
        if entry.is_finished and entry.status != Entry.Status.NEW:
            return None
        unseen = [folded for folded in offered.folded if folded not in entry.seen]
        decision = _record(entry, user, Action.FINISH, detail={"was_finished": entry.is_finished, "unseen": unseen})
        entry.is_finished = True
        _after_a_look(entry, offered)
    return decision


def block(archive: Archive, user: User, query: str) -> Decision | None:
    """Hide a query everywhere at once. Its approvals are kept, and come back if it is unblocked."""
    return _decide_on_block(archive, user, query, Action.BLOCK)


def unblock(archive: Archive, user: User, query: str) -> Decision | None:
    return _decide_on_block(archive, user, query, Action.UNBLOCK)


def approved_for(entry: Entry) -> list[Verdict]:
    verdicts = Verdict.objects.filter(archive=entry.archive_id, folded_query=entry.folded, is_approved=True)
    return list(verdicts.order_by("position", "pk"))


def enact(decision: Decision, **values: Any) -> None:
    """Make an approval or rejection the verdict on its pair. A rejection leaves the other columns, for its undo."""
    Verdict.objects.update_or_create(
        archive_id=decision.archive_id,
        folded_query=decision.folded_query,
        folded_suggestion=decision.folded_suggestion,
        defaults={
            "query": decision.query,
            "suggestion": decision.suggestion,
            "is_approved": decision.action != Action.REJECT,
            "origin": decision.origin,
            **values,
        },
    )


def put_at(entry: Entry, suggestion: str, place: int) -> int | None:
    """Reorder, and return the place that the suggestion had, or None if it was there already."""
    approved = approved_for(entry)
    order = [verdict.folded_suggestion for verdict in approved]
    if fold(suggestion) not in order:
        raise UserError(_("“%s” is no longer approved for this query.") % suggestion)
    before, place = order.index(fold(suggestion)), min(max(place, 0), len(order) - 1)
    if before == place:
        return None
    approved.insert(place, approved.pop(before))
    for position, verdict in enumerate(approved):
        verdict.position = position
    Verdict.objects.bulk_update(approved, ["position"])
    return before


def set_blocked(entry: Entry, is_blocked: bool) -> bool:
    """Whether that changed anything."""
    archive = entry.archive
    if is_blocked:
        changed = archive.blocked.get_or_create(folded=entry.folded, defaults={"text": entry.text})[1]
    else:
        changed = bool(archive.blocked.filter(folded=entry.folded).delete()[0])
    if changed:
        suggesting_it = archive.verdicts.filter(folded_suggestion=entry.folded, is_approved=True)
        settle(archive, [entry, *archive.entries.filter(folded__in=suggesting_it.values("folded_query"))])
    return changed


def _decide_on_block(archive: Archive, user: User, query: str, action: Action) -> Decision | None:
    with deciding(archive):
        entry = entry_for(archive, clean(query))
        return _record(entry, user, action) if set_blocked(entry, action == Action.BLOCK) else None


def _pair(query: str, suggestion: str) -> tuple[str, str]:
    query, suggestion = clean(query), clean(suggestion)
    if fold(query) == fold(suggestion):
        raise UserError(_("A query cannot be its own suggestion."))
    return query, suggestion


def _record(entry: Entry, user: User, action: Action, suggestion: str = "", **values: Any) -> Decision:
    return Decision.objects.create(
        archive_id=entry.archive_id,
        user=user,
        action=action,
        query=entry.text,
        folded_query=entry.folded,
        suggestion=suggestion,
        folded_suggestion=fold(suggestion),
        **values,
    )


def _after_a_look(entry: Entry, offered: Offered) -> None:
    """What was on show and left undecided is not news after the next training."""
    note_as_seen(entry, offered.folded, offered.version_id)
    if entry.version_id == offered.version_id:
        note_as_seen(entry, (offer.folded for offer in entry.offers), entry.version_id)
    settle(entry.archive, [entry])
