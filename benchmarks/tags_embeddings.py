"""Would embeddings pay? The ranker's first look with and without them, on books held out of a training file.

    python -m benchmarks.tags_embeddings SET BOOKS [--held-out N] [--pretrained MODEL]

Word2Vec is trained on the catalogue. --pretrained needs the package sentence-transformers.
"""

import argparse
import random
import time
from collections.abc import Callable, Sequence

import numpy as np
from gensim.models import Word2Vec
from gensim.utils import simple_preprocess
from sklearn.preprocessing import normalize

from benchmarks.tags_data import SETS, path_of, read_books
from recommenders import sparse
from recommenders.evaluation.metrics import Hits
from recommenders.tags.books import Book
from recommenders.tags.learned import lessons
from recommenders.tags.learned.evidence import Evidence, shares
from recommenders.tags.learned.network import Examples, fit_network
from recommenders.tags.learned.ranker import guess
from recommenders.tags.learned.signals import Table, signal_table
from recommenders.tags.shelves.batch import Batch
from recommenders.tags.shelves.building import build_shelf
from recommenders.tags.shelves.neighbours import Neighbours

Embed = Callable[[Sequence[str]], np.ndarray]
_LESSONS, _SEEDS, _BATCH = 3000, 3, 128


def text_of(book: Book) -> str:
    return f"{book.title}. {book.description}"


def word2vec(catalogue: list[Book]) -> Embed:
    """A text is the mean of its words' vectors, with frequent words weighted down. Tags would leak, so it sees none."""
    sentences = [simple_preprocess(text_of(book), max_len=40) for book in catalogue]
    vectors = Word2Vec(sentences, vector_size=100, min_count=3, window=10, epochs=8, workers=1, seed=0).wv
    counts = vectors.expandos["count"]
    weighted = (vectors.vectors - vectors.vectors.mean(0)) / (1 + 3000 * counts / counts.sum())[:, None]

    def embed(texts: Sequence[str]) -> np.ndarray:
        words = (
            [vectors.key_to_index[w] for w in simple_preprocess(text, max_len=40) if w in vectors] for text in texts
        )
        return normalize([weighted[known].sum(0) for known in words])

    return embed


def pretrained(name: str) -> Embed:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, device="cpu")
    model.max_seq_length = 64
    return lambda texts: model.encode(list(texts), normalize_embeddings=True)


def embedding_signals(evidence: Evidence, books: np.ndarray, shelved: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """How close each candidate is to the book, and the votes of the books that are closest."""
    grid = evidence.candidates
    cosine = (terms[grid.terms] @ books[:, :, None])[:, :, 0] * (grid.terms >= 0)
    likeness = books @ shelved.T * (np.arange(len(shelved)) != evidence.batch.own[:, None])
    closest = sparse.best_of_dense(likeness, 20)
    similar = Neighbours(closest, np.take_along_axis(likeness, closest, 1).clip(0))
    votes = (shares(similar.likeness**8)[:, None] @ evidence.among(similar, evidence.shelf.labels))[:, 0]
    return Table(
        {"cosine": 3 * cosine, "gap": 3 * (cosine - cosine.max(1)[:, None]), "votes": votes**0.5}, grid.shape
    ).rows


def compare(catalogue: list[Book], held_out: list[Book], language: str, model: str | None) -> None:
    shelf = build_shelf(catalogue, language, lambda share: None)

    def gather(books: list[Book]) -> list[tuple[list[Book], Evidence, Table]]:
        batches = [books[start : start + _BATCH] for start in range(0, len(books), _BATCH)]
        found = [Evidence(Batch(shelf, [book.undecided() for book in batch])) for batch in batches]
        return list(zip(batches, found, map(signal_table, found), strict=True))

    taught, asked = gather(catalogue[:_LESSONS]), gather(held_out)

    def score(extra: Callable[[Evidence], np.ndarray]) -> float:
        def examples(books: list[Book], evidence: Evidence, table: Table) -> Examples:
            answers, weights = (marks.reshape(-1, 2) for marks in lessons.mark(evidence.candidates, books))
            rows, unused = np.hstack([table.rows, extra(evidence)]), np.zeros(len(answers))
            return Examples(rows, guess(table.rows, table.names), answers, weights, unused, unused)

        training, testing = [examples(*batch) for batch in taught], [examples(*batch) for batch in asked]
        right = []
        for seed in range(_SEEDS):
            network = fit_network(list(training), (48, 16), 4, np.random.default_rng(seed), lambda share: None)
            for part, (_, _, table) in zip(testing, asked, strict=True):
                odds = np.where(part.weights, network.correct(part.signals, part.guesses), -np.inf)[:, 0]
                best = np.argsort(-odds.reshape(table.shape))[:, :10]
                right.append(np.take_along_axis(part.answers[:, 0].reshape(table.shape), best, 1))
        return float(Hits(np.vstack(right), np.array([len(book.tags) for book in held_out] * _SEEDS)).ndcg().mean())

    print(f"none: nDCG@10 {score(lambda evidence: np.zeros((evidence.candidates.terms.size, 0))):.4f}", flush=True)

    def with_embeddings(name: str, make: Callable[[], Embed]) -> None:
        started = time.process_time()
        embed, books = make(), catalogue + held_out
        vectors, terms = embed([text_of(book) for book in books]), embed(shelf.terms.spellings)
        seconds, rows = time.process_time() - started, {book.id: row for row, book in enumerate(books)}
        found = score(
            lambda evidence: embedding_signals(
                evidence, vectors[[rows[book.id] for book in evidence.batch.books]], vectors[: len(catalogue)], terms
            )
        )
        print(f"{name}: nDCG@10 {found:.4f}, {seconds:.0f} s of processor time more", flush=True)

    with_embeddings("Word2Vec", lambda: word2vec(catalogue))
    if model:
        with_embeddings(model, lambda: pretrained(model))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("books", type=int, help="the size of the catalogue")
    parser.add_argument("--held-out", type=int, default=500, metavar="N")
    parser.add_argument("--pretrained", metavar="MODEL", help="a name on the Hugging Face hub, or a folder")
    options = parser.parse_args()
    books = read_books(path_of(options.set, "train"))
    random.Random(0).shuffle(books)
    held_out, catalogue = books[: options.held_out], books[options.held_out :][: options.books]
    compare(catalogue, held_out, SETS[options.set], options.pretrained)


if __name__ == "__main__":
    main()
