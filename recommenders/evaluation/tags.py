"""The experiment of the e-book paper's sections 3 and 4, for its 19 algorithms and the learned ranker."""

from collections import Counter
from dataclasses import asdict
from functools import cache
from typing import Any, TypedDict

import numpy as np

from recommenders.evaluation.catalogue import CatalogueStatistics
from recommenders.evaluation.metrics import Hits
from recommenders.evaluation.semantics import Semantics
from recommenders.evaluation.settings import DEPTH, RARE, Truth
from recommenders.evaluation.splits import BookSplit
from recommenders.evaluation.statistics import Agreement, Estimate, Spread, estimate, rank_agreement, spread
from recommenders.tags.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from recommenders.tags.books import Book, Settings
from recommenders.tags.model import TagModel
from recommenders.tags.training import train
from recommenders.text.keys import key
from recommenders.training import Progress, silent

#: Where the ranker's slider stands. Review keywords mix editors' words with readers' (section 2.1).
READERS = {Truth.EDITOR_TAGS: 0.0, Truth.REVIEW_KEYWORDS: 0.5}


class AlgorithmResult(TypedDict):
    label: str
    family: str
    #: The algorithms that a hybrid combined.
    members: list[str]
    #: nDCG@1 to nDCG@10. A book with no suggestion scores 0.
    curve: list[float]
    ndcg: Estimate
    #: nDCG@10 when only rare tags count as right, over the books that have any.
    rare: Estimate | None
    #: The share of the test books that got a suggestion.
    answered: float
    #: The share of the training books' terms that were suggested for some test book.
    coverage: float
    #: Over the books that got a list.
    similarity: Spread | None
    diversity: Spread | None


class TagResults(TypedDict):
    truth: Truth
    test_books: int
    books_with_rare_tags: int
    catalogue: dict[str, Any]
    algorithms: dict[str, AlgorithmResult]
    #: The paper's best algorithm, and by how much the ranker's nDCG@10 is higher on the same books.
    rival: str
    lead: Estimate
    #: Between the rankings by nDCG@10 and by semantic similarity.
    agreement: Agreement | None


def evaluate_tags(
    books: list[Book], truth: Truth, most: int, settings: Settings, progress: Progress = silent
) -> TagResults:
    """Test on at most `most` books. The seed of `settings` also draws the split. Raises `TrainingError`."""
    split = BookSplit.of(books, truth, most, settings.seed)
    model = train(split.training, settings, lambda share, step: progress(0.4 * share, step))
    lists = {}
    for done, name in enumerate(ALGORITHMS):
        progress(0.4 + 0.2 * done / len(ALGORITHMS), "Suggesting tags")
        lists[name] = _suggested(model, split.test, name, READERS[truth])
    members = model.members
    del model  # Doc2Vec can use the memory
    semantics = Semantics(split.training, settings.seed, lambda share: progress(0.6 + 0.3 * share, "Training Doc2Vec"))

    uses = _uses(split.training)
    rare = {row: {tag for tag in answers if uses[tag] <= RARE} for row, answers in enumerate(split.answers)}
    rare = {row: answers for row, answers in rare.items() if answers}
    results, accuracy = {}, {}
    for done, (name, suggested) in enumerate(lists.items()):
        progress(0.9 + 0.1 * done / len(lists), "Scoring the lists")
        hits = Hits.of(suggested, split.answers)
        on_rare = Hits.of([suggested[row] for row in rare], list(rare.values()))
        accuracy[name] = hits.ndcg()
        results[name] = AlgorithmResult(
            label=ALGORITHMS[name].label,
            family=ALGORITHMS[name].family,
            members=members.get(name, []),
            curve=[float(hits.ndcg(k).mean()) for k in range(1, DEPTH + 1)],
            ndcg=estimate(accuracy[name], settings.seed),
            rare=estimate(on_rare.ndcg(), settings.seed) if rare else None,
            answered=sum(map(bool, suggested)) / len(suggested),
            coverage=len({tag for tags in suggested for tag in tags if tag in uses}) / len(uses),
            similarity=spread(np.array(list(map(semantics.similarity, suggested, split.answers)))),
            diversity=spread(np.array(list(map(semantics.diversity, suggested)))),
        )

    rival = max((name for name in results if name != DEFAULT_ALGORITHM), key=lambda name: results[name]["ndcg"].mean)
    return TagResults(
        truth=truth,
        test_books=len(split.test),
        books_with_rare_tags=len(rare),
        catalogue=asdict(CatalogueStatistics.of(books)),
        algorithms=results,
        rival=rival,
        lead=estimate(accuracy[DEFAULT_ALGORITHM] - accuracy[rival], settings.seed),
        agreement=_agreement(results),
    )


def _suggested(model: TagModel, books: list[Book], algorithm: str, readers: float) -> list[list[str]]:
    lists = model.suggest(books, algorithm=algorithm, limit=DEPTH, readers=readers, clean=False, reasons=False)
    return [[key(suggestion.tag) for suggestion in suggestions] for suggestions in lists]


def _uses(books: list[Book]) -> Counter[str]:
    """How many books have each term, in any vocabulary."""
    key_of = cache(key)
    return Counter(
        term
        for book in books
        for term in {*map(key_of, (*book.chosen_tags, *book.search_terms, *book.review_keywords))}
    )


def _agreement(results: dict[str, AlgorithmResult]) -> Agreement | None:
    # Without search terms, each combined algorithm is its editor one again. Counting both would shrink the p-value.
    pairs = sorted(
        {(result["ndcg"].mean, result["similarity"].mean) for result in results.values() if result["similarity"]}
    )
    return rank_agreement([accuracy for accuracy, _ in pairs], [similarity for _, similarity in pairs])
