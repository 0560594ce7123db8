"""The e-book paper's measures beyond accuracy (section 3.2), which both rest on a Doc2Vec model of the catalogue."""

import math
import random
import re
import sys
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from gensim.models.callbacks import CallbackAny2Vec
from gensim.models.doc2vec import Doc2Vec, TaggedDocument, train_document_dbow

from recommenders.tags.books import Book
from recommenders.text.keys import key
from recommenders.text.languages import language_code
from recommenders.text.stopwords import STOP_WORDS

WORD = re.compile(r"\w+")
DIMENSIONS = 100
MOST_BOOKS = 70_000
#: A catalogue of a million words is read this often. A smaller one needs more epochs, by the square root.
EPOCHS = 20
MOST_EPOCHS = 200
#: Inference reads a text `REPEATS` times at each of these learning rates.
INFERENCE_RATES = (0.025, 0.018, 0.011, 0.004)
REPEATS = 10


def words_of(texts: Iterable[str]) -> list[str]:
    return WORD.findall(key(" ".join(texts)))


def document(book: Book) -> list[str]:
    """The paper's content of a book: its description, title, editor tags and search terms."""
    ignored = STOP_WORDS.get(language_code(book.language), ())
    # Terms come first, since gensim reads no more than 10,000 words of a document.
    prose = [word for word in words_of([book.title, book.subtitle, book.description]) if word not in ignored]
    return list(map(sys.intern, words_of([*book.chosen_tags, *book.search_terms]) + prose))


class _EachEpoch(CallbackAny2Vec):
    def __init__(self, progress: Callable[[float], None]) -> None:
        self._progress, self._done = progress, 0

    def on_epoch_end(self, model: Doc2Vec) -> None:
        self._done += 1
        self._progress(self._done / model.epochs)


class Semantics:
    """A measure is NaN for a book whose list is too short, or has no word that the catalogue knows."""

    def __init__(self, books: Sequence[Book], seed: int, progress: Callable[[float], None]) -> None:
        sample = random.Random(seed).sample(books, min(len(books), MOST_BOOKS))
        documents = [TaggedDocument(document(book), [number]) for number, book in enumerate(sample)]
        millions = max(1, sum(len(each.words) for each in documents)) / 1e6
        self._seed = seed
        self._vectors: dict[tuple[str, ...], np.ndarray] = {}
        # More workers would race, and the same seed would no longer give the same model.
        self.model = Doc2Vec(
            documents,
            dm=0,
            vector_size=DIMENSIONS,
            min_count=1,
            epochs=min(math.ceil(EPOCHS / math.sqrt(millions)), MOST_EPOCHS),
            seed=seed,
            workers=1,
            callbacks=[_EachEpoch(progress)],
        )

    def similarity(self, suggested: Iterable[str], expected: Iterable[str]) -> float:
        """The cosine between the two lists, each read as one text."""
        return float(self.vector(suggested) @ self.vector(expected))

    def diversity(self, suggested: Sequence[str]) -> float:
        return diversity(np.array([self.vector([tag]) for tag in suggested]).reshape(-1, DIMENSIONS))

    def vector(self, terms: Iterable[str]) -> np.ndarray:
        """A unit vector that depends on the terms' words alone, not on their order."""
        known = self.model.wv.key_to_index
        words = tuple(sorted(word for word in words_of(terms) if word in known))
        if words not in self._vectors:
            self._vectors[words] = self._infer(words) if words else np.full(DIMENSIONS, np.nan, np.float32)
        return self._vectors[words]

    def _infer(self, words: tuple[str, ...]) -> np.ndarray:
        """As `Doc2Vec.infer_vector`, whose start comes from Python's salted hash and so differs in each process."""
        vector, unlocked = np.zeros((1, DIMENSIONS), np.float32), np.ones(1, np.float32)
        self.model.random.seed(self._seed)
        for rate in INFERENCE_RATES:
            train_document_dbow(
                self.model,
                words * REPEATS,
                [0],
                rate,
                learn_words=False,
                learn_hidden=False,
                doctag_vectors=vector,
                doctags_lockf=unlocked,
            )
        return vector[0] / (np.linalg.norm(vector) or np.nan)


def diversity(vectors: np.ndarray) -> float:
    """Equation 4 for one list: the mean of 1 − cosine over all pairs of its tags' unit vectors (tags × dimensions)."""
    known = vectors[~np.isnan(vectors).any(axis=1)].astype(np.float64)
    k = len(known)
    return float((1 - known @ known.T)[~np.eye(k, dtype=bool)].mean()) if k > 1 else np.nan
