from typing import IO

from archivequery.models import Archive
from workbench.tables import write_csv


def write_clicks(archive: Archive, stream: IO[bytes], *, bom: bool = True) -> None:
    """A count table of all the archive's clicks, which imports again as it is."""
    headers = ("query", "item_id", "count")
    write_csv(stream, headers, archive.clicks.order_by("pk").values_list(*headers).iterator(10_000), bom=bom)


def write_terms(archive: Archive, stream: IO[bytes]) -> None:
    write_csv(stream, ("term", "reading"), archive.terms.order_by("folded").values_list("text", "reading"))
