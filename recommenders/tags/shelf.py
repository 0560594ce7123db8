"""Everything that the recommenders know about the books of one language."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from recommenders.tags import sparse
from recommenders.tags.books import Book
from recommenders.tags.groups import Groups
from recommenders.tags.reading import DESCRIPTION, NAMES, TITLE, Bags, Reading, damped
from recommenders.tags.terms import USES, VOCABULARIES, TermFinder, Terms, search_weights
from recommenders.text.words import Analyser, Words

_BOOKS_AT_ONCE = 4000
_BOOKS_FOR_LEXICON = 5000


@dataclass
class Shelf:
    """A book's row is its index in `ids`. A word's column is the index of its code in `codes`."""

    analyser: Analyser
    ids: list[str]
    terms: Terms
    #: books × terms, for each of `terms.USES`.
    uses: dict[str, csr_array]
    #: books × terms: the three vocabularies pooled, with search terms weighted by their counts.
    labels: csr_array
    #: terms × books, for finding the books that are tagged alike.
    label_postings: csr_array
    groups: dict[str, Groups]

    codes: np.ndarray
    #: In how many books each word occurs.
    frequency: np.ndarray
    #: books × words: unit TF-IDF vectors of `Bags.profile`.
    profiles: csr_array
    #: words × books. "profile" and "title" hold the books with any terms, "title/editor" those with tags, and so on.
    postings: dict[str, csr_array]
    #: For the paper's algorithms, of "title" and "description".
    idf: dict[str, np.ndarray]

    finder: TermFinder
    term_codes: np.ndarray
    #: terms × words: each word's share in the term. And its transpose.
    term_words: csr_array
    word_terms: csr_array
    #: books × terms: which terms the "title" and the "description" mention.
    mentioned: dict[str, csr_array]
    #: For each term, how many books there are of each kind: see `_totals`.
    totals: dict[str, np.ndarray]

    def __post_init__(self) -> None:
        self.rows = {book: row for row, book in enumerate(self.ids)}

    @cached_property
    def labelled(self) -> np.ndarray:
        """Whether each book has any term."""
        return np.diff(self.labels.indptr) > 0

    @cached_property
    def size(self) -> int:
        return int(self.labelled.sum())

    @cached_property
    def most_used(self) -> np.ndarray:
        return np.argsort(-self.totals["any"], kind="stable")[:200]

    @cached_property
    def has_readers(self) -> bool:
        return bool(self.uses["search"].nnz or self.uses["review"].nnz)


def idf(frequency: np.ndarray, books: np.ndarray | int) -> np.ndarray:
    return (np.log((books + 1) / (frequency + 1)) + 1).astype(np.float32)


def weighted(counts: csr_array, weights: np.ndarray) -> csr_array:
    return sparse.unit_rows(sparse.with_values(counts, counts.data * weights[counts.indices]))


def build_shelf(books: Sequence[Book], language: str, progress: Callable[[float], None]) -> Shelf:
    terms = Terms.collect(books)
    uses = {use: terms.used_by(books, use) for use in USES}
    labels = uses["editor"].maximum(uses["review"]).maximum(search_weights(uses["search"]))
    used = sparse.with_values(labels, 1)
    sample = books[:: len(books) // _BOOKS_FOR_LEXICON + 1]
    analyser = Analyser.learn(language, [*terms.keys, *(f"{book.title} {book.description}" for book in sample)])
    term_text = Words(terms.spellings, analyser)
    finder = TermFinder.of(term_text.phrase_codes())

    def read(start: int) -> tuple[Bags, dict[str, tuple[np.ndarray, np.ndarray]], list[csr_array]]:
        progress(0.7 * start / max(len(books), 1))
        reading = Reading(books[start : start + _BOOKS_AT_ONCE], analyser)
        facets = {
            kind: (rows + start, codes) for kind, (rows, codes) in (reading.facets | reading.memberships(NAMES)).items()
        }
        return reading.bags, facets, finder.find(reading).by_field(reading, len(terms))

    bags, facets, mentions = zip(*map(read, range(0, max(len(books), 1), _BOOKS_AT_ONCE)), strict=True)
    whole, parts = term_text.parts
    term_codes, term_of_code = np.append(term_text.stem, parts), np.append(term_text.text, term_text.text[whole])
    codes = np.sort(np.concatenate([term_codes, *(bag.codes for bag in bags)]))
    codes = codes[np.diff(codes, prepend=codes[:1] + np.uint64(1)) != 0]
    columns = [np.searchsorted(codes, bag.codes) for bag in bags]

    def stacked(field: str) -> csr_array:
        return vstack(
            [sparse.move_columns(getattr(b, field), c, len(codes)) for b, c in zip(bags, columns, strict=True)], "csr"
        )

    def postings_of(vectors: csr_array, holders: csr_array) -> csr_array:
        return sparse.scale_rows(vectors, np.diff(holders.indptr) > 0).T.tocsr()

    profiles = stacked("profile")
    frequency = sparse.column_counts(profiles)
    rarity = idf(frequency, len(books))
    profiles = weighted(profiles, rarity)
    postings = {"profile": postings_of(profiles, labels)}
    paper_idf = {}
    for field in ("title", "description"):
        progress(0.8)
        vectors, paper_idf[field] = _tf_idf(damped(stacked(field)))
        postings |= {f"{field}/{use}": postings_of(vectors, uses[use]) for use in ("editor", "search")}
        if field == "title":
            postings[field] = postings_of(vectors, labels)

    progress(0.9)
    term_columns = np.searchsorted(codes, term_codes)
    share = rarity[term_columns] * np.where(np.arange(len(term_codes)) < len(term_text.stem), 1, 0.5)
    term_words = sparse.from_pairs(term_of_code, term_columns, share, (len(terms), len(codes)))
    term_words = sparse.scale_rows(term_words, 1 / np.maximum(sparse.row_sums(term_words), 1e-9))
    labelled = np.diff(labels.indptr) > 0
    mentioned = {
        name: sparse.scale_rows(sparse.with_values(vstack([chunk[field] for chunk in mentions], "csr"), 1), labelled)
        for name, field in (("title", TITLE), ("description", DESCRIPTION))
    }
    totals = _totals(uses, used, mentioned)
    return Shelf(
        analyser=analyser,
        ids=[book.id for book in books],
        terms=terms,
        uses=uses,
        labels=labels,
        label_postings=weighted(labels, idf(totals["any"], int(labelled.sum()))).T.tocsr(),
        groups={
            kind: Groups.count(*map(np.concatenate, zip(*(chunk[kind] for chunk in facets), strict=True)), used)
            for kind in facets[0]
        },
        codes=codes,
        frequency=frequency,
        profiles=profiles,
        postings=postings,
        idf=paper_idf,
        finder=finder,
        term_codes=term_text.phrase_codes(),
        term_words=term_words,
        word_terms=term_words.T.tocsr(),
        mentioned=mentioned,
        totals=totals,
    )


def _tf_idf(counts: csr_array) -> tuple[csr_array, np.ndarray]:
    from sklearn.feature_extraction.text import TfidfTransformer  # slow to import, and serving does without

    if not counts.nnz:
        return counts, np.ones(counts.shape[1], np.float32)
    transformer = TfidfTransformer().fit(counts)
    return csr_array(transformer.transform(counts, copy=False)), transformer.idf_.astype(np.float32)


def _totals(uses: dict[str, csr_array], used: csr_array, mentioned: dict[str, csr_array]) -> dict[str, np.ndarray]:
    """The books that use a term in each way or in "any", that mention it in a field, and that do so rightly."""
    totals = {use: sparse.column_counts(uses[use]) for use in (*VOCABULARIES, "rejected")}
    totals |= {"any": sparse.column_counts(used), "searches": sparse.column_sums(uses["search"])}
    for field, mentions in mentioned.items():
        totals[field] = sparse.column_counts(mentions)
        totals[f"{field}/right"] = sparse.column_counts(mentions.multiply(used).tocsr())
    return totals
