"""An archive as the recommenders read it."""

from archivequery.models import Archive, Origin
from archivequery.models.items import METADATA_FIELDS
from recommenders.queries.snapshot import Decision, Item, Snapshot, Term


def snapshot_of(archive: Archive) -> Snapshot:
    # Approvals in bulk only echo the model, and there are so many that they would drown the curators' own.
    verdicts = archive.verdicts.filter(origin=Origin.CURATOR).order_by("pk")
    return Snapshot(
        items=items_of(archive),
        clicks=list(archive.clicks.values_list("query", "item_id", "count")),
        terms=[Term(*row) for row in archive.terms.order_by("folded").values_list("text", "reading")],
        decisions=[Decision(*row) for row in verdicts.values_list("query", "suggestion", "is_approved")],
        blocked=list(archive.blocked.order_by("folded").values_list("text", flat=True)),
    )


def items_of(archive: Archive) -> list[Item]:
    items = archive.items.order_by("position").only("identifier", "extra", *METADATA_FIELDS)
    return [Item(item.identifier, item.metadata) for item in items.iterator()]
