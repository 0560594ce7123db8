"""Expert or lay: the length and dictionary rule of the archive paper's section 5.1.2."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from recommenders.text.folding import fold

#: The mean keyword length in the paper's log, which stands in until an archive has queries of its own.
PAPER_MEAN_LENGTH = 3.52


@dataclass(frozen=True)
class ExpertRule:
    """A keyword (a space-separated part of a query) is expert if longer than the mean or in the dictionary."""

    mean_length: float = PAPER_MEAN_LENGTH
    folded_terms: frozenset[str] = frozenset()

    @classmethod
    def fit(cls, queries: Iterable[str], terms: Iterable[str] = ()) -> Self:
        """The rule for an archive's distinct queries and dictionary terms."""
        lengths = [len(keyword) for query in queries for keyword in query.split()]
        return cls(sum(lengths) / len(lengths) if lengths else PAPER_MEAN_LENGTH, frozenset(map(fold, terms)))

    def is_expert(self, query: str) -> bool:
        """Whether the query is a dictionary term or has an expert keyword."""
        return fold(query) in self.folded_terms or any(
            len(keyword) > self.mean_length or fold(keyword) in self.folded_terms for keyword in query.split()
        )

    def keyword_share(self, queries: Iterable[str]) -> float:
        """The share of the queries' keywords that are expert: 87.94% in the paper."""
        labels = [self.is_expert(keyword) for query in queries for keyword in query.split()]
        return sum(labels) / len(labels) if labels else 0.0
