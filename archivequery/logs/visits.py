"""The steps that need all of a visitor's requests in time order: bursts, the last search, and sessions."""

from collections.abc import Collection

import polars as pl

from archivequery.logs.addresses import UNREADABLE, decode_identifiers, decode_queries
from archivequery.logs.funnel import CLICK_SOURCES, REMOVALS

BURST_REQUESTS = 50
BURST_MILLISECONDS = 10_000
SESSION_MILLISECONDS = 15 * 60_000

FATES = pl.Enum([*REMOVALS, *CLICK_SOURCES])
IS_EVENT = pl.col("fate").is_in(["searches", *CLICK_SOURCES])
TIME, VISITOR = pl.col("time"), pl.col("visitor")


def without_repeats(requests: pl.DataFrame) -> pl.DataFrame:
    """Where files overlap, a line counts as often as any one of them has it."""
    if requests["file"].n_unique() < 2:
        return requests
    occurrence = pl.int_range(pl.len()).over("file", "digest")
    return requests.filter(pl.struct("digest", occurrence=occurrence).is_first_distinct())


def follow_visitors(requests: pl.DataFrame, search_paths: Collection[str], own_hosts: Collection[str]) -> pl.DataFrame:
    """Each request's fate, query and session. `requests` holds every request of its visitors, in any order."""
    frame = requests.sort("visitor", "time", "file", "number").lazy().with_columns(in_burst=_in_burst())
    human = ~pl.col("in_burst")
    is_view = pl.col("item").is_not_null()
    own_referrer = pl.col("referrer_host").is_in(list(own_hosts)).fill_null(True)
    frame = frame.with_columns(
        is_view=is_view,
        is_search=~is_view & pl.col("query").is_not_null(),
        other_field=_other_field("", search_paths),
        referrer_query=pl.when(own_referrer).then("referrer_query"),
        referrer_other_field=own_referrer & _other_field("referrer_", search_paths),
    )
    # A search in another field is a last search too, one without a query.
    searched = human & ~is_view & (pl.col("is_search") | pl.col("other_field"))
    frame = frame.with_columns(last=pl.when(searched).then(pl.int_range(pl.len())).forward_fill())
    last = pl.col("last")
    is_recent = (VISITOR.gather(last) == VISITOR) & (TIME - TIME.gather(last) <= SESSION_MILLISECONDS)
    frame = frame.with_columns(is_recent=is_recent.fill_null(False), last_query=pl.col("query").gather(last))
    frame = frame.with_columns(fate=_fate(), query=pl.coalesce("query", "referrer_query", "last_query"))
    starts_session = VISITOR.ne_missing(VISITOR.shift()) | (TIME.diff() > SESSION_MILLISECONDS)
    return frame.select("digest", "time", "query", "item", "fate", session=starts_session.cum_sum()).collect()


def decoded(requests: pl.DataFrame, encoding: str) -> pl.DataFrame:
    """Followed requests with their queries and ids as text. Those that have none are no longer searches or clicks."""
    requests = requests.with_columns(
        query=decode_queries(requests["query"], encoding), item=decode_identifiers(requests["item"], encoding)
    )
    unreadable = IS_EVENT & ((pl.col("query") == UNREADABLE) | pl.col("item").eq_missing(UNREADABLE))
    return requests.with_columns(fate=pl.when(unreadable).then(pl.lit("unreadable", FATES)).otherwise("fate"))


def events(requests: pl.DataFrame) -> pl.DataFrame:
    """What is kept of decoded requests: digest, time, session, query, item (null for a search) and abandoned."""
    frame = requests.filter(IS_EVENT).drop("fate")
    digest, session = pl.col("digest"), pl.col("session")
    if frame["digest"].n_unique() < len(frame):
        # A line that one log has twice is two clicks; the same two lines in another log are the same two.
        frame = frame.with_columns(digest + pl.int_range(pl.len(), dtype=pl.UInt64).over(digest))
    attempt = pl.struct("session", "query").hash()
    return frame.with_columns(
        # Named after its first line, so nothing links two sessions of one visitor.
        session=pl.when(session.ne_missing(session.shift())).then(digest).forward_fill(),
        abandoned=~attempt.is_in(attempt.filter(pl.col("item").is_not_null()).implode()),
    )


def _in_burst() -> pl.Expr:
    """True for every request among any 51 that one visitor made in under 10 seconds."""
    same_visitor = VISITOR.shift(-BURST_REQUESTS) == VISITOR
    starts = same_visitor & (TIME.shift(-BURST_REQUESTS) - TIME < BURST_MILLISECONDS)
    row = pl.int_range(pl.len())
    return (row - pl.when(starts).then(row).forward_fill() <= BURST_REQUESTS).fill_null(False)


def _other_field(prefix: str, search_paths: Collection[str]) -> pl.Expr:
    on_search_page = pl.col(prefix + "path").is_in(list(search_paths))
    return (pl.col(prefix + "names_field") | (pl.col(prefix + "has_parameter") & on_search_page)).fill_null(False)


def _fate() -> pl.Expr:
    first_that_holds = [
        ("bursts", pl.col("in_burst")),
        ("searches", pl.col("is_search")),
        ("other_requests", ~pl.col("is_view") & ~pl.col("other_field")),
        ("other_field", ~pl.col("is_view")),
        ("from_address", pl.col("query").is_not_null()),
        ("from_referrer", pl.col("referrer_query").is_not_null()),
        ("other_field", pl.col("other_field") | pl.col("referrer_other_field")),
        ("without_search", ~pl.col("is_recent")),
        ("from_last_search", pl.col("last_query").is_not_null()),
    ]
    fates = [pl.when(holds).then(pl.lit(fate, FATES)) for fate, holds in first_that_holds]
    return pl.coalesce(*fates, pl.lit("other_field", FATES))
