"""The public archive data, for the query benchmarks."""

import csv
import gzip
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from benchmarks.site import DATA
from recommenders.evaluation.metrics import Hits
from recommenders.queries.model import QueryModel
from recommenders.queries.snapshot import Item, Snapshot
from recommenders.text.keys import key

ARCHIVES = ("ukiyoe", "games", "hardware")
NOT_METADATA = {"id", "image_url"}

Answers = Mapping[str, set[str]]


def path_of(archive: str, part: str) -> str:
    if not (path := DATA / "archive" / archive / f"{part}.csv.gz").is_file():
        sys.exit(f"There is no {path}. Set HEADWORD_TEST_DATA to the test data's folder.")
    return str(path.resolve())


def rows_of(archive: str, part: str) -> list[dict[str, str]]:
    with gzip.open(path_of(archive, part), "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def snapshot_of(archive: str) -> Snapshot:
    items = [Item(row["id"], {n: row[n] for n in row if n not in NOT_METADATA}) for row in rows_of(archive, "items")]
    return Snapshot(items, [(row["query"], row["item_id"], int(row["count"])) for row in rows_of(archive, "train")])


def answers_of(archive: str) -> Answers:
    """For each test query, the queries that reached the same items in the held-out clicks."""
    answers = defaultdict(set)
    for row in rows_of(archive, "test"):
        answers[row["query"]].add(key(row["related"]))
    return answers


def ndcg(lists: Sequence[Sequence[str]], answers: Answers) -> float:
    return float(Hits.of(lists, list(answers.values())).ndcg().mean())


def ndcg_of(model: QueryModel, answers: Answers, algorithm: str = "fusion") -> float:
    return ndcg([[query for query, _ in ranking] for ranking in model.rank(answers, algorithm)], answers)


def print_row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" + "|--:" * (len(names) - 1) + "|")


def exit_if_missed(targets: Iterable[tuple[str, bool]]) -> None:
    if missed := [name for name, met in targets if not met]:
        sys.exit(f"Missed: {'; '.join(missed)}.")
