"""Simulated clicks for an archive that has no log, by the rule of the archive paper's section 5.2."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from recommenders.text.folding import fold
from recommenders.text.tokenizer import Tokenizer

ACCESSES = (1, 10)
SHARE_OF_WORDS = (0.3, 0.5)


def simulate_searches(
    titles: Mapping[str, str], terms: Iterable[str] = (), seed: int = 0, stop_words: Iterable[str] = ()
) -> Iterator[tuple[list[str], str]]:
    """(words typed, item id) for 1 to 10 accesses of each item, each with 30 to 50% of its title's words.

    Numbers and `stop_words` are never typed, and the dictionary's `terms` split Japanese titles into words.
    """
    tokenizer = Tokenizer(terms)
    ignored = set(map(fold, stop_words))
    chance = random.Random(seed)
    for item_id, title in titles.items():
        words = [w for w in dict.fromkeys(tokenizer.words(title)) if not w.isdigit() and fold(w) not in ignored]
        for _ in range(chance.randint(*ACCESSES) if words else 0):
            count = max(1, int(len(words) * chance.uniform(*SHARE_OF_WORDS) + 0.5))
            yield [words[position] for position in sorted(chance.sample(range(len(words)), count))], item_id


def simulate_clicks(
    titles: Mapping[str, str], terms: Iterable[str] = (), seed: int = 0, stop_words: Iterable[str] = ()
) -> Counter[tuple[str, str]]:
    """Clicks by (query, item id). As in the paper, each word of a simulated search is a query."""
    searches = simulate_searches(titles, terms, seed, stop_words)
    return Counter((word, item_id) for words, item_id in searches for word in words)
