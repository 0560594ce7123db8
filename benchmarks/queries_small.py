"""The fusion against shared clicks on logs of a few hundred pairs, drawn at random from each training log.

python -m benchmarks.queries_small
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from benchmarks.queries_data import ARCHIVES, answers_of, exit_if_missed, ndcg_of, print_header, print_row, snapshot_of
from recommenders.queries.training import train

SIZES = (200, 500)
DRAWS = 3


def measure(archive: str) -> Iterator[tuple[str, bool]]:
    snapshot, everything = snapshot_of(archive), answers_of(archive)
    for size in SIZES:
        scores = []
        for seed in range(DRAWS):
            clicks = random.Random(seed).sample(snapshot.clicks, size)
            logged = {query for query, _, _ in clicks}
            # As in the full test, only a query that the model has seen can be a right answer.
            answers = {query: related & logged for query, related in everything.items() if related & logged}
            model = train(replace(snapshot, clicks=clicks))
            scores.append((ndcg_of(model, answers), ndcg_of(model, answers, "shared_clicks")))
        print_row(archive, size, *map(fmean, zip(*scores, strict=True)))
        yield f"the floor at {size} pairs of {archive}", all(fusion >= shared for fusion, shared in scores)


if __name__ == "__main__":
    print_header("Archive", "Pairs", "fusion", "shared_clicks")
    exit_if_missed([target for archive in ARCHIVES for target in measure(archive)])
