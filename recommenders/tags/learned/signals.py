"""The evidence as numbers for the network. Each is named `source.detail`, and reasons are told by source."""

import numpy as np

from recommenders import sparse
from recommenders.tags.learned.evidence import Evidence, Signals, shares
from recommenders.tags.shelves.reading import AUTHORS, DESCRIPTION, FIELDS, SERIES, TITLE, main_title
from recommenders.tags.shelves.shelf import traits
from recommenders.tags.shelves.terms import VOCABULARIES, search_weights
from recommenders.text.letters import RUNS, letter_runs


class Table:
    """Signals side by side: a row for each book and place."""

    def __init__(self, signals: Signals, shape: tuple[int, ...]) -> None:
        self.names, self.shape = list(signals), shape
        columns = np.empty((len(signals), *shape), np.float32)
        for column, values in zip(columns, signals.values(), strict=True):
            column[:] = values
        self.rows = columns.reshape(len(signals), -1).T

    def __getitem__(self, name: str) -> np.ndarray:
        return self.rows[:, self.names.index(name)].reshape(self.shape)


def signal_table(evidence: Evidence) -> Table:
    families = (_votes, _vocabularies, _regression, _groups, _mentions, _words, _letters, _terms)
    signals = {name: values for family in families for name, values in family(evidence).items()}
    return Table(signals, evidence.candidates.shape)


def _relative(signal: np.ndarray) -> np.ndarray:
    return signal / (signal.max(1, keepdims=True).clip(0) + 1e-3)


def _magnified(share: np.ndarray) -> np.ndarray:
    """A logarithmic scale from 0, on which one in a hundred and one in a thousand differ."""
    return np.log1p(1e4 * share.clip(0)) / 3


def _votes(evidence: Evidence) -> Signals:
    likeness, have, ridge = evidence.similar.likeness, evidence.similar_have, evidence.ridge
    rank = np.arange(likeness.shape[1])
    length = np.maximum(sparse.pick(evidence.shelf.lengths, evidence.similar.books), 1)
    weights = {
        "ridge": ridge,
        "ridge_share": ridge / (ridge.sum(1, keepdims=True).clip(0) + 0.02),
        "closest": likeness * (rank < 1),
        "three": shares(likeness * (rank < 3)),
        "ten": shares(likeness * (rank < 10)),
        "sharp": shares(likeness**4),
        "all": shares(likeness),
        "sparing": shares(likeness**2 / length),
        "mass": likeness**2,
    }
    votes = np.stack([*weights.values(), likeness > 0], 1) @ have
    count, uses = votes[:, -1], evidence.totals["any"]
    titles = evidence.titled_alike.likeness
    by_title = np.stack([shares(titles**2), titles**4], 1) @ evidence.titled_alike_have
    return {f"similar.{name}": np.sqrt(votes[:, index].clip(0)) for index, name in enumerate(weights)} | {
        "similar.magnified": _magnified(votes[:, 0]),
        "similar.relative": _relative(votes[:, 0]),
        "similar.count": np.log1p(count),
        "similar.of_uses": count / (uses + 1),
        "similar.mean_likeness": 2 * np.sqrt(evidence.mean_likeness),
        "similar.summed_likeness": _relative(evidence.mean_likeness * uses**0.3),
        "similar.best_likeness": 2 * evidence.best_likeness,
        "similar.titles": np.sqrt(by_title[:, 0]),
        "similar.title_mass": np.sqrt(np.log1p(by_title[:, 1])),
        "book.closest": likeness[:, :1],
        "book.closest_title": titles[:, :1],
        "book.likeness": likeness[:, :20].mean(1, keepdims=True),
        "book.ridge": ridge.sum(1, keepdims=True),
        "book.best_vote": votes[:, 1].max(1, keepdims=True),
        "book.tags": np.log1p((shares(likeness**2) * length).sum(1, keepdims=True)),
    }


def _vocabularies(evidence: Evidence) -> Signals:
    """Editors' and readers' words apart, and rejections."""
    shelf, grid, totals = evidence.shelf, evidence.candidates, evidence.totals

    def vote(use: str) -> np.ndarray:
        if not shelf.uses[use].nnz or (use == "editor" and not shelf.has_readers):
            return np.zeros(grid.shape, np.float32)
        could = use == "rejected" or sparse.pick(sparse.row_lengths(shelf.uses[use]) > 0, evidence.similar.books)
        weights = shares(evidence.similar.likeness**2 * could)
        return np.sqrt(weights[:, None] @ (evidence.among(evidence.similar, shelf.uses[use]) > 0))[:, 0]

    searches = evidence.current["search"]
    return {
        **{f"similar.{use}": vote(use) for use in VOCABULARIES},
        **{f"term.{use}": totals[use] / (totals["any"] + 0.5) * shelf.has_readers for use in VOCABULARIES},
        "rejected.nearby": vote("rejected"),
        "rejected.share": totals["rejected"] / (totals["rejected"] + totals["editor"] + 1),
        "searched.count": np.log1p(grid.read(searches)),
        "searched.weight": grid.read(search_weights(searches)),
        "book.searched": sparse.row_lengths(searches)[:, None] > 0,
    }


def _regression(evidence: Evidence) -> Signals:
    batch, shelf = evidence.batch, evidence.shelf
    own = batch.stored(shelf.profiles), batch.stored(shelf.labels)
    # Judged by the other books alone, or the book's own tags would show by just making the cut.
    common = evidence.totals["any"] >= shelf.regression.least_uses
    predicted = shelf.regression.predict(batch.profiles, *own, evidence.candidates.terms) * common
    return {
        "similar.regression": np.sign(predicted) * np.sqrt(np.abs(predicted)),
        "similar.relative_regression": _relative(predicted.clip(0)),
        "term.common": common,
    }


def _groups(evidence: Evidence) -> Signals:
    signals = {}
    batch, uses = evidence.batch, evidence.totals["any"]
    for kind, counts in evidence.group_counts.items():
        member = batch.memberships(kind)
        share = counts / (member.size[:, None] + 1)
        starts, lengths = member.matrix.indptr, sparse.row_lengths(member.matrix)
        total, best = np.zeros((2, *uses.shape), np.float32)
        for place in range(lengths.max()):
            books = np.flatnonzero(lengths > place)
            values = share[starts[books] + place]
            total[books] += values
            best[books] = np.maximum(best[books], values)
        size = np.bincount(member.book, member.size, len(batch)).astype(np.float32)[:, None]
        mean = total / np.bincount(member.book, member.size > 0, len(batch)).clip(1).astype(np.float32)[:, None]
        signals[f"{kind}.best"] = np.sqrt(best)
        if kind in ("author", "category", "word"):
            signals[f"{kind}.mean"] = np.sqrt(mean)
        if kind in ("category", "publisher", "period", "imprint", "list"):
            signals[f"{kind}.lift"] = np.log1p(mean * size / (uses * size / (batch.others[:, None] + 1) + 0.3))
        if kind == "word":
            signals["word.magnified"] = _magnified(mean)
        elif kind != "period":
            signals[f"book.{kind}"] = np.log1p(size)
    return signals


def _mentions(evidence: Evidence) -> Signals:
    batch, grid = evidence.batch, evidence.candidates
    reading, mentions, phrases = batch.reading, batch.mentions, grid.key_phrases
    phrase_in_title = grid.of_phrases(reading.field[phrases.found.first] != DESCRIPTION)
    in_title = np.maximum(grid.read(evidence.mentions[TITLE]) > 0, phrase_in_title)
    times = grid.read(evidence.mentions[DESCRIPTION]) + grid.of_phrases(phrases.found.occurrences) - phrase_in_title

    book, field = reading.book[mentions.first], reading.field[mentions.first]
    early = np.zeros((grid.shape[0], grid.shape[1] + 1), np.float32)
    earliness = 1 / np.log2(2 + reading.words.token[mentions.first] + 8 * (field != TITLE), dtype=np.float32)
    np.maximum.at(early, (book, grid.places(book, mentions.term)), earliness)
    signals = {
        "title.mentioned": in_title,
        "title.series": grid.read(evidence.mentions[SERIES]) > 0,
        "title.author": grid.read(evidence.mentions[AUTHORS]) > 0,
        "title.early": early[:, :-1] * in_title,
        "description.mentioned": times > 0,
        "description.mentions": np.log1p(times),
        "description.early": early[:, :-1] * (1 - in_title),
        "description.salience": np.sqrt(grid.of_phrases(phrases.salience)) * (1 - phrase_in_title),
        "title.salience": np.sqrt(grid.of_phrases(phrases.salience)) * phrase_in_title,
    }
    for name, here in (("title", in_title), ("description", times > 0)):
        mentioned, right = batch.mention_record(name, np.arange(len(batch))[:, None], grid.terms)
        signals[f"{name}.precision"] = here * np.sqrt((right + 0.2) / (mentioned + 1.5))
        signals[f"term.{name}_mentions"] = np.log1p(mentioned)
        # A tag that comes only with a mention is unlikely without one.
        signals[f"term.{name}_recall"] = (right + 0.2) / (evidence.totals["any"] + 1)
    return signals


def _words(evidence: Evidence) -> Signals:
    """The candidate's words in the book's text, wherever they stand."""
    batch, grid = evidence.batch, evidence.candidates
    bags = batch.reading.bags
    return {
        "title.overlap": grid.word_overlap(sparse.Lookup(batch.on_shelf(bags.title), bool)),
        "description.overlap": grid.word_overlap(sparse.Lookup(batch.on_shelf(bags.description), bool)),
        "description.weight": np.sqrt(grid.word_overlap(sparse.Lookup(batch.profiles))),
        "term.words": np.log1p(sparse.row_lengths(grid.words).reshape(grid.shape)),
        "book.length": np.log1p(sparse.row_lengths(bags.description))[:, None],
        "book.title_length": np.log1p(sparse.row_lengths(bags.title))[:, None],
    }


def _letters(evidence: Evidence) -> Signals:
    batch, grid = evidence.batch, evidence.candidates
    texts = batch.reading.words.texts
    runs = sparse.take_rows(evidence.shelf.term_letters, grid.terms.ravel())
    cells = sparse.row_numbers(runs) // grid.shape[1] * RUNS + runs.indices
    main_titles = [main_title(book) for book in batch.books]
    present = np.zeros(len(batch) * RUNS, np.uint8)
    for bit, field in enumerate((texts[DESCRIPTION :: len(FIELDS)], texts[TITLE :: len(FIELDS)], main_titles)):
        book, run = letter_runs(field)
        present[book * RUNS + run] |= 1 << bit
    found = present.take(cells)
    description, title, main = (
        sparse.sum_rows(runs, runs.data * (found >> bit & 1)).reshape(grid.shape) for bit in range(3)
    )
    length = sparse.row_lengths(runs).reshape(grid.shape)
    return {
        "description.letters": description,
        "title.letters": title,
        "title.main_letters": main,
        "title.covered": (main * length / np.array([[len(text) + 1] for text in main_titles])).clip(0, 1),
        "term.length": np.log1p(length),
    }


def _terms(evidence: Evidence) -> Signals:
    """What kind of term it is, and whether it is of the book's time."""
    batch, shelf, grid = evidence.batch, evidence.shelf, evidence.candidates
    uses, others, phrases = evidence.totals["any"], batch.others[:, None], grid.key_phrases

    def mean(trait: str) -> np.ndarray:
        """Over the other books that have the term, drawn towards 0."""
        own = grid.own * sparse.pick(shelf.traits[trait], batch.own)[:, None]
        return (grid.of_terms(shelf.totals[trait]) - own) / (uses + 0.5)

    year = traits(batch.books, shelf.usual_year)["year"][:, None]
    usual = mean("year")
    spread = np.sqrt(((mean("year_squared") - usual**2).clip(0) * uses + 2) / (uses + 1))
    return {
        "popular.count": np.log1p(uses),
        "popular.share": np.sqrt(uses / (others + 1)),
        "term.lateness": np.arcsinh((year - usual) / spread),
        "term.years": np.log(spread),
        "term.company": mean("length"),
        "term.new": grid.phrases >= 0,
        "term.phrase_length": grid.of_phrases(phrases.found.length),
        "term.rarity": grid.of_phrases(phrases.rarity),
        "term.whole": grid.of_phrases(phrases.found.whole),
        "term.capitalised": grid.of_phrases(phrases.found.capitalised),
        "book.year": np.arcsinh(year),
        "book.shelf": np.log1p(others),
    }
