"""Accuracy, training time and memory of the query models, through the commands and with default settings.

python -m benchmarks.queries [ARCHIVE ...]
"""

import csv
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator

from benchmarks.queries_data import ARCHIVES, answers_of, exit_if_missed, ndcg, path_of, print_header, print_row
from benchmarks.site import Site

ALGORITHMS = ("fusion", "mcrbm", "shared_clicks", "popularity")
LEAST_NDCG = {
    "ukiyoe": {"fusion": 0.68, "mcrbm": 0.32},
    "games": {"fusion": 0.67},
    "hardware": {"fusion": 0.42, "mcrbm": 0.32},
}
TIMED_ARCHIVE, MOST_SECONDS, MOST_MEGABYTES = "ukiyoe", 60, 1500


def measure(archive: str) -> Iterator[tuple[str, bool]]:
    answers, scores = answers_of(archive), {}
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder)
        site.run("import_items", path_of(archive, "items"))
        site.run("import_clicks", path_of(archive, "train"))
        _, seconds, megabytes = site.run("train_queries")
        for algorithm in ALGORITHMS:
            options = ["--unfiltered", "--algorithm", algorithm]
            output = site.run("suggest_queries", path_of(archive, "test"), *options).output
            lists = defaultdict(list)
            for row in csv.DictReader(output.splitlines()):
                lists[row["query"]].append(row["suggestion"])
            scores[algorithm] = ndcg([lists[query] for query in answers], answers)
    print_row(archive, *scores.values(), round(seconds), megabytes)
    for algorithm, least in LEAST_NDCG[archive].items():
        yield f"{algorithm} of at least {least} on {archive}", scores[algorithm] >= least
    if archive == TIMED_ARCHIVE:
        yield f"training within {MOST_SECONDS} s", seconds <= MOST_SECONDS
        yield f"training within {MOST_MEGABYTES} MB", megabytes <= MOST_MEGABYTES


if __name__ == "__main__":
    print_header("nDCG@10", *ALGORITHMS, "Training, s", "Peak, MB")
    exit_if_missed([target for archive in sys.argv[1:] or ARCHIVES for target in measure(archive)])
