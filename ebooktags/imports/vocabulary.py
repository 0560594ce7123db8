"""From the spellings in a file to tags, in bulk."""

from collections.abc import Iterable, Mapping

from django.db import connection, transaction
from more_itertools import chunked

from ebooktags.models import Tag
from recommenders.text.keys import key, tidy
from workbench.database import VALUES_PER_QUERY
from workbench.models import Import

# An editor may have typed the same tag a moment ago.
INSERT = 'INSERT INTO ebooktags_tag ("key", display, brought_by_id) VALUES (%s, %s, %s) ON CONFLICT DO NOTHING'


class Vocabulary:
    """Follows aliases, drops blocked tags, and creates the tags that are new."""

    def __init__(self, source: Import) -> None:
        self._source = source
        self._tag_of: dict[str, int | None] = {}

    def learn(self, spellings: Iterable[str]) -> None:
        keys = {spelling: key(spelling) for spelling in dict.fromkeys(spellings) if spelling not in self._tag_of}
        found = _look_up(set(keys.values()))
        # Reversed, so that the first spelling in the file is the one that is shown.
        if new := {folded: spelling for spelling, folded in reversed(keys.items()) if folded not in found}:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.executemany(
                    INSERT,
                    [(folded, tidy(spelling), self._source.pk) for folded, spelling in sorted(new.items())],
                )
            found |= _look_up(new)
        self._tag_of |= {spelling: found[folded] for spelling, folded in keys.items()}

    def resolve(self, origins: Mapping[str, str]) -> dict[int, str]:
        """The tag and origin of each learnt spelling, in order and without repeats."""
        tags: dict[int, str] = {}
        for spelling, origin in origins.items():
            if tag := self._tag_of[spelling]:
                tags.setdefault(tag, origin)
        return tags


def _look_up(keys: Iterable[str]) -> dict[str, int | None]:
    found: dict[str, int | None] = {}
    for some in chunked(keys, VALUES_PER_QUERY):
        rows = Tag.objects.filter(key__in=some).values_list(
            "key", "pk", "blocked", "merged_into", "merged_into__blocked"
        )
        found |= {folded: None if blocked or too else target or pk for folded, pk, blocked, target, too in rows}
    return found
