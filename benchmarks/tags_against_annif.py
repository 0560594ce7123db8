"""Headword's tag ranker and Annif on the same files, cores and run.

    python -m benchmarks.tags_against_annif --annif-python VENV/bin/python [SET ...]

The venv needs annif[omikuji]==1.5.0: see annif_peer.py in the tools folder beside the test data. Run it on an idle
machine. It fails if a target is missed.
"""

import argparse
import csv
import gzip
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.site import DATA, Finished, Site, timed
from benchmarks.tags_data import SETS, path_of, read_books
from recommenders.tags.model import TagModel

TOOLS = DATA.parent / "tools"
NDCG_TARGETS = {"goodreads": 0.935, "library-en": 0.555, "library-de": 0.525}
SPEED_TARGET = 10
_ONE_AT_A_TIME = 200

# Runs in Annif's venv, in the folder that annif_peer.py leaves: the median seconds for one book.
_ANNIF_ONE_BOOK = f"""
import statistics, sys, time
from annif.corpus import Document
from annif.registry import AnnifRegistry
from annif_peer import rows, text
project = AnnifRegistry("projects.cfg", "data", init_projects=True).get_project("ensemble")
times = []
for book in rows(sys.argv[1])[:{_ONE_AT_A_TIME}]:
    started = time.perf_counter()
    project.suggest([Document(text=text(book))])
    times.append(time.perf_counter() - started)
print(statistics.median(times))
"""


class Result(NamedTuple):
    ndcg: float
    training_seconds: float
    megabytes: float
    books_per_second: float
    one_book_seconds: float


def annif(python: Path, train: Path, test: Path, language: str, folder: Path) -> Result:
    """Its training is Bonsai plus MLLM, without loading the vocabulary. Its memory is the whole script's peak."""
    run = timed([python, TOOLS / "annif_peer.py", train, test, language, folder])
    training = sum(map(float, re.findall(r"annif train \w+: ([\d.]+) s", run.output)))
    [(ndcg, rate)] = re.findall(r"ensemble: nDCG@10 ([\d.]+).* (\d+) books/s", run.output)
    one_book = timed(
        [python, "-c", _ANNIF_ONE_BOOK, test], cwd=folder, env=os.environ | {"PYTHONPATH": str(TOOLS)}
    ).output
    return Result(float(ndcg), training, run.megabytes, float(rate), float(one_book.split()[-1]))


def headword(train: Path, test: Path, folder: Path) -> Result:
    def command(*words: str | Path) -> Finished:
        run = Site(folder).run(*words)
        print(f"headword {words[0]}: {run.seconds:.1f} s, {run.megabytes:.0f} MB", file=sys.stderr)
        return run

    command("import_books", train)
    training = command("train_tags")
    command("suggest_tags", test, "--unfiltered", "--output", folder / "suggestions.csv")
    scores = timed([sys.executable, TOOLS / "score_tags.py", test, folder / "suggestions.csv"]).output

    [stored] = (folder / "home").rglob("model.json")
    model = TagModel.load(stored.parent)
    books = [book.undecided() for book in read_books(test)]
    model.suggest(books[:1])
    rate = len(books) / _seconds(lambda: model.suggest(books, clean=False, reasons=False))
    print(
        f"clean lists with reasons: {len(books) / _seconds(lambda: model.suggest(books)):.0f} books/s", file=sys.stderr
    )
    one_book = statistics.median(_seconds(model.suggest, [book]) for book in books[:_ONE_AT_A_TIME])
    return Result(float(scores.split()[1]), training.seconds, training.megabytes, rate, one_book)


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def report(name: str, ours: Result, theirs: Result) -> bool:
    """Prints the comparison, and tells whether every target is met."""
    print(f"\n| {name} | Headword | Annif | Score, or times better | Target | Met |\n|---|---|---|---|---|---|")
    rows = (
        ("nDCG@10", lambda own, peer: own, NDCG_TARGETS[name]),
        ("Training, s", lambda own, peer: peer / own, SPEED_TARGET),
        ("Peak memory, MB", lambda own, peer: peer / own, 1),
        ("Books/s, once loaded", lambda own, peer: own / peer, SPEED_TARGET),
        ("One book, s", lambda own, peer: peer / own, 1),
    )
    met = []
    for (label, compare, target), own, peer in zip(rows, ours, theirs, strict=True):
        met.append((figure := compare(own, peer)) >= target)
        print(f"| {label} | {own:.4g} | {peer:.4g} | {figure:.3g} | {target} | {'yes' if met[-1] else 'no'} |")
    return all(met)


def _first_books(path: Path, count: int | None, folder: Path) -> Path:
    if count is None:
        return path
    shortened = folder / path.name
    with (
        gzip.open(path, "rt", encoding="utf-8", newline="") as whole,
        gzip.open(shortened, "wt", encoding="utf-8", newline="") as part,
    ):
        csv.writer(part).writerows(islice(csv.reader(whole), count + 1))
    return shortened


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"any of {', '.join(SETS)}; all by default")
    parser.add_argument("--annif-python", type=Path, required=True, metavar="PATH")
    parser.add_argument("--books", type=int, metavar="N", help="use the first N books of each file, to try the set-up")
    options = parser.parse_args()
    met = []
    for name in options.sets or SETS:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            train, test = (_first_books(path_of(name, part), options.books, folder) for part in ("train", "test"))
            ours = headword(train, test, folder)
            met.append(report(name, ours, annif(options.annif_python.absolute(), train, test, SETS[name], folder)))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
