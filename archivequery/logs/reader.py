"""Reading a log in two passes: each line by itself, then each visitor's requests together.

Between the passes requests wait in a spool, so memory is bounded and the order of lines does not matter.
"""

import codecs
import hashlib
import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
from django.utils.translation import gettext as _

from archivequery.logs import visits
from archivequery.logs.addresses import AddressReader
from archivequery.logs.formats import compile_format, parse_lines
from archivequery.logs.funnel import Funnel
from archivequery.logs.robots import Robots
from archivequery.logs.rules import LogRules
from archivequery.logs.spool import Spool
from workbench.errors import UserError

BLOCK_BYTES = 8_000_000
MAX_LINE_BYTES = 100_000
BAD_LINES_NAMED = 5
MAX_SITES = 10
#: A 301 or 308 is followed by the request that counts. Other redirects may be how a site tracks clicks.
PERMANENT_REDIRECTS = [301, 308]
#: Their own addresses have `q=` and the like too.
SEARCH_ENGINE = (
    r"(?:^|\.)(?:google|bing|yahoo|duckduckgo|baidu|yandex|naver|ecosia|qwant|startpage|brave)(?:\.\w+){1,2}$"
)


def read_blocks(stream: io.BufferedReader, size: int = BLOCK_BYTES, file: int = 0) -> Iterator[pl.DataFrame]:
    """Frames of the lines that are not blank: number, line, and `file`, which tells the files of one log apart."""
    first_number = 1
    for block in _whole_lines(stream, size):
        # The newline keeps polars from taking a block for compressed data.
        block = b"\n" + block
        try:
            lines = pl.read_lines(block, name="line")
        except pl.exceptions.ComputeError:  # invalid bytes become \xNN, as a server would have written them
            lines = pl.read_lines(block.decode(errors="backslashreplace").encode(), name="line")
        lines = lines.slice(1).with_row_index("number", first_number)
        first_number += len(lines)
        # Rotating a log by truncation leaves NUL bytes before the next line.
        line = pl.col("line")
        yield lines.with_columns(line.str.strip_chars(" \t\r\x00\ufeff"), file=file).filter(line != "")


def _whole_lines(stream: io.BufferedReader, size: int) -> Iterator[bytes]:
    start = stream.peek(MAX_LINE_BYTES)
    is_utf16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell redirects output
    if is_utf16 or (b"\r" in start and b"\n" not in start):
        text = io.TextIOWrapper(stream, "utf-16" if is_utf16 else "utf-8", "backslashreplace")
        while characters := text.read(size):
            yield (characters + text.readline(MAX_LINE_BYTES)).encode()
        return
    while block := stream.read(size):
        yield block + stream.readline(MAX_LINE_BYTES)


class LogReader:
    """Reads one log. `funnel` and `bad_lines` are complete once its events have been taken."""

    def __init__(self, rules: LogRules, digest_key: bytes) -> None:
        rules.check()
        compile_format(rules.log_format)
        self.rules = rules
        self.funnel = Funnel()
        #: The file and number of the first ones. Their text would hold addresses.
        self.bad_lines: list[tuple[int, int]] = []
        self._digest_key = digest_key
        self._addresses = AddressReader(rules)
        self._robots = Robots()
        self._search_paths: set[str] = set()
        self._referring_hosts: Counter[str] = Counter()

    def events(
        self, blocks: Iterable[pl.DataFrame], on_block: Callable[[], None] = lambda: None
    ) -> Iterator[pl.DataFrame]:
        """The log's searches and clicks, as `visits.events` describes them."""
        with Spool("visitor") as spool:
            for requests in _read_ahead(map(self._human_requests, blocks)):
                spool.add(self._without_identities(self._with_addresses_read(requests)))
                on_block()
            if not spool.rows + self.funnel.fates["robots"]:
                raise UserError(unreadable_log(self.rules) if self.funnel.lines else _("The log is empty."))
            search_page = self._addresses.read(pl.Series([self.rules.search_url])).row(0, named=True)
            search_paths = self._search_paths | ({search_page["path"]} if self.rules.search_url else set())
            own_hosts = self._own_hosts(search_page["host"])
            for share in spool.shares():
                distinct = visits.without_repeats(share)
                if repeats := len(share) - len(distinct):
                    self.funnel.fates["repeats"] += repeats
                followed = visits.follow_visitors(distinct, search_paths, own_hosts)
                followed = visits.decoded(followed, self.rules.encoding)
                self.funnel.fates.update(dict(followed["fate"].value_counts().rows()))
                yield visits.events(followed)

    def _human_requests(self, lines: pl.DataFrame) -> pl.DataFrame:
        requests = parse_lines(lines, self.rules.log_format)
        if bad := len(lines) - len(requests):
            self.funnel.fates["bad_lines"] += bad
            places = lines.join(requests, on="number", how="anti").select("file", "number").sort("number")
            self.bad_lines += places.head(BAD_LINES_NAMED - len(self.bad_lines)).rows()
        is_robot = self._robots.among(requests["agent"])
        self.funnel.fates["robots"] += int(is_robot.sum())
        return requests.filter(~is_robot)

    def _with_addresses_read(self, requests: pl.DataFrame) -> pl.DataFrame:
        status = pl.col("status")
        counts = pl.col("method").is_in(["GET", "POST"]).fill_null(True) & ~status.is_in(PERMANENT_REDIRECTS).fill_null(
            False
        )
        target = self._addresses.read(requests.select(pl.when(counts).then("url")).to_series())
        frame = requests.hstack(target.drop("host"))
        # An item that was not found was not reached. A search still counts: some sites answer 404 for no results.
        frame = frame.with_columns(
            pl.when(~(pl.col("item").is_not_null() & (status >= 400).fill_null(False))).then(
                pl.col("item", "query", "names_field")
            )
        )
        matters = pl.col("item").is_not_null() | pl.col("query").is_not_null()
        referrer = self._addresses.read(frame.select(pl.when(matters).then("referrer")).to_series())
        self._learn_site(target, referrer)
        referrer = referrer.with_columns(names_field=pl.col("names_field") & pl.col("item").is_null())
        return frame.hstack(referrer.drop("item").rename(lambda name: f"referrer_{name}"))

    def _learn_site(self, targets: pl.DataFrame, referrers: pl.DataFrame) -> None:
        for addresses in (targets, referrers):
            searches = addresses.filter(pl.col("item").is_null(), pl.col("query").is_not_null())
            self._search_paths.update(searches["path"].unique())
        hosts = referrers["host"].drop_nulls().value_counts()
        self._referring_hosts.update(dict(hosts.filter(~pl.col("host").str.contains(SEARCH_ENGINE)).rows()))

    def _without_identities(self, requests: pl.DataFrame) -> pl.DataFrame:
        matters = requests["item"].is_not_null() | requests["query"].is_not_null()
        key, sha256 = self._digest_key, hashlib.sha256
        lines = requests["line"].filter(matters).cast(pl.Binary).to_list()
        digests = np.frombuffer(b"".join([sha256(key + line).digest() for line in lines]), "<u8")[::4]
        return requests.with_columns(
            visitor=pl.struct("address", "agent").hash(),
            # The other lines are never stored, so a quick hash will do to find their repeats.
            digest=requests["line"].hash().scatter(matters.arg_true(), pl.Series(digests)),
        ).drop("line", "address", "agent", "referrer", "url", "method", "status")

    def _own_hosts(self, known: str | None) -> set[str]:
        """A log does not name its site. Unless the search page does, the site is what refers to it most."""
        hosts, most = self._referring_hosts, max(self._referring_hosts.values(), default=0)
        sites = [known] if known and known in hosts else [host for host in hosts if hosts[host] == most][:MAX_SITES]
        # Dotted, so that en.museum.example and museum.example belong together but mymuseum.example does not.
        return {
            host for host in hosts for site in sites if f".{host}".endswith(f".{site}") or site.endswith(f".{host}")
        }


def unreadable_log(rules: LogRules) -> str:
    if rules.log_format:
        return _("No line fits the log format. Compare it with the server's LogFormat or log_format.")
    return _(
        "No line is in the combined or common log format, or JSON with a time and an address. "
        "Give the server's LogFormat or log_format as the custom log format."
    )


def _read_ahead(blocks: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Unpacks and parses the next block on a second core while the caller works on this one."""
    with ThreadPoolExecutor(max_workers=1) as pool:
        coming = pool.submit(next, blocks, None)
        while (block := coming.result()) is not None:
            coming = pool.submit(next, blocks, None)
            yield block
