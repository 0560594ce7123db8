"""Taking a decision back."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from archivequery.desk.decisions import enact, put_at, set_blocked
from archivequery.desk.entries import deciding, entry_for, settle
from archivequery.desk.refresh import queue_refresh
from archivequery.models import Archive, Decision, Entry, Origin
from workbench.database import database_time, insert_rows
from workbench.errors import UserError
from workbench.models import User

Action = Decision.Action

ON_A_PAIR = [Action.APPROVE, Action.ADD, Action.REJECT]
SUBJECT = ("query", "folded_query", "suggestion", "folded_suggestion")


def undo(decision: Decision, user: User) -> Decision | None:
    """Return things to how they stood before a decision. None if it has been undone already."""
    archive = decision.archive
    if decision.action == Action.UNDO:
        raise UserError(_("An undo cannot be undone. Make the decision again."))
    with deciding(archive):
        if archive.decisions.filter(undoes=decision).exists():
            return None
        subject = {name: getattr(decision, name) for name in SUBJECT}
        undoing = archive.decisions.create(action=Action.UNDO, user=user, undoes=decision, **subject)
        if decision.action == Action.BULK:
            _undo_batch(archive, decision, undoing)
        else:
            _undo_one(entry_for(archive, decision.query), decision)
    return undoing


def last_undoable(archive: Archive, user: User) -> Decision | None:
    """The user's own latest single decision that still stands."""
    own = archive.decisions.standing().filter(user=user, batch=None)
    return own.exclude(action=Action.BULK).order_by("-pk").first()


def _undo_one(entry: Entry, decision: Decision) -> None:
    if decision.action in ON_A_PAIR:
        _restore_verdict(entry.archive, decision)
    elif decision.action == Action.MOVE:
        put_at(entry, decision.suggestion, decision.detail["place"])
    elif decision.action == Action.FINISH:
        entry.is_finished = decision.detail["was_finished"]
        entry.seen = {text: version for text, version in entry.seen.items() if text not in decision.detail["unseen"]}
    else:
        _refuse_if_overtaken(decision, _on_same_subject(entry.archive, decision, [Action.BLOCK, Action.UNBLOCK]))
        set_blocked(entry, decision.action == Action.UNBLOCK)
    settle(entry.archive, [entry])


def _restore_verdict(archive: Archive, decision: Decision) -> None:
    others = _on_same_subject(archive, decision, ON_A_PAIR)
    _refuse_if_overtaken(decision, others)
    if not (earlier := others.last()):
        archive.verdicts.filter(
            folded_query=decision.folded_query, folded_suggestion=decision.folded_suggestion
        ).delete()
        return
    enact(earlier)
    if earlier.origin != Origin.CURATOR:  # no curator vouches for its text any more
        queue_refresh(archive)


def _on_same_subject(archive: Archive, decision: Decision, actions: list[Action]) -> QuerySet[Decision]:
    same = archive.decisions.filter(folded_query=decision.folded_query, folded_suggestion=decision.folded_suggestion)
    return same.standing().filter(action__in=actions).order_by("pk")


def _refuse_if_overtaken(decision: Decision, others: QuerySet[Decision]) -> None:
    if later := others.filter(pk__gt=decision.pk).last():
        raise UserError(
            _("%(user)s has decided on “%(text)s” since. Undo that first.")
            % {"user": later.user or _("Somebody"), "text": decision.suggestion or decision.query}
        )


def _undo_batch(archive: Archive, batch: Decision, undoing: Decision) -> None:
    """Withdraw the batch's approvals, except where a curator has decided on the pair since."""
    parts = batch.parts.standing()
    same_pair = parts.filter(folded_query=OuterRef("folded_query"), folded_suggestion=OuterRef("folded_suggestion"))
    # A batch takes only undecided pairs, so while its part stands no other batch can hold that pair.
    archive.verdicts.exclude(origin=Origin.CURATOR).filter(Exists(same_pair.filter(archive=archive))).delete()
    constants = (archive.pk, Action.UNDO, Origin.BULK, undoing.user_id, database_time(timezone.now()), "", undoing.pk)
    insert_rows(
        Decision,
        ["archive", "action", "origin", "user", "created_at", "method", "batch", "undoes", *SUBJECT],
        [(*constants, *row) for row in parts.values_list("pk", *SUBJECT)],
    )
    settle(archive, list(archive.entries.filter(folded__in=batch.parts.values("folded_query"))))
