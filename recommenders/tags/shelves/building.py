"""Building a shelf from the books of one language."""

from collections.abc import Callable, Sequence
from operator import call
from statistics import median_low
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from recommenders import sparse
from recommenders.tags.books import Book
from recommenders.tags.parallel import in_threads
from recommenders.tags.shelves.groups import Counts, Members, Usage
from recommenders.tags.shelves.reading import DESCRIPTION, NAMES, TITLE, Bags, Reading, damped
from recommenders.tags.shelves.regression import Regression
from recommenders.tags.shelves.shelf import Shelf, idf, traits, weighted
from recommenders.tags.shelves.terms import USES, TermFinder, Terms, search_weights
from recommenders.text.letters import RUNS, letter_runs
from recommenders.text.words import Analyser, Words

_BOOKS_AT_ONCE = 2500
_BOOKS_FOR_LEXICON = 5000
#: The ranker draws on this many of each book's terms. The rest is mostly the long tail of a search report.
_TERMS_PER_BOOK = 80


class _Chunk(NamedTuple):
    bags: Bags
    #: For each kind of group, the books and the codes of their groups.
    memberships: dict[str, tuple[np.ndarray, np.ndarray]]
    mentions: list[csr_array]


def build_shelf(books: Sequence[Book], language: str, progress: Callable[[float], None]) -> Shelf:
    terms = Terms.collect(books)
    uses = {use: terms.used_by(books, use) for use in USES}
    labels = uses["editor"].maximum(uses["review"]).maximum(search_weights(uses["search"]))
    labels = sparse.best_of_rows(labels, _TERMS_PER_BOOK)
    used = sparse.with_values(labels, 1)
    sample = books[:: len(books) // _BOOKS_FOR_LEXICON + 1]
    analyser = Analyser.learn(language, [*terms.keys, *(f"{book.title} {book.description}" for book in sample)])
    term_text = Words(terms.spellings, analyser)
    term_codes = term_text.phrase_codes()
    finder = TermFinder.of(term_codes)

    def read(start: int) -> _Chunk:
        reading = Reading(books[start : start + _BOOKS_AT_ONCE], analyser)
        groups = reading.facets | reading.memberships(NAMES)
        memberships = {kind: (rows + start, codes) for kind, (rows, codes) in groups.items()}
        return _Chunk(reading.bags, memberships, finder.find(reading).by_field(reading, len(terms)))

    chunks = in_threads(read, range(0, max(len(books), 1), _BOOKS_AT_ONCE), lambda share: progress(0.6 * share))
    codes = np.sort(np.concatenate([term_text.stem, term_text.parts[1], *(chunk.bags.codes for chunk in chunks)]))
    codes = codes[np.diff(codes, prepend=codes[:1] + np.uint64(1)) != 0]
    counts = _stack_bags([chunk.bags for chunk in chunks], codes)
    members = {kind: _members(chunks, kind, len(books)) for kind in chunks[0].memberships}
    mentioned = {
        name: _of_holders(sparse.with_values(vstack([chunk.mentions[field] for chunk in chunks], "csr"), 1), labels)
        for name, field in (("title", TITLE), ("description", DESCRIPTION))
    }
    del chunks
    progress(0.7)

    frequency = sparse.column_counts(counts["profile"])
    rarity = idf(frequency, len(books))
    profiles = weighted(counts.pop("profile"), rarity)
    usual_year = median_low([book.year for book in books if book.year] or [0])
    book_traits = traits(books, usual_year) | {"length": np.log1p(sparse.row_lengths(labels), dtype=np.float32)}
    totals = _totals(uses, used, mentioned) | {name: used.T @ values for name, values in book_traits.items()}
    term_words = _term_words(term_text, codes, rarity)
    tasks: list[Callable[[], Any]] = [
        lambda: Regression.fit(profiles, labels),
        lambda: _paper_postings(counts, uses, labels),
        lambda: {kind: Usage.of(of_kind, used) for kind, of_kind in members.items() if kind not in NAMES},
        lambda: Counts.of((used.T.tocsr() @ used).T.tocsr()),
    ]
    regression, (postings, paper_idf), usage, together = in_threads(
        call, tasks, lambda share: progress(0.7 + 0.3 * share)
    )
    return Shelf(
        analyser=analyser,
        ids=[book.id for book in books],
        terms=terms,
        uses=uses,
        labels=labels,
        label_postings=weighted(
            labels, idf(totals["any"], int(np.count_nonzero(sparse.row_lengths(labels))))
        ).T.tocsr(),
        together=together,
        members=members,
        usage=usage,
        regression=regression,
        usual_year=usual_year,
        traits=book_traits,
        codes=codes,
        frequency=frequency,
        profiles=profiles,
        postings=postings | {"profile": _of_holders(profiles, labels).T.tocsr()},
        idf=paper_idf,
        finder=finder,
        term_codes=term_codes,
        term_words=term_words,
        word_terms=term_words.T.tocsr(),
        term_letters=_term_letters(terms),
        mentioned=mentioned,
        totals=totals,
    )


def _members(chunks: list[_Chunk], kind: str, shelf_size: int) -> Members:
    books, codes = map(np.concatenate, zip(*(chunk.memberships[kind] for chunk in chunks), strict=True))
    return Members.of(books, codes, shelf_size)


def _stack_bags(bags: list[Bags], codes: np.ndarray) -> dict[str, csr_array]:
    columns = [np.searchsorted(codes, bag.codes) for bag in bags]
    return {
        field: vstack(
            [sparse.move_columns(getattr(b, field), c, len(codes)) for b, c in zip(bags, columns, strict=True)], "csr"
        )
        for field in ("profile", "title", "description")
    }


def _of_holders(rows: csr_array, terms: csr_array) -> csr_array:
    """Empties the rows of the books that have none of these terms."""
    return sparse.scale_rows(rows, sparse.row_lengths(terms) > 0)


def _paper_postings(
    counts: dict[str, csr_array], uses: dict[str, csr_array], labels: csr_array
) -> tuple[dict[str, csr_array], dict[str, np.ndarray]]:
    """TF-IDF vectors of titles and of descriptions, and the weights that made them."""
    postings: dict[str, csr_array] = {}
    weights = {}
    for field in ("title", "description"):
        vectors, weights[field] = damped(counts[field]), np.ones(counts[field].shape[1], np.float32)
        if vectors.nnz:
            from sklearn.feature_extraction.text import TfidfTransformer  # slow to import, and serving does without

            transformer = TfidfTransformer()
            vectors, weights[field][:] = csr_array(transformer.fit_transform(vectors)), transformer.idf_
        postings |= {f"{field}/{use}": _of_holders(vectors, uses[use]).T.tocsr() for use in ("editor", "search")}
        if field == "title":
            postings[field] = _of_holders(vectors, labels).T.tocsr()
    return postings, weights


def _term_words(text: Words, codes: np.ndarray, rarity: np.ndarray) -> csr_array:
    whole, parts = text.parts
    columns = np.searchsorted(codes, np.append(text.stem, parts))
    weights = rarity[columns] * np.where(np.arange(len(columns)) < len(text.stem), 1, 0.5)
    terms = np.append(text.text, text.text[whole])
    return sparse.shares_of_rows(sparse.from_pairs(terms, columns, weights, (len(text.texts), len(codes))))


def _term_letters(terms: Terms) -> csr_array:
    runs = sparse.from_pairs(*letter_runs(terms.spellings), 1, (len(terms), RUNS))
    return sparse.shares_of_rows(sparse.with_values(runs, idf(sparse.column_counts(runs), len(terms))[runs.indices]))


def _totals(uses: dict[str, csr_array], used: csr_array, mentioned: dict[str, csr_array]) -> dict[str, np.ndarray]:
    totals = {use: sparse.column_counts(matrix) for use, matrix in uses.items()}
    totals |= {"any": sparse.column_counts(used), "searches": sparse.column_sums(uses["search"])}
    for field, mentions in mentioned.items():
        totals[field] = sparse.column_counts(mentions)
        totals[f"{field}/right"] = sparse.column_counts(mentions.multiply(used).tocsr())
    return totals
