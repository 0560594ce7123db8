"""Headword reading an access log into clicks, against apachelogs merely parsing its lines.

    python -m benchmarks.logs [--log FILE] [--runs N]

Both run in this process, from the file on disk, with their libraries loaded; the best run of each counts.
The whole `import_log` command is timed too, which adds Python's start and writing to the database.
"""

import argparse
import csv
import gzip
import os
import sys
import tempfile
import timeit
from collections import Counter
from pathlib import Path

import apachelogs
from django.conf import settings

from archivequery.logs.reader import LogReader, read_blocks
from archivequery.logs.rules import LogRules
from benchmarks.site import DATA, Site
from workbench.files import open_file

TARGET_RATIO = 5
RULES = LogRules(search_params=("keyword",), item_urls=("/item?id={id}",))
UKIYOE = DATA / "archive" / "ukiyoe"


def parse_with_apachelogs(log: Path) -> int:
    parser = apachelogs.LogParser(apachelogs.COMBINED)
    with open_file(log) as stream:
        return sum(1 for _entry in parser.parse_lines(map(bytes.decode, stream), ignore_invalid=True))


def read_with_headword(log: Path) -> int:
    reader = LogReader(RULES, os.urandom(16))
    with open_file(log) as stream:
        for _events in reader.events(read_blocks(stream)):
            pass
    return reader.funnel.lines


def import_with_the_command(log: Path) -> tuple[float, int, Counter[tuple[str, ...]]]:
    """Seconds, peak megabytes, and the rows that `export_clicks` then gives."""
    with tempfile.TemporaryDirectory() as home:
        site = Site(home)
        site.run("migrate")
        done = site.run(
            "import_log", log.resolve(), "--search-param", *RULES.search_params, "--item-url", *RULES.item_urls
        )
        rows = Counter(map(tuple, csv.reader(site.run("export_clicks").output.splitlines())))
    return done.seconds, done.megabytes, rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--log", type=Path, default=UKIYOE / "access.log.gz")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    log = options.log
    if not log.is_file():
        sys.exit(f"There is no {log}. Set HEADWORD_TEST_DATA to the test data's folder, or give --log.")
    settings.configure(USE_I18N=False)

    lines = read_with_headword(log)
    peer = min(timeit.repeat(lambda: parse_with_apachelogs(log), number=1, repeat=options.runs))
    ours = min(timeit.repeat(lambda: read_with_headword(log), number=1, repeat=options.runs))
    command, megabytes, rows = import_with_the_command(log)
    print(f"| {log.name}, {lines:,} lines | Seconds | Lines/s | Times faster |\n|---|--:|--:|--:|")
    for name, seconds in [
        ("apachelogs, parsing only", peer),
        ("Headword: parsing, all filters, clicks and digests", ours),
        (f"The whole `import_log` command ({megabytes} MB at its peak)", command),
    ]:
        print(f"| {name} | {seconds:.2f} | {lines / seconds:,.0f} | {peer / seconds:.1f} |")

    if (expected := log.with_name("clicks.csv.gz")).is_file():
        with gzip.open(expected, "rt", encoding="utf-8", newline="") as file:
            if rows != Counter(map(tuple, csv.reader(file))):
                sys.exit(f"The clicks differ from {expected.name}.")
        print(f"\nThe clicks equal {expected.name}.")
    if peer / ours < TARGET_RATIO:
        sys.exit(f"Missed the target of {TARGET_RATIO} times faster.")


if __name__ == "__main__":
    main()
