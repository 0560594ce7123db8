from archivequery.models.archives import Archive, Batch, Edition
from archivequery.models.clicks import Click, Query
from archivequery.models.decisions import BlockedQuery, Decision, Origin, Verdict
from archivequery.models.entries import Entry, Offer
from archivequery.models.harvesting import HarvestPage, HarvestSource
from archivequery.models.items import Item
from archivequery.models.terms import Term

__all__ = [
    "Archive",
    "Batch",
    "BlockedQuery",
    "Click",
    "Decision",
    "Edition",
    "Entry",
    "HarvestPage",
    "HarvestSource",
    "Item",
    "Offer",
    "Origin",
    "Query",
    "Term",
    "Verdict",
]
