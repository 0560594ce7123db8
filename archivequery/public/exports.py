"""The published suggestions as files."""

import json
from functools import cache
from typing import IO, Any
from unicodedata import is_normalized

from archivequery.models import Archive
from recommenders.text.folding import IGNORED_MARKS, fold
from workbench.tables import write_table

FILE_TYPES = ("csv", "xlsx", "json")


def export_suggestions(archive: Archive, stream: IO[bytes], file_type: str, *, bom: bool = True) -> None:
    """Write what the endpoint would answer, for every query. `file_type` is one of FILE_TYPES."""
    if file_type == "json":
        stream.write(json.dumps(_static_file(archive), ensure_ascii=False, separators=(",", ":")).encode())
        return
    rows = (
        (query, suggestion, rank)
        for _, query, suggestions in _published(archive)
        for rank, suggestion in enumerate(suggestions, 1)
    )
    write_table(stream, file_type, ["query", "suggestion", "rank"], rows, bom=bom)


def _published(archive: Archive) -> list[tuple[str, str, Any]]:
    # Not by traffic: how often visitors search for something is the archive's own business.
    entries = archive.entries.filter(published__isnull=False).values_list("folded", "text", "published")
    return sorted(entries)


def _static_file(archive: Archive) -> dict[str, Any]:
    """`folds` lets a page match a query as the endpoint does, with no code but NFKC, lower case and that table."""
    queries = {folded: suggestions for folded, _, suggestions in _published(archive)}
    alphabet = set().union(*queries)
    folds = {character: folded for character, folded in _folds().items() if alphabet.issuperset(folded)}
    return {"search_url": archive.search_url, "folds": folds, "queries": queries}


@cache
def _folds() -> dict[str, str]:
    """What `fold` makes of each character that NFKC and lower case leave as it is."""
    characters = map(chr, (*range(0xD800), *range(0xE000, 0x10000), *IGNORED_MARKS))
    plain = (c for c in characters if is_normalized("NFKC", c) and c == c.lower() and not c.isspace())
    return {character: folded for character in plain if (folded := fold(character)) != character}
