"""The one read behind the public endpoint."""

import json
from dataclasses import dataclass
from typing import Any

from django.db import connection

from archivequery.models import Archive, Entry
from archivequery.text import MAX_TEXT_LENGTH
from recommenders.text.folding import fold

# Written out because building it with the ORM takes longer than all the rest of a request.
# Nothing is cached, so a withdrawn suggestion is gone from every process at once.
STATEMENT = f"""
    SELECT archive.search_url, archive.allowed_origins, entry.published
    FROM {Archive._meta.db_table} archive
    LEFT JOIN {Entry._meta.db_table} entry ON entry.archive_id = archive.id AND entry.folded = %s
    WHERE archive.slug = %s
"""


@dataclass(frozen=True, slots=True)
class Published:
    search_url: str
    allowed_origins: list[str]
    suggestions: list[str]


def published_for(slug: str, query: str) -> Published | None:
    """A query's published suggestions, or None if there is no such archive."""
    is_possible = len(query) <= 2 * MAX_TEXT_LENGTH and "\0" not in query
    with connection.cursor() as cursor:
        cursor.execute(STATEMENT, [fold(query) if is_possible else "", slug])
        row = cursor.fetchone()
    return Published(row[0], _from_json(row[1]), _from_json(row[2])) if row else None


def _from_json(column: str | None) -> Any:
    return json.loads(column) if column else []
