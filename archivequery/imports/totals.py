"""Totalling the searches and clicks of all imports into an edition, each counted once."""

from collections import Counter
from collections.abc import Iterator, Sequence

import polars as pl
from django.utils.translation import gettext as _

from archivequery.dictionary import expert_label
from archivequery.imports import Kind
from archivequery.imports.clicks import counted_tables
from archivequery.imports.storage import batches_of, write_rows
from archivequery.logs.spool import Spool
from archivequery.models import Archive, Click, Edition, Query
from recommenders.text.expertise import ExpertRule
from recommenders.text.folding import fold
from workbench.jobs.run import Run
from workbench.models import Import

#: Sessions with more queries than this share the last bar of the chart.
MOST_QUERIES_SHOWN = 10
#: A row with no item holds a query's searches.
TOTALS = {"query": pl.String, "item": pl.String, "logged": pl.Int64, "tabled": pl.Int64, "abandoned": pl.Int64}
HAS_ITEM = pl.col("item").is_not_null()


def build_edition(archive: Archive, sources: Sequence[Import], terms: frozenset[str], run: Run) -> Edition:
    """The queries and clicks that these imports give, labelled by a dictionary of folded `terms`."""
    totals = pl.DataFrame(schema=TOTALS)
    with Spool("session") as attempts:
        for events in _distinct_events([source for source in sources if source.kind == Kind.LOG]):
            run.progress(0.6, _("Counting clicks"))
            totals = _sum(totals, events.select("query", "item", logged=1, abandoned="abandoned"))
            attempts.add(events.filter(HAS_ITEM).select("session", pl.col("query").hash()))
        sessions = _queries_per_session(attempts)
    for table in counted_tables([source for source in sources if source.kind == Kind.COUNTS]):
        for data in batches_of(table):
            totals = _sum(totals, pl.read_parquet(data).rename({"count": "tabled"}))

    spellings = totals["query"].unique().to_list()
    folds = pl.DataFrame({"query": spellings, "folded": map(fold, spellings)}, {"query": str, "folded": str})
    totals = totals.join(folds.filter(pl.col("folded") != ""), on="query")
    clicks = totals.filter(HAS_ITEM).sort("folded", "query", "item")
    queries = _queries(totals)
    rule = ExpertRule(ExpertRule.fit(queries["query"]).mean_length, terms)

    edition = Edition.objects.create(archive=archive, kind=Edition.Kind.CLICKS)
    _write(edition, queries, clicks, rule, run)
    logged_items = set(clicks["item"].unique().to_list())
    edition.statistics = {
        "queries": len(queries),
        "pairs": len(clicks),
        "clicks": queries["clicks"].sum(),
        "traffic": queries["traffic"].sum(),
        "logged_clicks": clicks["logged"].sum(),
        "searches": totals.filter(~HAS_ITEM)["logged"].sum(),
        "abandoned": queries["abandoned"].sum(),
        "mean_length": rule.mean_length,
        "keywords": sum(len(query.split()) for query in queries["query"]),
        "sessions": [sessions[count] for count in range(1, MOST_QUERIES_SHOWN + 1)],
        "logged_items": len(logged_items),
        "matched_items": len(logged_items.intersection(archive.items.values_list("identifier", flat=True))),
        "simulated": any(source.options.get("simulated") for source in sources),
    }
    return edition


def _distinct_events(logs: Sequence[Import]) -> Iterator[pl.DataFrame]:
    """A line that several logs hold counts once, as the latest of them read it: its rules may be the corrected ones."""
    with Spool("digest") as spool:
        for log in logs:
            for data in batches_of(log):
                spool.add(pl.read_parquet(data))
        for share in spool.shares():
            if len(logs) > 1:
                # A log that ends between a search and its click takes the search for abandoned.
                share = share.group_by("digest").agg(pl.exclude("abandoned").last(), pl.col("abandoned").all())
            yield share


def _sum(totals: pl.DataFrame, more: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([totals, more], how="diagonal_relaxed").group_by("query", "item").sum()


def _queries_per_session(attempts: Spool) -> Counter[int]:
    """Section 5.1.2: how many sessions had 1, 2, 3… distinct queries that led to an item."""
    sessions: Counter[int] = Counter()
    for share in attempts.shares():
        counts = share.unique().group_by("session").len()["len"].clip(upper_bound=MOST_QUERIES_SHOWN)
        sessions.update(dict(counts.value_counts().rows()))
    return sessions


def _queries(totals: pl.DataFrame) -> pl.DataFrame:
    searches, logged_clicks = pl.col("logged").filter(~HAS_ITEM).sum(), pl.col("logged").filter(HAS_ITEM).sum()
    tabled = pl.col("tabled").sum()
    spellings = totals.group_by("folded", "query").agg(
        # Where a log shows a query only in referrers, its clicks stand in for its searches.
        traffic=pl.when(searches > 0).then(searches).otherwise(logged_clicks) + tabled,
        clicks=logged_clicks + tabled,
        abandoned=pl.col("abandoned").sum(),
    )
    by_use = spellings.sort("folded", "traffic", "query", descending=[False, True, False])
    sums = pl.col("traffic", "clicks", "abandoned").sum()
    return by_use.group_by("folded", maintain_order=True).agg(pl.col("query").first(), sums)


def _write(edition: Edition, queries: pl.DataFrame, clicks: pl.DataFrame, rule: ExpertRule, run: Run) -> None:
    fields = ["edition", "folded", "text", "traffic", "clicks", "abandoned", "is_expert", "expert_keywords"]
    rows = ((edition.pk, *row, *expert_label(row[1], rule)) for row in queries.iter_rows())
    for written in write_rows(Query, fields, rows):
        run.progress(0.6 + 0.1 * written / len(queries), _("Storing queries"))
    pairs = clicks.select(pl.lit(edition.pk), "query", "folded", "item", pl.col("logged") + pl.col("tabled"))
    for written in write_rows(Click, ["edition", "query", "folded", "item_id", "count"], pairs.iter_rows()):
        run.progress(0.7 + 0.3 * written / len(clicks), _("Storing clicks"))
