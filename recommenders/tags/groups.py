"""How often each term is used among the books of one author, series, category and so on."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommenders.tags import sparse

_LEADERS = 40


@dataclass
class Groups:
    """All groups of one kind."""

    #: Sorted. A group's number is the index of its code.
    codes: np.ndarray
    #: groups × books, and its transpose.
    members: csr_array
    of_book: csr_array
    #: How many books of each group have terms.
    sizes: np.ndarray
    #: Sorted values of `group × terms + term`, and on how many of the group's books that term is.
    pairs: np.ndarray
    counts: np.ndarray
    #: groups × terms: the counts of each group's most used terms.
    leaders: csr_array

    @classmethod
    def count(cls, books: np.ndarray, codes: np.ndarray, used: csr_array) -> "Groups":
        """`books` and `codes` list the memberships; `used` is books × terms, all ones."""
        distinct, groups = np.unique(codes, return_inverse=True)
        members = sparse.with_values(sparse.from_pairs(groups, books, 1, (len(distinct), used.shape[0])), 1)
        counts = (used.T.tocsr() @ members.T.tocsr()).T.tocsr()  # transposing leaves each row sorted
        return cls(
            codes=distinct,
            members=members,
            of_book=members.T.tocsr(),
            sizes=members @ (np.diff(used.indptr) > 0).astype(np.float32),
            pairs=sparse.row_numbers(counts) * np.int64(used.shape[1]) + counts.indices,
            counts=counts.data,
            leaders=sparse.best_of_rows(counts, _LEADERS),
        )

    def memberships(self, books: np.ndarray, codes: np.ndarray, batch_size: int) -> csr_array:
        """batch × groups, all ones. Groups that the catalogue lacks are dropped."""
        groups = sparse.find(self.codes, codes)
        known = groups >= 0
        return sparse.with_values(sparse.from_pairs(books[known], groups[known], 1, (batch_size, len(self.codes))), 1)

    def uses(self, groups: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """For each of `groups`, the counts of one row of `terms`."""
        wanted = groups[:, None] * np.int64(self.leaders.shape[1]) + terms
        return sparse.pick(self.counts, sparse.find(self.pairs, wanted)) * (terms >= 0)
