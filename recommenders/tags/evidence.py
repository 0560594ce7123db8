"""What speaks for each candidate. Every signal is a grid of books × places, named `source.detail`."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recommenders.tags import sparse
from recommenders.tags.batch import Batch
from recommenders.tags.candidates import Candidates
from recommenders.tags.neighbours import Neighbours, similar_books, similar_titles
from recommenders.tags.reading import AUTHORS, DESCRIPTION, SERIES, TITLE
from recommenders.tags.shelf import idf, weighted
from recommenders.tags.terms import VOCABULARIES, search_weights

Signals = dict[str, np.ndarray]

#: How much a term's share in each kind of group counts towards making it a candidate.
_GROUP_PROMISE = {"author": 0.5, "series": 0.5, "category": 0.1, "list": 0.2, "imprint": 0.2, "word": 0.1}
_TAGGED_ALIKE = 40


def shares(weights: np.ndarray) -> np.ndarray:
    return weights / (weights.sum(-1, keepdims=True) + 1e-9)


def _relative(signal: np.ndarray) -> np.ndarray:
    return signal / (signal.max(1, keepdims=True) + 1e-6)


class Evidence:
    def __init__(self, batch: Batch) -> None:
        self.batch, self.shelf = batch, batch.shelf
        terms = self.shelf.terms
        self.similar, self.ridge = similar_books(batch)
        self.titled_alike = similar_titles(batch)
        self.mentions = batch.mentions.by_field(batch.reading, len(terms))
        #: What the books have now, which may be more than the shelf knows.
        self.current = {use: terms.used_by(batch.books, use) for use in self.shelf.uses}
        self.candidates = Candidates(batch, self._promise())

    @cached_property
    def tagged_alike(self) -> Neighbours:
        """The books whose terms are most like the tags that the book has now."""
        query = weighted(self.current["editor"], idf(self.shelf.totals["any"], self.shelf.size))
        return Neighbours(*sparse.nearest(query, self.shelf.label_postings, self.batch.own, _TAGGED_ALIKE))

    def _promise(self) -> csr_array:
        batch, shelf, totals = self.batch, self.shelf, self.shelf.totals
        parts = [
            self.similar.votes(np.maximum(self.ridge, 0) + 0.5 * shares(self.similar.likeness**2), shelf.labels),
            self.titled_alike.votes(0.3 * shares(self.titled_alike.likeness**2), shelf.labels),
            search_weights(self.current["search"]),
            self.current["review"],
        ]
        if self.current["editor"].nnz:
            parts.append(self.tagged_alike.votes(shares(self.tagged_alike.likeness**2), shelf.labels))
        own = sparse.with_values(batch.stored(shelf.labels), 1)
        for kind, weight in _GROUP_PROMISE.items():
            member = batch.memberships(kind)
            if len(member.book):
                each = weight / (member.size + 1) / np.sqrt(np.diff(member.matrix.indptr))[member.book]
                parts.append(sparse.with_values(member.matrix, each) @ shelf.groups[kind].leaders)
                parts.append(sparse.scale_rows(own, -np.bincount(member.book, each * member.own, len(batch))))
        for field, name, weight in (
            (TITLE, "title", 0.6),
            (DESCRIPTION, "description", 0.3),
            (SERIES, "title", 0.3),
            (AUTHORS, "title", 0.1),
        ):
            found = self.mentions[field]
            rows, terms = sparse.row_numbers(found), found.indices
            counted = sparse.Lookup(batch.stored(shelf.mentioned[name])).at(rows, terms)
            right = totals[f"{name}/right"][terms] - counted * sparse.Lookup(own).at(rows, terms)
            parts.append(
                sparse.with_values(
                    found, weight * (right + 0.3) / (totals[name][terms] - counted + 2) * np.sqrt(found.data)
                )
            )
        overlap = sparse.best_products(sparse.best_of_rows(batch.profiles, 12), shelf.word_terms, 20)
        parts.append(0.1 * sparse.from_padded(*overlap, len(shelf.terms)))
        popular = np.tile(shelf.most_used[:30], (len(batch), 1))
        parts.append(sparse.from_padded(popular, 0.02 * totals["any"][popular] / max(shelf.size, 1), len(shelf.terms)))
        rows = np.concatenate([sparse.row_numbers(part) for part in parts])
        columns, values = np.concatenate([p.indices for p in parts]), np.concatenate([p.data for p in parts])
        return sparse.add_up(rows, columns, values, own.shape)

    def among(self, neighbours: Neighbours, labels: csr_array | None = None) -> np.ndarray:
        """books × neighbours × places: which neighbour has which candidate."""
        rows = sparse.take_rows(self.shelf.labels if labels is None else labels, neighbours.books.ravel())
        return self.candidates.read_each(rows, neighbours.books.shape[1])

    @cached_property
    def similar_have(self) -> np.ndarray:
        return self.among(self.similar)

    @cached_property
    def titled_alike_have(self) -> np.ndarray:
        return self.among(self.titled_alike)

    @cached_property
    def tagged_alike_have(self) -> np.ndarray:
        return self.among(self.tagged_alike)

    @cached_property
    def totals(self) -> Signals:
        """On how many other books each candidate is, by use and in "any"."""
        grid = self.candidates
        totals = {"any": grid.of_terms(self.shelf.totals["any"]) - grid.own}
        for use, matrix in self.shelf.uses.items():
            totals[use] = grid.of_terms(self.shelf.totals[use]) - (grid.read(self.batch.stored(matrix)) > 0)
        return totals

    @cached_property
    def group_counts(self) -> Signals:
        """For each kind, memberships × places: on how many other books of the group each candidate is."""
        counts = {}
        for kind in self.batch.reading.facets:
            groups, member = self.shelf.groups[kind], self.batch.memberships(kind)
            own = member.own[:, None] * self.candidates.own[member.book]
            counts[kind] = groups.uses(member.group, self.candidates.terms[member.book]) - own
        return counts

    def signals(self) -> Signals:
        return self._votes() | self._groups() | self._text() | self._terms()

    def _votes(self) -> Signals:
        likeness, have = self.similar.likeness, self.similar_have
        rank = np.arange(likeness.shape[1])
        length = np.maximum(sparse.pick(np.diff(self.shelf.labels.indptr), self.similar.books), 1).astype(np.float32)
        weights = {
            "ridge": self.ridge,
            "ridge_share": self.ridge / (self.ridge.sum(1, keepdims=True).clip(0) + 0.02),
            "closest": likeness * (rank < 1),
            "three": shares(likeness * (rank < 3)),
            "ten": shares(likeness * (rank < 10)),
            "sharp": shares(likeness**4),
            "all": shares(likeness),
            "sparing": shares(likeness**2 / length),
            "mass": likeness**2,
        }
        votes = np.stack(list(weights.values()), 1) @ have
        signals = {f"similar.{name}": np.sqrt(votes[:, index].clip(0)) for index, name in enumerate(weights)}
        count = (likeness > 0).astype(np.float32)[:, None] @ have
        total = self.totals["any"]
        signals |= {
            "similar.relative": _relative(votes[:, 0].clip(0)),
            "similar.against": np.sqrt((-votes[:, 0]).clip(0)),
            "similar.best": (have * likeness[:, :, None]).max(1),
            "similar.count": np.log1p(count[:, 0]),
            "similar.of_uses": count[:, 0] / (total + 1),
            "similar.centroid": (likeness[:, None] @ have)[:, 0] / np.sqrt(total + 1),
            "book.closest": likeness[:, :1],
            "book.likeness": likeness[:, :20].mean(1, keepdims=True),
            "book.ridge": self.ridge.sum(1, keepdims=True),
            "book.best_vote": votes[:, 1].max(1, keepdims=True),
            "book.tags": np.log1p((shares(likeness**2) * length).sum(1, keepdims=True)),
        }
        titles = self.titled_alike.likeness
        by_title = np.stack([shares(titles**2), titles**4], 1) @ self.titled_alike_have
        signals |= {
            "similar.titles": np.sqrt(by_title[:, 0]),
            "similar.title_mass": np.sqrt(np.log1p(by_title[:, 1])),
            "book.closest_title": titles[:, :1],
        }
        for use in self.shelf.uses:
            vote = np.zeros(self.candidates.shape, np.float32)
            if self.shelf.uses[use].nnz and (self.shelf.has_readers or use == "rejected"):
                holds = sparse.pick(np.diff(self.shelf.uses[use].indptr) > 0, self.similar.books)
                weight = shares(likeness**2 * (holds if use != "rejected" else 1))
                vote = np.sqrt(weight[:, None] @ (self.among(self.similar, self.shelf.uses[use]) > 0))[:, 0]
            signals[f"{'similar' if use != 'rejected' else 'rejected'}.{use}"] = vote
        return signals

    def _groups(self) -> Signals:
        signals = {}
        for kind, counts in self.group_counts.items():
            member = self.batch.memberships(kind)
            share = counts / (member.size[:, None] + 1)
            starts = member.matrix.indptr
            mean, best = np.zeros((2, *self.candidates.shape), np.float32)
            size = np.bincount(member.book, member.size, len(self.batch))
            groups = np.bincount(member.book, member.size > 0, len(self.batch))
            for place in range(np.diff(starts).max()):
                books = np.flatnonzero(np.diff(starts) > place)
                mean[books] += share[starts[books] + place]
                best[books] = np.maximum(best[books], share[starts[books] + place])
            signals[f"{kind}.best"] = np.sqrt(best)
            if kind in ("author", "category", "word"):
                signals[f"{kind}.mean"] = np.sqrt(mean / np.maximum(groups, 1)[:, None].astype(np.float32))
            if kind not in ("period", "word"):
                signals[f"book.{kind}"] = np.log1p(size)[:, None]
        return signals

    def _text(self) -> Signals:
        batch, shelf, grid = self.batch, self.shelf, self.candidates
        phrases = grid.key_phrases
        found = phrases.found
        is_phrase = grid.phrases >= 0
        titled = grid.of_phrases(batch.reading.field[found.first] != DESCRIPTION)
        in_title = np.maximum(grid.read(self.mentions[TITLE]) > 0, titled)
        in_description = grid.read(self.mentions[DESCRIPTION]) + grid.of_phrases(found.occurrences) - titled
        signals = {
            "title.mentioned": in_title,
            "title.series": grid.read(self.mentions[SERIES]) > 0,
            "author.named": grid.read(self.mentions[AUTHORS]) > 0,
            "description.mentioned": in_description > 0,
            "description.mentions": np.log1p(in_description),
        }
        for field, here in (("title", in_title), ("description", in_description > 0)):
            counted = grid.read(batch.stored(shelf.mentioned[field]))
            mentioned = grid.of_terms(shelf.totals[field]) - counted
            right = grid.of_terms(shelf.totals[f"{field}/right"]) - counted * grid.own
            signals[f"{field}.precision"] = here * np.sqrt((right + 0.2) / (mentioned + 1.5))
            signals[f"term.{field}_mentions"] = np.log1p(mentioned)
            # A tag that comes only with a mention is unlikely without one.
            signals[f"term.{field}_recall"] = (right + 0.2) / (self.totals["any"] + 1)

        words = sparse.take_rows(shelf.term_words, grid.terms.ravel())
        cell = sparse.row_numbers(words)
        rows = cell // grid.shape[1]

        def overlap(values: np.ndarray) -> np.ndarray:
            return np.bincount(cell, words.data * values, grid.terms.size).reshape(grid.shape).astype(np.float32)

        bags = batch.reading.bags
        title = sparse.Lookup(batch.on_shelf(bags.title), bool).at(rows, words.indices)
        weight = sparse.Lookup(batch.profiles).at(rows, words.indices)
        anywhere = sparse.Lookup(batch.on_shelf(bags.profile), bool).at(rows, words.indices)
        first = np.zeros((grid.shape[0], grid.shape[1] + 1), np.float32)
        mentions = batch.mentions
        book = batch.reading.book[mentions.first]
        early = 1 / np.log2(
            2 + batch.reading.words.token[mentions.first] + 8 * (batch.reading.field[mentions.first] != TITLE)
        )
        np.maximum.at(first, (book, grid.places(book, mentions.term)), early.astype(np.float32))
        return signals | {
            "title.overlap": overlap(title) + titled,
            "description.overlap": overlap(anywhere) + is_phrase,
            "description.weight": np.sqrt(overlap(weight)),
            "description.early": first[:, :-1],
            "term.words": np.log1p(np.diff(words.indptr).reshape(grid.shape) + grid.of_phrases(found.length)),
            "term.new": is_phrase,
            "description.salience": np.sqrt(grid.of_phrases(phrases.salience)),
            "term.rarity": grid.of_phrases(phrases.rarity),
            "term.whole": grid.of_phrases(found.whole),
            "term.capitalised": grid.of_phrases(found.capitalised),
            "book.length": np.log1p(np.diff(bags.description.indptr))[:, None],
            "book.title_length": np.log1p(np.diff(bags.title.indptr))[:, None],
        }

    def _terms(self) -> Signals:
        grid, totals, others = self.candidates, self.totals, self.batch.others[:, None]
        searches = self.current["search"]
        return {
            "popular.count": np.log1p(totals["any"]),
            "popular.share": np.sqrt(totals["any"] / (others + 1)),
            **{f"term.{use}": totals[use] / (totals["any"] + 0.5) * self.shelf.has_readers for use in VOCABULARIES},
            "rejected.share": totals["rejected"] / (totals["rejected"] + totals["editor"] + 1),
            "searched.count": np.log1p(grid.read(searches)),
            "searched.weight": grid.read(search_weights(searches)),
            "book.searched": np.diff(searches.indptr)[:, None] > 0,
            "book.shelf": np.log1p(others),
        }
