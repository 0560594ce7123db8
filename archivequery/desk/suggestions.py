"""What the serving model suggests for a query."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from archivequery.desk.entries import blocked_in
from archivequery.learner import DEFAULT_METHOD, QUERIES, methods
from archivequery.models import Archive
from recommenders.queries.suggestions import Suggestion, SuggestionList
from recommenders.text.folding import fold
from recommenders.text.keys import key
from workbench.errors import UserError
from workbench.versions.serving import Serving, serving

if TYPE_CHECKING:
    from recommenders.queries.model import QueryModel

#: The desk's list does not grow as it is worked through, so that a curator can come to its end.
LIST_LENGTH = 12
MOST_SUGGESTIONS = 1000


@dataclass(frozen=True)
class Offered:
    """One model's list for one query, before any decision made since its training."""

    version_id: int | None
    method: str
    found: SuggestionList

    @cached_property
    def folded(self) -> list[str]:
        return [fold(suggestion.query) for suggestion in self.found.suggestions]

    def describe(self, text: str) -> dict[str, Any]:
        """What a decision on this text records of how it was shown. Empty if the model did not offer it."""
        folded = fold(text)
        for rank, head in enumerate(self.found.suggestions, 1):
            for suggestion in (head, *head.variants):
                if fold(suggestion.query) == folded:
                    score = suggestion.score
                    return {"version_id": self.version_id, "method": self.method, "rank": rank, "score": score}
        return {}


def serving_for(archive: Archive) -> "Serving[QueryModel] | None":
    return serving(QUERIES, str(archive.pk))


def suggest(archive: Archive, query: str, method: str = DEFAULT_METHOD) -> Offered:
    """The list at the desk. Before the first training it is empty, and has no version."""
    _check(method)
    if (served := serving_for(archive)) is None:
        return Offered(None, method, SuggestionList(query, 0, "", False, ()))
    slot = _remembered(served.version.folder, key(query), method)
    if not slot:
        slot.append(Offered(served.version.pk, method, served.model.suggest(query, method, LIST_LENGTH)))
    return slot[0]


@lru_cache(maxsize=512)
def _remembered(folder: str, query: str, method: str) -> list[Offered]:
    """A place for a list, which every decision on its query needs again. It keeps no old model in memory."""
    return []


def suggest_many(
    archive: Archive, queries: Sequence[str], method: str = DEFAULT_METHOD, limit: int = 10
) -> Iterator[Sequence[Suggestion]]:
    """A list for each query, without what is rejected or blocked."""
    model, blocked = _model(archive, method, limit), blocked_in(archive)
    rejected: dict[str, set[str]] = defaultdict(set)
    for query, text in archive.verdicts.filter(is_approved=False).values_list("folded_query", "folded_suggestion"):
        rejected[query].add(text)
    # Queries that have decisions of their own are asked for singly, and the rest in batches, which is faster.
    lists: dict[str, Sequence[Suggestion]] = {}
    for query in queries:
        if fold(query) in blocked:
            lists[query] = ()
        elif unwanted := rejected.get(fold(query)):
            lists[query] = model.suggest(query, method, limit, blocked | unwanted).suggestions
    others = model.suggest_each([query for query in queries if query not in lists], method, limit, blocked)
    return (lists[query] if query in lists else next(others).suggestions for query in queries)


def rank_many(
    archive: Archive, queries: Sequence[str], method: str = DEFAULT_METHOD, limit: int = 10
) -> list[list[tuple[str, float]]]:
    """The ranking for each query before any filter. Accuracy is scored on this."""
    return _model(archive, method, limit).rank(queries, method, limit)


def _model(archive: Archive, method: str, limit: int) -> "QueryModel":
    _check(method)
    if not 1 <= limit <= MOST_SUGGESTIONS:
        raise UserError(_("The limit must be from 1 to %d.") % MOST_SUGGESTIONS)
    if (served := serving_for(archive)) is None:
        raise UserError(_("“%s” has no model yet. Train one first, with train_queries.") % archive)
    return served.model


def _check(method: str) -> None:
    if method not in methods():
        raise UserError(_("Choose one of these methods: %s.") % ", ".join(methods()))
