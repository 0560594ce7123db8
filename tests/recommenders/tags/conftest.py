import random

import pytest

from recommenders.tags.books import Book
from recommenders.tags.training import train

# The words of a topic's blurbs, and its tags. No tag occurs in a blurb, so they have to be learnt.
TOPICS = {
    "sea": ("ship captain storm harbour whale sailor mast voyage", ("nautical", "ocean", "adventure")),
    "crime": ("inspector corpse alibi poison witness clue motive butler", ("whodunit", "murder", "suspense")),
    "space": ("rocket planet orbit alien galaxy comet robot star", ("science fiction", "future", "adventure")),
    "food": ("flour butter oven sauce garlic pastry dough herbs", ("cookery", "recipes", "kitchen")),
}
# Each book has one of these pairs, and nothing in its text tells which.
PAIRS = (("illustrated", "gift"), ("abridged", "school"))


def simulated_book(number, **changes):
    rng = random.Random(number)
    topic = list(TOPICS)[number % len(TOPICS)]
    words, tags = TOPICS[topic]
    fields = {
        "title": " ".join(rng.sample(words.split(), 2)).title(),
        "authors": (f"Writer{number % 12} {topic.title()}son",),
        "description": "The " + " and the ".join(rng.sample(words.split(), 5)) + ".",
        "categories": (topic.upper(),),
        "language": "en",
        "tags": tags + rng.choice(PAIRS),
        "search_terms": {f"{topic} stuff": rng.randint(5, 50)} if number % 5 < 2 else {},
    }
    return Book(f"book-{number}", **fields | changes)


@pytest.fixture(scope="session")
def make_book():
    return simulated_book


@pytest.fixture(scope="session")
def catalogue():
    return [simulated_book(number) for number in range(200)]


@pytest.fixture(scope="session")
def model(catalogue):
    return train(catalogue)


@pytest.fixture(scope="session")
def tags_for():
    def tags_for(model, book, **options):
        return [suggestion.tag for suggestion in model.suggest([book], **options)[0]]

    return tags_for
