import random

import pytest

from recommenders.queries.snapshot import Item, Snapshot
from recommenders.tags.books import Book

TOPICS = {
    "sea": "ship sail harbour storm captain whale",
    "crime": "murder detective clue poison alibi police",
    "space": "rocket planet orbit alien galaxy robot",
    "garden": "rose soil seed compost hedge orchard",
}


@pytest.fixture
def books():
    """Eighty books on four topics, whose words tell their tags. Every other one has search terms."""
    chance = random.Random(0)
    found = []
    for number in range(80):
        topic, words = list(TOPICS.items())[number % 4]
        title, tag, term, *_ = chance.sample(words.split(), 4)
        found.append(
            Book(
                id=str(number),
                title=f"The {title} {number}",
                authors=(f"Author {number % 8}",),
                description=" ".join(chance.choices(words.split(), k=20)),
                categories=(topic.upper(),),
                language="en",
                tags=(topic, tag),
                search_terms={f"{term} stories": 3} if number % 8 < 4 else {},
            )
        )
    return found


@pytest.fixture
def snapshot():
    """Two hundred items in four series, each reached by its series' name and two of that series' words."""
    chance = random.Random(0)
    items, clicks = [], []
    for number in range(200):
        series, words = list(TOPICS.items())[number % 4]
        chosen = chance.sample(words.split(), 2)
        items.append(Item(str(number), {"title": f"the {' '.join(chosen)}", "series": series}))
        clicks += [(query, str(number), chance.randint(1, 3)) for query in (series, *chosen)]
    return Snapshot(items, clicks)
