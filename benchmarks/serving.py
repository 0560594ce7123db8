"""Timing a running installation: every route, the decisions, and the public endpoint under load."""

import csv
import itertools
import json
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlencode

import numpy as np
import psutil

from benchmarks.site import Site
from tests.support.servers import free_port, listens, wait_for

SAMPLES = 40
MAIN_PAGES = ["ebooktags:queue", "ebooktags:book", "archivequery:queue", "archivequery:query", "workbench:console"]
CSRF = "x" * 32
PREPARE = "import json; from benchmarks.routes import furnish_for_timing; print(json.dumps(furnish_for_timing()))"


class Client:
    """The standard library's client, since it adds the least to a request's time."""

    def __init__(self, port: int, session: str, token: str) -> None:
        self.port = port
        self.headers = {"Cookie": f"headword_session={session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}
        self.token = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def send(self, address: str, data: Any = None) -> tuple[int, str]:
        if address.startswith("/api/"):
            headers, body = self.token, json.dumps(data)
        else:
            form = {"HX-Request": "true", "Content-Type": "application/x-www-form-urlencoded"}
            headers, body = self.headers | (form if data is not None else {}), urlencode(data or {})
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request(*(("GET", address, None) if data is None else ("POST", address, body)), headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode(errors="replace")

    def p95(self, requests: Iterator[tuple[str, Any]]) -> float:
        """In milliseconds, after one request that may fill caches."""
        times = []
        for address, data in itertools.islice(requests, SAMPLES + 1):
            started = time.perf_counter()
            status, _text = self.send(address, data)
            times.append(1000 * (time.perf_counter() - started))
            assert status < 400, (address, status, _text[:300])
        return float(np.percentile(times[1:], 95))


@contextmanager
def served(site: Site, port: int) -> Iterator[psutil.Popen]:
    limits_off = {"HEADWORD_PUBLIC_RATE_LIMIT": str(10**9), "HEADWORD_API_RATE_LIMIT": str(10**9)}  # but still counted
    server = psutil.Popen(
        site.command("serve", "--port", str(port)), env=site.env | limits_off, stdout=subprocess.DEVNULL
    )
    try:
        yield server
    finally:
        server.send_signal(signal.SIGINT)
        server.wait()


def time_requests(site: Site) -> None:
    known = json.loads(site.run("shell", "--no-imports", "--command", PREPARE).output)
    addresses, client = known["addresses"], Client(free_port(), known["session"], known["token"])
    started = time.perf_counter()
    with served(site, client.port) as server:
        wait_for(lambda: listens(client.port) and client.send(addresses["ebooktags:queue"]))
        site.record("`serve` to first page", f"{time.perf_counter() - started:.1f} s")
        time.sleep(10)  # the workers start, and the models load

        readable = {name: address for name, address in addresses.items() if client.send(address)[0] in {200, 302}}
        pages = {name: lambda address=address: itertools.repeat((address, None)) for name, address in readable.items()}
        for name, requests in (pages | varied_requests(site, known)).items():
            site.record(name, f"{client.p95(requests()):,.0f} ms")
        web = next(part for part in server.children() if "web" in part.cmdline())
        site.record("Web process", f"{max(part.memory_info().rss for part in web.children()) // 2**20:,} MB")
        load_public_endpoint(site, f"http://127.0.0.1:{client.port}{addresses['public:suggestions']}")
        time_while_training(site, client, {name: readable[name] for name in MAIN_PAGES}, addresses)


def varied_requests(site: Site, known: dict[str, Any]) -> dict[str, Callable[[], Iterator[tuple[str, Any]]]]:
    """Requests whose cost depends on the book or query, and those that write. Each uses many of them."""
    books, queries, at = known["books"], known["queries"], known["addresses"]
    with (site.folder / "unseen.csv").open(newline="") as file:
        unseen = [{name: book[name] for name in ("title", "description", "language")} for book in csv.DictReader(file)]
    desk = at["archivequery:query"].partition("?")[0]

    def on_books(verb: str, tag: int) -> Iterator[tuple[str, Any]]:
        return ((f"/books/{book}/{verb}/", {"tag": tags[tag]}) for book, tags in books)

    def on_queries(verb: str, place: int) -> Iterator[tuple[str, Any]]:
        return ((f"{desk}decide/?{urlencode({'q': q})}", {"verb": verb, "suggestion": s[place]}) for q, s in queries)

    return {
        "Open a book": lambda: ((f"/books/{book}/", None) for book, _tags in books),
        "Accept a tag": lambda: on_books("accept", 0),
        "Reject a tag": lambda: on_books("reject", 1),
        "Add a tag": lambda: on_books("add", 2),
        "Remove a tag": lambda: on_books("remove", 2),
        "Search books": lambda: ((f"/books/?{urlencode({'q': tags[0]})}", None) for _book, tags in books),
        "Complete a tag": lambda: (
            (f"/books/vocabulary/complete/?{urlencode({'tag': tags[0][:2]})}", None) for _book, tags in books
        ),
        "Open a query": lambda: ((f"{desk}?{urlencode({'q': query})}", None) for query, _suggestions in queries),
        "Approve a query": lambda: on_queries("approve", 0),
        "Reject a query": lambda: on_queries("reject", 1),
        "Suggest for an unseen book (API)": lambda: ((at["api:suggest_tags"], {"book": book}) for book in unseen),
        "Suggest for 32 unseen books (API)": lambda: (
            (at["api:suggest_tags_batch"], {"books": unseen[first : first + 32]}) for first in range(0, 960, 32)
        ),
        "Suggest for an unseen query (API)": lambda: (
            (f"{at['api:suggest_queries'].partition('?')[0]}?{urlencode({'q': f'{query} {suggestions[0][:2]}'})}", None)
            for query, suggestions in queries
        ),
    }


def load_public_endpoint(site: Site, url: str) -> None:
    if not shutil.which("wrk"):
        site.record("Public endpoint", "not measured: install wrk")
        return
    command = ["wrk", "--threads=1", "--connections=16", "--duration=5s", "--latency", url]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Non-2xx" not in report, report
    rate, p99 = re.findall(r"Requests/sec:\s+(\S+)", report)[0], re.findall(r"99%\s+(\S+)", report)[0]
    site.record("Public endpoint", f"{float(rate):,.0f}/s, p99 {p99.replace('ms', ' ms')}")


def time_while_training(site: Site, client: Client, pages: dict[str, str], addresses: dict[str, str]) -> None:
    """The worst ratio of a page's p95 during training to its p95 just before."""

    def times() -> dict[str, float]:
        return {name: client.p95(itertools.repeat((address, None))) for name, address in pages.items()}

    def is_training() -> bool:
        return bool(json.loads(client.send(f"{addresses['api:jobs']}?state=running")[1])["results"])

    idle = times()
    client.send(addresses["workbench:train"], {})
    wait_for(is_training)
    time.sleep(1)
    busy = times()
    figure = f"{max(busy[name] / idle[name] for name in pages):.1f}× idle" if is_training() else "ends too soon"
    site.record("Pages while a model trains", figure)
    for job in json.loads(client.send(f"{addresses['api:jobs']}?state=running")[1])["results"]:
        client.send(f"/jobs/{job['id']}/cancel/", {})
