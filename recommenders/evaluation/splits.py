"""What is learnt from and what must be predicted. Nothing of the second is left in the first."""

import random
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

from recommenders.evaluation.settings import LEAST_CASES, LEAST_TO_SPLIT, TEST_SHARE, Truth
from recommenders.queries.snapshot import Snapshot
from recommenders.tags.books import Book
from recommenders.text.keys import key
from recommenders.training import TrainingError


@dataclass(frozen=True)
class BookSplit:
    training: list[Book]
    #: As the recommenders are asked about them: with no tags, rejections or review keywords.
    test: list[Book]
    #: The keys of each test book's right answers.
    answers: list[set[str]]

    @classmethod
    def of(cls, books: list[Book], truth: Truth, most: int, seed: int) -> Self:
        """At most `most` books are tested."""
        chance = random.Random(seed)
        if truth == Truth.REVIEW_KEYWORDS:  # Section 3.1. No book's review keywords are learnt from.
            reviewed = [book for book in books if book.review_keywords]
            tested = chance.sample(reviewed, min(most, len(reviewed)))
            answers = [book.review_keywords for book in tested]
            training = [replace(book, review_keywords=()) for book in books]
        else:
            tested = _whole_works([book for book in books if book.chosen_tags], most, chance)
            answers = [book.chosen_tags for book in tested]
            hidden = {book.id for book in tested}
            training = [book for book in books if book.id not in hidden]
            tested, answers = tested[:most], answers[:most]
        if len(tested) < LEAST_CASES or not any(book.chosen_tags or book.search_terms for book in training):
            raise TrainingError("Too few different books have tags, search terms or review keywords to experiment on.")
        test = [replace(book.undecided(), review_keywords=()) for book in tested]
        return cls(training, test, [set(map(key, terms)) for terms in answers])


def _whole_works(books: list[Book], most: int, chance: random.Random) -> list[Book]:
    """Editions of one work go together, since each would give the others' tags away."""
    works = defaultdict(list)
    for book in books:
        works[key(book.title) or book.id, frozenset(map(key, book.authors))].append(book)
    chosen: list[Book] = []
    for editions in chance.sample(list(works.values()), len(works)):
        if len(chosen) >= min(most, TEST_SHARE * len(books)):
            break
        chosen += editions
    return chosen


@dataclass(frozen=True)
class ClickSplit:
    """The archive paper's section 5.1.3: the clicked items are split at random, 80 to 20."""

    #: Every item's metadata, and the clicks on the training items. Curators' decisions could give answers away.
    training: Snapshot
    #: For each test item, the clicks by query key.
    test: dict[str, dict[str, int]]

    @classmethod
    def of(cls, snapshot: Snapshot, seed: int) -> Self:
        key_of = cache(key)
        ignored = {"", *map(key, snapshot.blocked)}
        clicks = sorted((key_of(query), item, count) for query, item, count in snapshot.clicks)
        clicks = [click for click in clicks if click[0] not in ignored and click[2] > 0]
        clicked = sorted({item for _, item, _ in clicks})
        if len(clicked) < LEAST_TO_SPLIT:
            raise TrainingError(f"An experiment needs clicks on {LEAST_TO_SPLIT} items, and there are {len(clicked)}.")
        held_out = random.Random(seed).sample(clicked, round(TEST_SHARE * len(clicked)))
        test: dict[str, dict[str, int]] = {item: {} for item in held_out}
        for query, item, count in clicks:
            if item in test:
                test[item][query] = test[item].get(query, 0) + count
        training = [click for click in clicks if click[1] not in test]
        return cls(Snapshot(snapshot.items, training, snapshot.terms), test)

    def related(self, most: int, seed: int) -> dict[str, set[str]]:
        """For up to `most` typed queries, the other queries that reached the same test items.

        A typed query need not occur in training. An answer must, or no algorithm could suggest it.
        """
        known = {query for query, _, _ in self.training.clicks}
        reached: dict[str, list[set[str]]] = defaultdict(list)
        for queries in self.test.values():
            answers = known.intersection(queries)
            for query in queries:
                if len(answers) > (query in answers):
                    reached[query].append(answers)
        typed = random.Random(seed).sample(sorted(reached), min(most, len(reached)))
        return {query: set().union(*reached[query]) - {query} for query in typed}
