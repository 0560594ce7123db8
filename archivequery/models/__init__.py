from archivequery.models.archives import Archive, Batch, Edition
from archivequery.models.clicks import Click, Query
from archivequery.models.harvesting import HarvestPage, HarvestSource
from archivequery.models.items import Item
from archivequery.models.terms import Term

__all__ = ["Archive", "Batch", "Click", "Edition", "HarvestPage", "HarvestSource", "Item", "Query", "Term"]
