"""The job that prepares the queue after a model or the catalogue has changed."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from more_itertools import chunked

from archivequery.desk.bulk import publish_automatically
from archivequery.desk.entries import CHUNK, deciding, settle, update_traffic
from archivequery.desk.suggestions import LIST_LENGTH, serving_for
from archivequery.dictionary import expert_rule
from archivequery.learner import QUERIES
from archivequery.models import Archive, Edition, Entry, Offer, Origin, Verdict
from archivequery.snapshots import items_of
from recommenders.queries.suggestions import Suggestion
from recommenders.text.folding import fold
from workbench.jobs.kinds import job_kind
from workbench.jobs.queueing import Order, enqueue
from workbench.jobs.run import Run
from workbench.models import Job, ModelVersion, Role, User
from workbench.models.jobs import Queue

if TYPE_CHECKING:
    from recommenders.queries.model import QueryModel

#: How many queries that nobody has reviewed are prepared at a time. The others get their lists when they are opened.
PREPARED_LAY, PREPARED_EXPERT = 1500, 500
#: Queries approved in bulk have no natural limit, so only this many are looked at for new suggestions.
PREPARED_BULK = 2000
QUERIES_PER_STEP = 100
VERDICTS = Verdict.objects.filter(archive=OuterRef("archive"), folded_query=OuterRef("folded"))
REVIEWED_BY_HAND = Q(is_finished=True) | Q(Exists(VERDICTS.filter(origin=Origin.CURATOR)))
#: An entry that holds nothing of a curator's, and so can be made again.
UNTOUCHED = Q(~Exists(VERDICTS), ~Q(status=Entry.Status.BLOCKED), is_finished=False, seen={})


def refresh_order(archive: Archive, *, further: bool = False) -> Order:
    """With `further`, it goes on to the queries after those that are prepared already."""
    title = _("Prepare the queue: %s") % archive
    return Order(refresh_job, title, Role.CURATOR, {"archive_id": archive.pk, "further": further}, lock_of(archive))


def queue_refresh(archive: Archive, user: User | None = None, *, further: bool = False) -> Job | None:
    """None if there is nothing to prepare or check yet."""
    has_model = ModelVersion.objects.filter(learner=QUERIES.name, scope=str(archive.pk)).exists()
    return enqueue(refresh_order(archive, further=further), user) if has_model or archive.entries.exists() else None


def refresh_under_way(archive: Archive) -> Job | None:
    return Job.objects.active().brief().filter(lock=lock_of(archive)).order_by("pk").first()


def lock_of(archive: Archive) -> str:
    return f"queue:{archive.pk}"


class Holdings:
    """The live catalogue and dictionary. The serving model's own may be older."""

    def __init__(self, archive: Archive) -> None:
        from recommenders.queries.catalogue import Catalogue

        # Read first: if an import lands meanwhile, what is checked here counts as out of date.
        self.edition_id = archive.editions.live(Edition.Kind.ITEMS).values_list("pk", flat=True).first()
        catalogue = Catalogue.build(items_of(archive), ())
        self.has_items = bool(catalogue.item_ids)
        self.rule = expert_rule(archive)
        self.mentions = cache(catalogue.mentions)
        self.results = cache(lambda text: len(catalogue.index.find(text)))

    def is_dead_end(self, text: str) -> bool:
        """An archive that has only clicks gives nothing to judge by."""
        return self.has_items and not self.results(text)

    def is_public(self, folded: str) -> bool:
        return folded in self.rule.folded_terms or self.mentions(folded)


@job_kind("prepare_queue", queue=Queue.TRAINING)
def refresh_job(run: Run, archive_id: int, further: bool = False) -> dict[str, Any]:
    if (archive := Archive.objects.filter(pk=archive_id).first()) is None:
        return {}
    run.progress(0, _("Checking the approved suggestions"))
    holdings = Holdings(archive)
    if withheld := _check_approvals(archive, holdings):
        run.log(_("Approved suggestions that the catalogue no longer bears out, now withheld: %d.") % withheld)
    if served := serving_for(archive):
        current = archive.entries.filter(version_id=served.version.pk, edition_id=holdings.edition_id)
        skipped = current if further else archive.entries.exclude(UNTOUCHED)
        texts = _head_of_queue(archive, served.model, skipped) | ({} if further else _reviewed(archive))
        for number, chunk in enumerate(chunked(texts.items(), QUERIES_PER_STEP)):
            run.progress(number * QUERIES_PER_STEP / len(texts), _("Listing suggestions"))
            _prepare(archive, dict(chunk), served.model, served.version.pk, holdings)
        if not further:
            _drop_others(archive, texts)
        run.log(_("Queries prepared: %d.") % len(texts))
    update_traffic(archive)  # an import may have landed meanwhile, or been killed before it got this far
    if archive.publish_automatically:
        run.log(_("Suggestions published automatically: %d.") % publish_automatically(archive))
    return {"url": archive.get_absolute_url()}


def _check_approvals(archive: Archive, holdings: Holdings) -> int:
    """Withhold what would now lead nowhere or was never looked at and is now private; release what is sound again."""
    withheld = 0
    for chunk in chunked([verdict.pk for verdict in archive.verdicts.iterator() if _check(verdict, holdings)], CHUNK):
        with deciding(archive):  # read again, since a curator may have decided meanwhile
            changed = [verdict for verdict in Verdict.objects.filter(pk__in=chunk) if _check(verdict, holdings)]
            Verdict.objects.bulk_update(changed, ["results", "withheld"], batch_size=100)
            settle(archive, list(archive.entries.filter(folded__in={verdict.folded_query for verdict in changed})))
        withheld += sum(bool(verdict.is_approved and verdict.withheld) for verdict in changed)
    return withheld


def _check(verdict: Verdict, holdings: Holdings) -> bool:
    """Correct the verdict in memory, and say whether that changed it."""
    before = verdict.results, verdict.withheld
    verdict.results, verdict.withheld = holdings.results(verdict.folded_suggestion), ""
    if holdings.is_dead_end(verdict.folded_suggestion):
        verdict.withheld = Verdict.Withheld.NO_RESULTS
    elif verdict.origin != Origin.CURATOR and not all(
        map(holdings.is_public, [verdict.folded_query, verdict.folded_suggestion])
    ):
        verdict.withheld = Verdict.Withheld.PRIVATE
    return before != (verdict.results, verdict.withheld)


def _head_of_queue(archive: Archive, model: "QueryModel", skipped: QuerySet[Entry]) -> dict[str, str]:
    """Folded → text."""
    if not archive.queries.exists():
        return {fold(text): text for text in model.likely_queries(PREPARED_LAY)}
    skips = Exists(skipped.filter(folded=OuterRef("folded")))
    texts = archive.queries.exclude(skips).order_by("-traffic", "folded").values_list("folded", "text")
    return dict([*texts.filter(is_expert=False)[:PREPARED_LAY], *texts.filter(is_expert=True)[:PREPARED_EXPERT]])


def _reviewed(archive: Archive) -> dict[str, str]:
    texts = archive.entries.exclude(UNTOUCHED).order_by("-traffic").values_list("folded", "text")
    return dict([*texts.filter(REVIEWED_BY_HAND), *texts.exclude(REVIEWED_BY_HAND)[:PREPARED_BULK]])


def _prepare(archive: Archive, texts: dict[str, str], model: "QueryModel", version_id: int, holdings: Holdings) -> None:
    current = archive.entries.filter(folded__in=texts, version_id=version_id, edition_id=holdings.edition_id)
    missing = sorted(texts.keys() - set(current.values_list("folded", flat=True)))
    lists = model.suggest_each([texts[folded] for folded in missing], limit=LIST_LENGTH)
    offers = {folded: _offers(found.suggestions, holdings) for folded, found in zip(missing, lists, strict=True)}
    logged = {query.folded: query for query in archive.queries.filter(folded__in=texts)}
    with deciding(archive):
        entries = {folded: Entry(archive=archive, folded=folded, text=text) for folded, text in texts.items()}
        entries |= {entry.folded: entry for entry in archive.entries.filter(folded__in=texts)}
        for folded, entry in entries.items():
            query = logged.get(folded)
            entry.text, entry.traffic = (query.text, query.traffic) if query else (entry.text, 0)
            entry.is_expert = holdings.rule.is_expert(entry.text)
            entry.results = holdings.results(folded) if holdings.has_items else None
            entry.in_catalogue = holdings.mentions(folded)
            entry.offer_rows = offers.get(folded, entry.offer_rows)
            entry.version_id, entry.edition_id = version_id, holdings.edition_id
        settle(archive, list(entries.values()))


def _offers(suggestions: Iterable[Suggestion], holdings: Holdings) -> list[Offer]:
    return [
        Offer(
            text=suggestion.spelling,
            folded=fold(suggestion.query),
            score=suggestion.score,
            label=suggestion.label,
            results=holdings.results(suggestion.query),
            in_catalogue=holdings.mentions(suggestion.query),
            variants=[fold(variant.query) for variant in suggestion.variants],
        )
        for suggestion in suggestions
        if not holdings.is_dead_end(suggestion.query)
    ]


def _drop_others(archive: Archive, prepared: dict[str, str]) -> None:
    """Forget queries that have left the head of the queue, or the log."""
    stale = [pk for pk, folded in archive.entries.values_list("pk", "folded") if folded not in prepared]
    for chunk in chunked(stale, CHUNK):
        with deciding(archive):
            archive.entries.filter(UNTOUCHED, pk__in=chunk).delete()
