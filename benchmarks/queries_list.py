"""The list that curators see, on ukiyoe's 200 most frequent queries of up to three characters.

    python -m benchmarks.queries_list

Relevance is the rule of the archive paper's table 2: both queries occur in one print's metadata. It and the numbers of
results are counted here by reading every print, not taken from the model.
"""

import time
from collections import Counter
from functools import cache
from statistics import fmean, quantiles

from benchmarks.queries_data import answers_of, exit_if_missed, print_header, print_row, snapshot_of
from recommenders.queries.model import QueryModel
from recommenders.queries.training import train
from recommenders.text.matching import search_words, searchable

QUERIES, LONGEST = 200, 3
MOST_MILLISECONDS = 30


def milliseconds(model: QueryModel, query: str) -> float:
    start = time.perf_counter()
    model.suggest(query)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    snapshot = snapshot_of("ukiyoe")
    texts = [searchable(item.fields.values()) for item in snapshot.items]
    containing = cache(lambda word: {number for number, text in enumerate(texts) if word in text})
    found = cache(lambda query: set.intersection(*map(containing, search_words(query))))
    traffic: Counter[str] = Counter()
    for query, _, count in snapshot.clicks:
        traffic[query] += count
    queries = [query for query, _ in traffic.most_common() if len(query) <= LONGEST][:QUERIES]
    model = train(snapshot)
    lists = list(model.suggest_each(queries))
    pairs = [(found(each.query), found(suggestion.query)) for each in lists for suggestion in each.suggestions]
    measures = {
        "Relevant": (fmean(bool(typed & suggested) for typed, suggested in pairs), 0.95),
        "Narrower": (fmean(len(suggested) < len(typed) for typed, suggested in pairs), 0.8),
        "Finds an item": (fmean(bool(suggested) for _, suggested in pairs), 1.0),
        "Queries with five or more": (fmean(len(each.suggestions) >= 5 for each in lists), 0.9),
    }
    print_header("Measure", "Share", "Target")
    for name, (share, target) in measures.items():
        print_row(name, share, target)
    slow = quantiles([milliseconds(model, query) for query in answers_of("ukiyoe") if query not in traffic], n=20)[-1]
    print(f"\nOne unseen query takes {slow:.1f} ms (95th percentile).")
    targets = [(name, share >= target) for name, (share, target) in measures.items()]
    exit_if_missed([*targets, (f"an unseen query within {MOST_MILLISECONDS} ms", slow <= MOST_MILLISECONDS)])


if __name__ == "__main__":
    main()
