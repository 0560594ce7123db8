"""Time every command, page and API call, with peak memory: `make bench`, or `make bench ARGS="demo papers"`.

Each size gets an installation of its own, which is filled by the commands and then served by `headword serve`.
Requests are timed from a client on the same machine. The public endpoint's load test needs `wrk`.
"""

import argparse
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import simulated
from benchmarks.serving import time_requests
from benchmarks.site import Figures, Site

DEMO_DATA = Path(__file__).parents[1] / "headword" / "demo" / "data"
#: Books, items, clicks and log lines.
SIZES = {"papers": (70_000, 20_000, 150_000, 1_000_000), "tenfold": (700_000, 200_000, 1_500_000, 10_000_000)}


def write_inputs(size: str, folder: Path) -> None:
    simulated.write_books(folder / "unseen.csv", 1000, seed=1)
    if size == "demo":
        for name in ("books.csv", "search_terms.csv", "review_keywords.csv", "terms.csv"):
            shutil.copy(DEMO_DATA / name, folder)
        shutil.copy(DEMO_DATA / "prints.csv", folder / "items.csv")
        return
    books, items, clicks, lines = SIZES[size]
    simulated.write_books(folder / "books.csv", books)
    simulated.write_readers_words(folder / "books.csv", folder / "search_terms.csv", folder / "review_keywords.csv")
    words = simulated.item_words(items)
    simulated.write_items(folder / "items.csv", words)
    simulated.write_log(folder / "access.log", words, clicks, lines)
    (folder / "terms.csv").write_text("term\n" + "\n".join({item[-1]: None for item in words[: items // 10]}))


def time_commands(site: Site, size: str) -> None:
    site.time("--help")
    site.run("migrate")
    site.time("import_books", "books.csv")
    site.time("import_search_terms", "search_terms.csv")
    site.time("import_reviews", "review_keywords.csv")
    site.time("train_tags")
    site.time("suggest_tags", "unseen.csv", note="1,000 books")
    for file_format in ("csv", "xlsx", "kdp"):
        site.time("export_books", "--format", file_format, "--output", f"export.{file_format}", note=file_format)

    site.time("import_items", "items.csv")
    site.time("import_terms", "terms.csv")
    if size == "demo":
        site.time("simulate_log", "--output", "access.log")
    site.time("import_log", "access.log", "--search-param", "keyword", "--item-url", "/item?id={id}")
    site.time("export_clicks", "--output", "clicks.csv")
    site.time("train_queries")
    clicks = (site.folder / "clicks.csv").read_text().splitlines()
    (site.folder / "queries.csv").write_text("\n".join(clicks[:: max(1, len(clicks) // 1000)]))
    site.time("suggest_queries", "queries.csv", note="up to 1,000 queries")
    site.time("export_suggestions")
    site.time("backup", "backup.zip")


def measure(size: str, folder: Path, parts: list[str]) -> Figures:
    site = Site(folder)
    if "commands" in parts:
        write_inputs(size, folder)
        time_commands(site, size)
    if "requests" in parts:
        time_requests(site)
    return site.figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=["demo", *SIZES], metavar="SIZE", help="demo, papers or tenfold")
    parser.add_argument("--only", choices=["commands", "requests"], help="requests alone need an earlier run's --keep")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the installations and figures")
    arguments = parser.parse_args()

    columns: dict[str, Figures] = {}
    for size in arguments.sizes:
        print(f"{time.strftime('%X')} {size}", file=sys.stderr)
        with tempfile.TemporaryDirectory(prefix="headword-bench-") as scratch:
            folder = arguments.keep / size if arguments.keep else Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            columns[size] = measure(size, folder, [arguments.only] if arguments.only else ["commands", "requests"])
            (folder / f"{arguments.only or 'figures'}.json").write_text(json.dumps(columns[size], indent=1))

    print("| |", " | ".join(columns), "|\n|---|" + "---:|" * len(columns))
    for name in dict.fromkeys(name for figures in columns.values() for name in figures):
        print(f"| {name} |", " | ".join(figures.get(name, "") for figures in columns.values()), "|")


if __name__ == "__main__":
    main()
