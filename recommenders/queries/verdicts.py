"""What curators' decisions teach the next model."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from recommenders.queries.snapshot import Snapshot
from recommenders.text.folding import fold
from recommenders.text.keys import key


@dataclass(frozen=True)
class Verdicts:
    """Each decision is a pair of a folded query and a suggestion's key."""

    approvals: list[list[str]]
    rejections: list[list[str]]
    blocked: list[str]

    @classmethod
    def build(cls, snapshot: Snapshot) -> Self:
        latest = {(fold(d.query), key(d.suggestion)): d.approved for d in snapshot.decisions}
        approvals = [list(pair) for pair, approved in latest.items() if approved]
        rejections = [list(pair) for pair, approved in latest.items() if not approved]
        return cls(approvals, rejections, sorted(set(map(fold, snapshot.blocked))))

    def approved_for(self, query: str) -> list[str]:
        return self._approved.get(fold(query), [])

    def unwanted_for(self, query: str) -> set[str]:
        """The folded suggestions that were rejected for this query or are blocked everywhere."""
        return {*map(fold, self._rejected.get(fold(query), [])), *self.blocked}

    def standing(self, suggestion: str) -> float:
        """A factor from ¼ to 2 that carries decisions about a suggestion over to other queries."""
        ratio = (self.approval_counts[suggestion] + 2) / (self._rejection_counts[suggestion] + 2)
        return min(2.0, max(0.25, ratio))

    @cached_property
    def approval_counts(self) -> Counter[str]:
        return Counter(suggestion for _, suggestion in self.approvals)

    @cached_property
    def _rejection_counts(self) -> Counter[str]:
        return Counter(suggestion for _, suggestion in self.rejections)

    @cached_property
    def _approved(self) -> dict[str, list[str]]:
        return _by_query(self.approvals)

    @cached_property
    def _rejected(self) -> dict[str, list[str]]:
        return _by_query(self.rejections)


def _by_query(pairs: list[list[str]]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for query, suggestion in pairs:
        grouped.setdefault(query, []).append(suggestion)
    return grouped
