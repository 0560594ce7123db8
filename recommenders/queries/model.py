"""A trained query model. Loading and using one never imports torch."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from recommenders import storage
from recommenders.queries.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from recommenders.queries.catalogue import Catalogue
from recommenders.queries.graph import ClickGraph
from recommenders.queries.links import Links, Matcher
from recommenders.queries.log import ClickLog
from recommenders.queries.mcrbm.scorer import Scorer
from recommenders.queries.phrasebook import Phrasebook, is_meaningful
from recommenders.queries.presenter import Presenter
from recommenders.queries.probes import Probes
from recommenders.queries.settings import QuerySettings
from recommenders.queries.signals import Evidence
from recommenders.queries.speller import Speller
from recommenders.queries.suggestions import SuggestionList
from recommenders.queries.trees import Trees
from recommenders.queries.verdicts import Verdicts
from recommenders.queries.vocabulary import Vocabulary
from recommenders.text.keys import key
from recommenders.text.substrings import SubstringIndex

#: Raise this when a saved field or the name of a signal changes.
FORMAT = 1
#: A typed query is read up to here.
LONGEST_QUERY = 200
RANKED_PER_PLACE = 6


@dataclass(frozen=True)
class QueryModel:
    settings: QuerySettings
    evidence: Evidence
    ranker: Trees | None  # None if the log was too small to learn from.
    presenter: Presenter
    metrics: dict[str, Any]
    validation: dict[str, float]  # The fusion's nDCG@10 for each query of the validation slice.

    def rank(
        self, queries: Iterable[str], algorithm: str = DEFAULT_ALGORITHM, limit: int = 10
    ) -> list[list[tuple[str, float]]]:
        """The unfiltered ranking for each query: (key, score), best first, never the query itself.

        Only logged queries are ranked. An archive with no log gets the ranking of `suggest`.
        """
        keys = [_typed_key(query) for query in queries]
        graph, rank = self.evidence.graph, ALGORITHMS[algorithm].rank
        if not graph.log.queries or limit < 1:
            return [[(s.query, s.score) for s in self.suggest(text, algorithm, limit).suggestions] for text in keys]
        rankings = []
        for part in graph.parts(len(keys)):
            numbers, scores = rank(self.evidence, self.ranker, graph.batch(keys[part]), limit)
            for row in zip(numbers.tolist(), scores.tolist(), strict=True):
                rankings.append([(graph.log.queries[n], score) for n, score in zip(*row, strict=True) if score >= 0])
        return rankings

    def suggest(
        self, query: str, algorithm: str = DEFAULT_ALGORITHM, limit: int = 10, exclude: Collection[str] = ()
    ) -> SuggestionList:
        """The list that curators and visitors see.

        `exclude` holds what was decided or blocked since training; each takes its variants with it.
        """
        return next(self.suggest_each([query], algorithm, limit, exclude))

    def suggest_each(
        self, queries: Iterable[str], algorithm: str = DEFAULT_ALGORITHM, limit: int = 10, exclude: Collection[str] = ()
    ) -> Iterator[SuggestionList]:
        """`suggest` for many queries, which is faster than one at a time."""
        graph, keys = self.evidence.graph, [_typed_key(query) for query in queries]
        for part in graph.parts(len(keys)):
            requests = [self.presenter.understand(graph, text) for text in keys[part]]
            subjects = [request.scales.query for request in requests if request.has_evidence and graph.log.queries]
            rankings = dict(
                zip(subjects, self.rank(subjects, algorithm, RANKED_PER_PLACE * max(limit, 10)), strict=True)
            )
            for request in requests:
                ranking = rankings.get(request.scales.query, [])
                yield self.presenter.present(
                    request, ranking, limit, exclude, with_phrases=algorithm == DEFAULT_ALGORITHM
                )

    def likely_queries(self, count: int) -> list[str]:
        """The catalogue's commonest words, which stand in for the queries of an archive with no log."""
        return list(islice(filter(is_meaningful, self.presenter.speller.words), count))

    def find(self, query: str) -> list[str]:
        """The ids of the items that the query finds."""
        catalogue = self.evidence.graph.catalogue
        return [catalogue.item_ids[item] for item in catalogue.index.find(query).tolist()]

    def results(self, query: str) -> int:
        return len(self.evidence.graph.catalogue.index.find(query))

    def in_catalogue(self, text: str) -> bool:
        """Whether the text occurs, word for word, in the catalogue or dictionary. If not, it may be private."""
        return self.evidence.graph.catalogue.mentions(text)

    def is_expert(self, query: str) -> bool:
        return self.presenter.rule.is_expert(key(query))

    def save(self, folder: Path) -> None:
        storage.save(self, folder, FORMAT)

    @classmethod
    def load(cls, folder: Path) -> "QueryModel":
        """Raises `storage.UnreadableModel`."""
        return storage.load(folder, FORMAT, (cls, *_PARTS))


def _typed_key(query: str) -> str:
    return key(query[:LONGEST_QUERY])


_PARTS = (
    *(Catalogue, ClickGraph, ClickLog, Evidence, Links, Matcher, Phrasebook, Presenter, Probes, QuerySettings),
    *(Scorer, Speller, SubstringIndex, Trees, Verdicts, Vocabulary),
)
