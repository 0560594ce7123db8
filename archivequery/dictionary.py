"""The dictionary of expert terms, and the expert-or-lay label that follows from it."""

from collections import defaultdict
from collections.abc import Set

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from more_itertools import chunked

from archivequery.models import Archive, Edition, Origin, Query, Term
from recommenders.text.expertise import PAPER_MEAN_LENGTH, ExpertRule
from recommenders.text.folding import fold
from recommenders.text.keys import tidy
from workbench.errors import UserError

MAX_TERM_LENGTH = 200
ROWS_PER_UPDATE = 5000


def expert_rule(archive: Archive) -> ExpertRule:
    """Section 5.1.2's rule, for this archive's queries and dictionary."""
    mean_length = archive.statistics(Edition.Kind.CLICKS).get("mean_length", PAPER_MEAN_LENGTH)
    return ExpertRule(mean_length, folded_terms(archive))


def folded_terms(archive: Archive) -> frozenset[str]:
    return frozenset(archive.terms.values_list("folded", flat=True))


def expert_label(query: str, rule: ExpertRule) -> tuple[bool, int]:
    """`Query.is_expert` and `Query.expert_keywords`."""
    is_expert, keywords = rule.is_expert(query), query.split()
    return is_expert, int(is_expert) if len(keywords) == 1 else sum(map(rule.is_expert, keywords))


def find_terms(archive: Archive, query: str) -> QuerySet[Term]:
    """The terms whose text or reading contains the query, in order."""
    terms = archive.terms.order_by("folded")
    return terms.filter(Q(folded__contains=fold(query)) | Q(reading__icontains=query)) if query else terms


@transaction.atomic
def save_term(archive: Archive, text: str, reading: str = "", *, replacing: str = "") -> Term:
    """Add a term or correct one. No import overrides this."""
    text, reading = tidy(text), tidy(reading)
    if not fold(text):
        raise UserError(_("Type the term first."))
    if max(len(text), len(reading)) > MAX_TERM_LENGTH or not (text + reading).isprintable():
        raise UserError(_("A term or reading is plain text of at most %d characters.") % MAX_TERM_LENGTH)
    if not replacing and not reading:  # adding a known term again must not erase its reading
        reading = archive.terms.filter(folded=fold(text)).values_list("reading", flat=True).first() or ""
    if replacing and fold(replacing) != fold(text):
        remove_term(archive, replacing)
    return _edit(archive, text, reading, is_removed=False)


@transaction.atomic
def remove_term(archive: Archive, text: str) -> Term | None:
    """The term stays out, whatever is imported later, until a curator adds it again."""
    from archivequery.desk.refresh import queue_refresh  # it needs the dictionary

    if (term := archive.terms.filter(folded=fold(text)).first()) is None:
        return None
    # The term may be all that allowed a text to be published with nobody looking.
    if archive.verdicts.exclude(origin=Origin.CURATOR).exists():
        queue_refresh(archive)
    return _edit(archive, term.text, term.reading, is_removed=True)


def relabel_queries(archive: Archive, changed: Set[str]) -> None:
    """Bring the queries' labels up to date, now that these folded terms have come or gone."""
    if not changed:
        return
    queries = archive.queries.filter(folded__contains=min(changed)) if len(changed) == 1 else archive.queries
    rule = expert_rule(archive)
    by_label = defaultdict(list)
    for pk, folded, text in queries.values_list("pk", "folded", "text"):
        if folded in changed or not changed.isdisjoint(folded.split()):
            by_label[expert_label(text, rule)].append(pk)
    for (is_expert, expert_keywords), pks in by_label.items():
        for some in chunked(pks, ROWS_PER_UPDATE):
            Query.objects.filter(pk__in=some).update(is_expert=is_expert, expert_keywords=expert_keywords)


def _edit(archive: Archive, text: str, reading: str, is_removed: bool) -> Term:
    values = {"text": text, "reading": reading, "is_removed": is_removed}
    term, _created = Term.objects.update_or_create(archive=archive, source=None, folded=fold(text), defaults=values)
    relabel_queries(archive, {term.folded})
    return term
