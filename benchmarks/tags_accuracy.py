"""The accuracy figures of docs/tag-models.md: trained on each set's training file, scored on its test file.

python -m benchmarks.tags_accuracy [SET ...]
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import replace

from benchmarks.tags_data import SETS, path_of, read_books
from recommenders.evaluation.metrics import Hits
from recommenders.tags.books import Book
from recommenders.tags.model import TagModel
from recommenders.tags.suggestions import Suggestion
from recommenders.tags.training import train
from recommenders.tags.validation import calibration_error
from recommenders.text.keys import key

SIZES = (0, 50, 500, 5000)
DECISIONS = 3

Lists = Sequence[Sequence[Suggestion]]


def suggest(model: TagModel, books: Sequence[Book], algorithm: str = "ranker", limit: int = 10) -> Lists:
    return model.suggest(books, algorithm=algorithm, limit=limit, clean=False, reasons=False)


def ndcg(lists: Lists, answers: Sequence[set[str]]) -> float:
    """Over the books that have a tag left to find."""
    hits = Hits.of([[key(found.tag) for found in suggestions] for suggestions in lists], answers)
    return float(hits.ndcg()[hits.answers > 0].mean())


def marked(lists: Lists, answers: Sequence[set[str]]) -> list[tuple[float, bool]]:
    return [
        (found.score, key(found.tag) in right) for each, right in zip(lists, answers, strict=True) for found in each
    ]


def figures(lists: Lists, answers: Sequence[set[str]]) -> str:
    scores, right = zip(*marked(lists, answers), strict=True)
    return f"nDCG@10 {ndcg(lists, answers):.4f}, calibration error {calibration_error(scores, right):.3f}"


def left(books: Sequence[Book], answers: Sequence[set[str]]) -> list[set[str]]:
    return [right - set(map(key, book.tags)) for book, right in zip(books, answers, strict=True)]


def half_tagged(book: Book) -> Book:
    return replace(book, tags=tuple(random.Random(book.id).sample(book.tags, len(book.tags) // 2)))


def decided(book: Book, suggestions: Sequence[Suggestion], right: set[str]) -> Book:
    """An editor who knows the answers accepts or rejects the first suggestions."""
    tags = [found.tag for found in suggestions[:DECISIONS]]
    accepted = tuple(tag for tag in tags if key(tag) in right)
    return replace(book, tags=accepted, rejected_tags=tuple(tag for tag in tags if tag not in accepted))


def measure(name: str) -> None:
    catalogue, test = read_books(path_of(name, "train")), read_books(path_of(name, "test"))
    answers = [set(map(key, book.tags)) for book in test]
    blank, begun = [book.undecided() for book in test], [half_tagged(book) for book in test]

    def show(label: str, result: str) -> None:
        print(f"{name}, {label}: {result}", flush=True)

    model = train(catalogue)
    lists = suggest(model, blank, limit=10 + DECISIONS)
    top_ten = [suggestions[:10] for suggestions in lists]
    show("ranker", figures(top_ten, answers))
    confident = [right for score, right in marked(top_ten, answers) if score > 0.8]
    show("scores above 0.8", f"{sum(confident) / len(confident):.3f} of {len(confident)} right")
    for algorithm in ("sim_description_editor", "hyb_best"):
        show(algorithm, f"nDCG@10 {ndcg(suggest(model, blank, algorithm), answers):.4f}")
    show("title alone", figures(suggest(model, [Book(b.id, b.title, language=b.language) for b in test]), answers))
    show("no description", figures(suggest(model, [replace(book, description="") for book in blank]), answers))
    show("half of the tags given", figures(suggest(model, begun), left(begun, answers)))
    replayed = list(map(decided, blank, lists, answers))
    remaining = left(replayed, answers)
    show("after three decisions, list unchanged", figures([each[DECISIONS:] for each in lists], remaining))
    show("after three decisions, ranked again", figures(suggest(model, replayed), remaining))

    random.Random(0).shuffle(catalogue)
    for size in SIZES:
        model = train(catalogue[:size])
        show(f"{size} books", figures(suggest(model, blank), answers))
        show(f"{size} books, half of the tags given", figures(suggest(model, begun), left(begun, answers)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"any of {', '.join(SETS)}; all by default")
    for name in parser.parse_args().sets or SETS:
        measure(name)


if __name__ == "__main__":
    main()
