"""Working out, from the decisions, where a query stands and what visitors get for it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from more_itertools import chunked

from archivequery.models import Archive, Entry
from archivequery.text import MAX_TEXT_LENGTH, is_usable
from recommenders.text.folding import fold
from recommenders.text.keys import key, tidy
from workbench.errors import UserError

#: How many entries are read, settled and written at a time.
CHUNK = 250
WRITTEN_FIELDS = [field.name for field in Entry._meta.concrete_fields if field.name not in {"id", "archive", "folded"}]


def clean(text: str) -> str:
    """A query or suggestion as a person typed it, or a refusal."""
    text = tidy(text)
    if not fold(text):
        raise UserError(_("Type a query first."))
    if not is_usable(key(text)):
        raise UserError(_("A query is plain text of at most %d characters.") % MAX_TEXT_LENGTH)
    return text


@contextmanager
def deciding(archive: Archive) -> Iterator[None]:
    """The transaction of anything that changes entries. One at a time runs for an archive, so none is lost."""
    with transaction.atomic():
        Archive.objects.select_for_update(no_key=True).values_list("pk").get(pk=archive.pk)
        yield


def entry_for(archive: Archive, query: str) -> Entry:
    """The query's entry, or an unsaved one in the spelling that visitors typed most."""
    folded = fold(query)
    if entry := archive.entries.filter(folded=folded).first():
        return entry
    logged = archive.queries.filter(folded=folded).values("text", "traffic", "is_expert").first()
    return Entry(archive=archive, folded=folded, **(logged or {"text": query}))


def is_undecided(folded: str, variants: Iterable[str], verdicts: Mapping[str, bool], blocked: Collection[str]) -> bool:
    """Whether a suggestion awaits a decision. Approving one of its variants settles it too."""
    return folded not in verdicts and folded not in blocked and not any(map(verdicts.get, variants))


def blocked_in(archive: Archive) -> set[str]:
    return set(archive.blocked.values_list("folded", flat=True))


def settle(archive: Archive, entries: Sequence[Entry]) -> None:
    """Bring entries into line with the verdicts and blocks, and save them. Call it while `deciding`."""
    blocked = blocked_in(archive)
    for chunk in chunked(entries, CHUNK):
        verdicts: dict[str, dict[str, bool]] = defaultdict(dict)
        published: dict[str, list[str]] = defaultdict(list)
        rows = archive.verdicts.filter(folded_query__in=[entry.folded for entry in chunk]).order_by("position", "pk")
        columns = ("folded_query", "folded_suggestion", "suggestion", "is_approved", "withheld")
        for query, folded, text, is_approved, withheld in rows.values_list(*columns):
            verdicts[query][folded] = is_approved
            if is_approved and not withheld and blocked.isdisjoint((query, folded)):
                published[query].append(text)
        for entry in chunk:
            entry.published = published.get(entry.folded)
            _classify(entry, verdicts[entry.folded], blocked)
        Entry.objects.bulk_create(
            chunk, update_conflicts=True, unique_fields=["archive", "folded"], update_fields=WRITTEN_FIELDS
        )


def _classify(entry: Entry, verdicts: Mapping[str, bool], blocked: Collection[str]) -> None:
    waiting = [offer for offer in entry.offers if is_undecided(offer.folded, offer.variants, verdicts, blocked)]
    if entry.folded in blocked:
        entry.status, waiting = Entry.Status.BLOCKED, []
    elif entry.is_finished or entry.published:
        waiting = [offer for offer in waiting if offer.folded not in entry.seen]
        entry.status = Entry.Status.NEW if waiting else Entry.Status.DONE
    elif waiting or entry.offer_rows is None:
        entry.status = Entry.Status.WAITING
    else:
        entry.status = Entry.Status.DONE if verdicts else Entry.Status.NO_EVIDENCE
    entry.waiting = [offer.text for offer in waiting]


def update_traffic(archive: Archive) -> None:
    """Give every entry its query's searches in the live clicks. The queue's totals are sums of these."""
    live = Coalesce(Subquery(archive.queries.filter(folded=OuterRef("folded")).values("traffic")[:1]), 0)
    for chunk in chunked(list(archive.entries.exclude(traffic=live).values_list("pk", flat=True)), CHUNK):
        with deciding(archive):
            Entry.objects.filter(pk__in=chunk).update(traffic=live)


def note_as_seen(entry: Entry, folded_suggestions: Iterable[str], version_id: int | None) -> None:
    entry.seen = dict.fromkeys(folded_suggestions, version_id) | entry.seen
