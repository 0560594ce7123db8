"""The dictionary of expert terms, and the expert-or-lay label that follows from it."""

from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from archivequery.models import Archive, Edition, Query, Term
from recommenders.text.expertise import PAPER_MEAN_LENGTH, ExpertRule
from recommenders.text.folding import fold
from recommenders.text.keys import tidy
from workbench.errors import UserError

MAX_TERM_LENGTH = 200
ROWS_PER_UPDATE = 5000


def expert_rule(archive: Archive) -> ExpertRule:
    """Section 5.1.2's rule, for this archive's queries and dictionary."""
    return ExpertRule(_mean_length(archive), frozenset(archive.terms.values_list("folded", flat=True)))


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
def remove_term(archive: Archive, text: str) -> None:
    """The term stays out, whatever is imported later, until a curator adds it again."""
    if term := archive.terms.filter(folded=fold(text)).first():
        _edit(archive, term.text, term.reading, is_removed=True)


def relabel_queries(archive: Archive, folded_terms: Iterable[str]) -> None:
    """Bring the queries' labels up to date, now that these terms have come or gone."""
    changed = set(folded_terms)
    queries = archive.queries.all()
    if len(changed) == 1:
        queries = queries.filter(folded__contains=min(changed))
    affected = [
        (pk, text, is_expert)
        for pk, folded, text, is_expert in queries.values_list("pk", "folded", "text", "is_expert")
        if folded in changed or not changed.isdisjoint(folded.split())
    ]
    rule = expert_rule(archive) if affected else ExpertRule()
    for label in (True, False):
        wrong = [pk for pk, text, is_expert in affected if is_expert != label == rule.is_expert(text)]
        for start in range(0, len(wrong), ROWS_PER_UPDATE):
            Query.objects.filter(pk__in=wrong[start : start + ROWS_PER_UPDATE]).update(is_expert=label)


def _edit(archive: Archive, text: str, reading: str, is_removed: bool) -> Term:
    values = {"text": text, "reading": reading, "is_removed": is_removed}
    term, _created = Term.objects.update_or_create(archive=archive, source=None, folded=fold(text), defaults=values)
    relabel_queries(archive, [term.folded])
    return term


def _mean_length(archive: Archive) -> float:
    return archive.statistics(Edition.Kind.CLICKS).get("mean_length", PAPER_MEAN_LENGTH)
