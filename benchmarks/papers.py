"""Both papers' experiments on the public test data, as docs/papers.md reports them.

    python -m benchmarks.papers OUTPUT [RUN ...]

Each run imports a training file into an empty installation, calls `evaluate_tags` or `evaluate_queries`, and leaves
the printed tables, CSV and SVG files in OUTPUT/RUN. It fails if library-en takes five minutes or more.
"""

import argparse
import csv
import gzip
import random
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.site import DATA, Finished, Site

TIMED_RUN, TARGET_SECONDS = "library-en", 300

Command = list[str | Path]


def books(name: str, scratch: Path) -> list[Command]:
    return [["import_books", DATA / "books" / name / "train.csv.gz"], ["evaluate_tags"]]


def stand_ins(scratch: Path) -> list[Command]:
    """Goodreads shelves as all three vocabularies: tags on half of the books, and each of the others on a quarter."""
    with gzip.open(DATA / "books" / "goodreads" / "train.csv.gz", "rt", encoding="utf-8", newline="") as file:
        catalogue = list(csv.DictReader(file))
    random.Random(0).shuffle(catalogue)
    searched, reviewed = [], []
    for book in catalogue[::4]:
        shelves = book.pop("tags").split("; ")
        searched += [{"book": book["id"], "term": term, "count": len(shelves) - n} for n, term in enumerate(shelves)]
    for book in catalogue[1::4]:
        reviewed += [{"book": book["id"], "keyword": keyword} for keyword in book.pop("tags").split("; ")]
    commands: list[Command] = []
    for kind, rows in {"books": catalogue, "search_terms": searched, "reviews": reviewed}.items():
        with (path := scratch / f"{kind}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(max(rows, key=len)))
            writer.writeheader()
            writer.writerows(rows)
        commands.append([f"import_{kind}", path])
    return [*commands, ["evaluate_tags"]]


def archive(name: str, queries: list[str], scratch: Path) -> list[Command]:
    folder = DATA / "archive" / name
    evaluation: Command = ["evaluate_queries", *(f"--query={query}" for query in queries)]
    return [["import_items", folder / "items.csv.gz"], ["import_clicks", folder / "train.csv.gz"], evaluation]


RUNS: dict[str, Callable[[Path], list[Command]]] = {
    "library-en": partial(books, "library-en"),
    "library-de": partial(books, "library-de"),
    "stand-ins": stand_ins,
    # Those of the paper's examples that occur in these records.
    "ukiyoe": partial(archive, "ukiyoe", ["比叡山", "美人"]),
    "games": partial(archive, "games", []),
    "hardware": partial(archive, "hardware", []),
}


def run(name: str, output: Path) -> Finished:
    """Gives the evaluation's time and memory, without the imports'."""
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(scratch)
        *imports, evaluation = RUNS[name](site.folder)
        for command in imports:
            site.run(*command)
        finished = site.run(*evaluation, "--output", output.resolve())
    (output / "tables.md").write_text(finished.output, encoding="utf-8")
    return finished


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("runs", nargs="*", metavar="RUN", help=f"any of {', '.join(RUNS)}; all by default")
    options = parser.parse_args()
    if unknown := set(options.runs) - set(RUNS):
        parser.error(f"unknown runs: {', '.join(unknown)}")
    if not DATA.is_dir():
        parser.error("no public test data: set HEADWORD_TEST_DATA to its folder")
    runs = {name: run(name, options.output / name) for name in options.runs or RUNS}
    print("| Run | Seconds | Peak MB |\n|---|---|---|")
    for name, finished in runs.items():
        print(f"| {name} | {finished.seconds:.0f} | {finished.megabytes:,} |")
    if TIMED_RUN in runs and runs[TIMED_RUN].seconds >= TARGET_SECONDS:
        sys.exit(f"{TIMED_RUN} must take under {TARGET_SECONDS} seconds.")


if __name__ == "__main__":
    main()
