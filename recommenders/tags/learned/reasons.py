"""Turning the evidence behind a suggestion into facts that an editor can check."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from recommenders import sparse
from recommenders.tags.books import Book
from recommenders.tags.learned.evidence import Evidence
from recommenders.tags.shelves.reading import (
    AUTHORS,
    DESCRIPTION,
    FIELDS,
    SERIES,
    TITLE,
    facet_codes,
    name_key,
    series_of,
)
from recommenders.tags.shelves.shelf import Shelf
from recommenders.tags.suggestions import Reason, ReasonKind
from recommenders.text.keys import key

_BOOKS_SHOWN = 3
#: The reason that stands for each source of signals. Other sources describe the term or the book, not their fit.
KIND_OF_SOURCE = {
    "similar": ReasonKind.SIMILAR_BOOKS,
    "word": ReasonKind.SIMILAR_BOOKS,
    "author": ReasonKind.AUTHOR,
    "series": ReasonKind.SERIES,
    "category": ReasonKind.CATEGORY,
    "list": ReasonKind.CATEGORY,
    "publisher": ReasonKind.PUBLISHER,
    "imprint": ReasonKind.PUBLISHER,
    "title": ReasonKind.IN_TITLE,
    "description": ReasonKind.IN_DESCRIPTION,
    "popular": ReasonKind.POPULAR,
}


def group_name(book: Book, kind: str) -> dict[str, str]:
    """How the book spells each of its groups of one kind, by the group's key."""
    if kind == "author":
        return {name_key(name): name for name in book.authors}
    names = {"series": (series_of(book),), "category": book.categories, "publisher": (book.publisher,)}[kind]
    return {key(name): name for name in names}


def similar_books_reason(shelf: Shelf, neighbours: np.ndarray, has_term: np.ndarray) -> Reason:
    having = neighbours[has_term].tolist()
    books = tuple(shelf.ids[book] for book in having[:_BOOKS_SHOWN])
    return Reason(ReasonKind.SIMILAR_BOOKS, len(having), int(np.count_nonzero(neighbours >= 0)), books=books)


class Witness:
    """States the fact behind each kind of reason for a candidate, or None where there is no such fact."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.batch, self.shelf = evidence, evidence.batch, evidence.shelf
        self._spans = cache(self.batch.reading.words.token_spans)
        self._words_by_stem = cache(self._index_words)
        self._facts: dict[ReasonKind, Callable[[int, int], Reason | None]] = {
            ReasonKind.SIMILAR_BOOKS: self._similar,
            ReasonKind.IN_TITLE: partial(self._in_text, ReasonKind.IN_TITLE, (TITLE, SERIES, AUTHORS)),
            ReasonKind.IN_DESCRIPTION: partial(self._in_text, ReasonKind.IN_DESCRIPTION, (DESCRIPTION,)),
            ReasonKind.WITH_TAGS: self._with_tags,
            ReasonKind.POPULAR: self._popular,
        }

    def state(self, kind: ReasonKind, row: int, place: int) -> Reason | None:
        return self._facts[kind](row, place) if kind in self._facts else self._group(kind, row, place)

    def _similar(self, row: int, place: int) -> Reason | None:
        evidence = self.evidence
        for neighbours, have, counts in (
            (evidence.similar, evidence.similar_have, (10, 30, None)),
            (evidence.titled_alike, evidence.titled_alike_have, (None,)),
        ):
            for count in counts:
                has_term = have[row, :count, place] > 0
                if has_term.any():
                    return similar_books_reason(self.shelf, neighbours.books[row, :count], has_term)
        return None

    def _group(self, kind: ReasonKind, row: int, place: int) -> Reason | None:
        member = self.batch.memberships(kind)
        start, end = member.matrix.indptr[row : row + 2].tolist()
        counts, sizes = self.evidence.group_counts[kind][start:end, place].tolist(), member.size[start:end].tolist()
        if not any(counts):
            return None
        best = max(range(end - start), key=lambda index: counts[index] / (sizes[index] + 1))
        names = group_name(self.batch.books[row], kind)
        which = 0
        if len(names) > 1:
            which = facet_codes(kind, names).tolist().index(self.shelf.members[kind].codes[member.group[start + best]])
        return Reason(kind, int(counts[best]), int(sizes[best]), list(names.values())[which])

    def _popular(self, row: int, place: int) -> Reason | None:
        count = int(self.evidence.totals["any"][row, place])
        return Reason(ReasonKind.POPULAR, count, int(self.batch.others[row])) if count else None

    def _with_tags(self, row: int, place: int) -> Reason | None:
        alike = self.evidence.tagged_alike.books[row]
        having = alike[self.evidence.tagged_alike_have[row, :, place] > 0].tolist()
        shared: dict[int, int] = dict.fromkeys(sparse.columns_of(self.evidence.current["editor"], row).tolist(), 0)
        for book in having:
            for term in shared.keys() & sparse.columns_of(self.shelf.labels, book).tolist():
                shared[term] += 1
        if not any(shared.values()):
            return None
        telling = sorted(shared, key=lambda term: -shared[term] / np.log(2 + self.shelf.totals["any"][term]))[:2]
        tags = tuple(self.shelf.terms.spellings[term] for term in telling if shared[term])
        return Reason(ReasonKind.WITH_TAGS, len(having), int(np.count_nonzero(alike >= 0)), words=tags)

    def _index_words(self, row: int) -> dict[int, list[int]]:
        """Where each stem occurs in a book's texts, alone or in a compound."""
        reading = self.batch.reading
        start, end = np.searchsorted(reading.book, np.array([row, row + 1], np.int32)).tolist()
        index = defaultdict(list)
        for word, stem in enumerate(reading.words.stem[start:end].tolist(), start):
            index[stem].append(word)
        whole, stems = reading.words.parts
        low, high = np.searchsorted(whole, [start, end]).tolist()
        for word, stem in zip(whole[low:high].tolist(), stems[low:high].tolist(), strict=True):
            index[stem].append(word)
        return index

    def _in_text(self, kind: ReasonKind, fields: tuple[int, ...], row: int, place: int) -> Reason | None:
        reading, grid = self.batch.reading, self.evidence.candidates
        words = reading.words
        if (term := grid.terms[row, place]) >= 0:
            stems, code = self.shelf.codes[sparse.columns_of(self.shelf.term_words, term)], self.shelf.term_codes[term]
        else:
            found, phrase = grid.key_phrases.found, grid.phrases[row, place]
            stems, code = words.stem[found.first[phrase] :][: found.length[phrase]], found.code[phrase]
        index = self._words_by_stem(row)
        hits = sorted(
            {word for stem in stems.tolist() for word in index.get(stem, ()) if reading.field[word] in fields}
        )
        if not hits:
            return None
        runs = [[hits[0]]]
        for word in hits[1:]:
            if word - 1 == runs[-1][-1] and words.clause[word] == words.clause[word - 1]:
                runs[-1].append(word)
            else:
                runs.append([word])
        # Where the whole phrase occurs, its scattered words would only distract.
        runs = [run for run in runs if sum(words.stem[run].tolist()) % 2**64 == code] or runs
        spans = []
        shown: dict[str, str] = {}
        for run in runs:
            text = row * len(FIELDS) + int(reading.field[run[0]])
            start, end = self._spans(text)[words.token[run[0]]][0], self._spans(text)[words.token[run[-1]]][1]
            spans.append((start, end))
            shown.setdefault(words.texts[text][start:end].casefold(), words.texts[text][start:end])
        return Reason(kind, len(runs), words=tuple(shown.values()), spans=tuple(spans) if DESCRIPTION in fields else ())
