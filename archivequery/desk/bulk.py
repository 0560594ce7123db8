"""Approving many suggestions at once, after a preview or automatically.

Nobody looks at each of these, and visitors type private things. So a query or suggestion is taken only if its text
occurs in the catalogue or is a dictionary term.
"""

import hashlib
import json
from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from more_itertools import chunked

from archivequery.desk.entries import CHUNK, blocked_in, deciding, note_as_seen, settle
from archivequery.learner import DEFAULT_METHOD, QUERIES
from archivequery.models import Archive, Decision, Edition, Entry, Offer, Origin, Verdict
from recommenders.queries.suggestions import Label
from workbench.database import database_time, insert_rows
from workbench.errors import UserError
from workbench.models import ModelVersion, User

MOST_QUERIES = 500


@dataclass(frozen=True)
class Criteria:
    #: How many of the waiting queries to take, in the queue's order.
    queries: int = 50
    per_query: int = 5
    narrower_only: bool = True
    lay_only: bool = True


#: With no curator to choose, every query that gets a narrower suggestion is published.
AUTOMATIC = Criteria(queries=MOST_QUERIES, lay_only=False)


@dataclass
class Plan:
    rows: list[tuple[Entry, list[Offer]]] = field(default_factory=list)
    #: How many queries, and suggestions for the other queries, were left out as possibly private.
    private_queries: int = 0
    private_suggestions: int = 0

    @property
    def suggestions(self) -> int:
        return sum(len(offers) for _, offers in self.rows)

    @property
    def traffic(self) -> int:
        return sum(entry.traffic for entry, _ in self.rows)

    @property
    def digest(self) -> str:
        """Stands for exactly these approvals."""
        pairs = [[entry.folded, [offer.text for offer in offers]] for entry, offers in self.rows]
        return hashlib.sha256(json.dumps(pairs).encode()).hexdigest()


def plan_approval(archive: Archive, criteria: Criteria) -> Plan:
    """The preview: what `approve_in_bulk` would approve."""
    return _plan(archive, _candidates(archive), criteria, unseen_only=False)


def approve_in_bulk(archive: Archive, user: User, criteria: Criteria, digest: str) -> Decision:
    """Approve the plan that had this digest, and nothing that its preview did not show."""
    with deciding(archive):
        if done := archive.decisions.standing().filter(action=Decision.Action.BULK, detail__digest=digest).first():
            return done  # the second click
        plan = plan_approval(archive, criteria)
        if plan.digest != digest:
            raise UserError(_("The suggestions have changed since this preview. Look it over again."))
        if not plan.rows:
            raise UserError(_("There is nothing to approve."))
        return _carry_out(archive, plan, user, Origin.BULK)


def publish_automatically(archive: Archive) -> int:
    """Approve for the waiting queries, if the archive wants that. What a curator has seen or undone is left alone."""
    approved = 0
    for chunk in chunked(list(_candidates(archive).values_list("pk", flat=True)), MOST_QUERIES):
        with deciding(archive):
            if not Archive.objects.filter(pk=archive.pk, publish_automatically=True).exists():
                break
            plan = _plan(archive, _candidates(archive).filter(pk__in=chunk), AUTOMATIC, unseen_only=True)
            if plan.rows:
                _carry_out(archive, plan, None, Origin.AUTOMATIC)
        approved += plan.suggestions
    return approved


def _candidates(archive: Archive) -> QuerySet[Entry]:
    """Waiting queries whose lists are the serving model's, and were checked against the live catalogue."""
    return archive.entries.filter(
        status=Entry.Status.WAITING,
        version_id=ModelVersion.objects.lineage(QUERIES.name, str(archive.pk)).values("pk")[:1],
        edition_id=archive.editions.live(Edition.Kind.ITEMS).values("pk")[:1],
    ).order_by("is_expert", "-traffic", "-results", "folded")


def _plan(archive: Archive, candidates: QuerySet[Entry], criteria: Criteria, *, unseen_only: bool) -> Plan:
    plan, terms, blocked = Plan(), set(archive.terms.values_list("folded", flat=True)), blocked_in(archive)
    for entry in candidates.iterator(CHUNK):
        if len(plan.rows) >= criteria.queries or (criteria.lay_only and entry.is_expert):
            break
        if not (entry.in_catalogue or entry.folded in terms):
            plan.private_queries += 1
            continue
        taken: list[Offer] = []
        for offer in entry.offers:
            unwanted = offer.folded in blocked or (unseen_only and offer.folded in entry.seen)
            if (
                unwanted
                or offer.text not in entry.waiting
                or (criteria.narrower_only and offer.label != Label.NARROWER)
            ):
                continue
            if not (offer.in_catalogue or offer.folded in terms):
                plan.private_suggestions += 1
                continue
            taken.append(offer)
            if len(taken) >= criteria.per_query:
                break
        if taken:
            plan.rows.append((entry, taken))
    return plan


def _carry_out(archive: Archive, plan: Plan, user: User | None, origin: Origin) -> Decision:
    totals = {"queries": len(plan.rows), "suggestions": plan.suggestions, "digest": plan.digest}
    batch = archive.decisions.create(action=Decision.Action.BULK, origin=origin, user=user, detail=totals)
    constants = (Decision.Action.APPROVE, batch.user_id, database_time(timezone.now()), batch.pk, DEFAULT_METHOD)
    decisions, verdicts = [], []
    for entry, offers in plan.rows:
        ranks = {offer.folded: rank for rank, offer in enumerate(entry.offers, 1)}
        for position, offer in enumerate(offers):
            pair = (archive.pk, origin, entry.text, entry.folded, offer.text, offer.folded)
            decisions.append((*pair, *constants, entry.version_id, ranks[offer.folded], offer.score))
            verdicts.append((*pair, True, position, offer.results))
        note_as_seen(entry, ranks, entry.version_id)
    pair_fields = ["archive", "origin", "query", "folded_query", "suggestion", "folded_suggestion"]
    shown_fields = ["method", "version", "rank", "score"]
    insert_rows(Decision, [*pair_fields, "action", "user", "created_at", "batch", *shown_fields], decisions)
    insert_rows(Verdict, [*pair_fields, "is_approved", "position", "results"], verdicts)
    settle(archive, [entry for entry, _ in plan.rows])
    return batch
