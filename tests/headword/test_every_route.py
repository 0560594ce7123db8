"""Promises that hold for every route, checked on an installation whose every field is markup."""

import csv

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from archivequery.models import Archive
from benchmarks import simulated
from benchmarks.routes import furnish, routes
from tests.headword.access import ACCESS, ANYONE
from tests.support.browser import assert_accessible
from workbench.imports.verbs import import_now
from workbench.models import Job
from workbench.versions.training import train_now

MARKUP = "<img src=x onerror=alert(1)>"
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]


def import_table(path, desk, rows, **arguments):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    import_now(desk, path, **arguments)


@pytest.fixture
def addresses(admin, run_jobs, tmp_path):
    admin.first_name = MARKUP
    admin.save()
    path, hostile = tmp_path / f"{MARKUP}.csv", [f"{MARKUP} {word}" for word in ("moon", "snow", "rain", "wind")]
    fields = ["title", "subtitle", "authors", "description", "series", "categories", "publisher", "tags"]
    books = [[f"{MARKUP}{number}", *[hostile[number % 4]] * len(fields)] for number in range(60)]
    import_table(path, "books", [["id", *fields], *books])
    import_table(path, "books", [["book", "term", "count"], *([book[0], f"{MARKUP} sun", 9] for book in books)])

    scope = str(Archive.objects.create(slug="prints", name=MARKUP).pk)
    fields = ["title", "series", "artist", "genre", "date", MARKUP]
    items = [[f"{MARKUP}{number}", *[hostile[number % 4]] * len(fields)] for number in range(12)]
    clicks = [[query, item[0], 3] for item in items for query in (MARKUP, item[1])]
    import_table(path, "archives", [["id", *fields], *items], scope=scope, kind="items")
    import_table(path, "archives", [["term", "reading"], [MARKUP, MARKUP]], scope=scope, kind="terms")
    import_table(path, "archives", [["query", "item_id", "count"], *clicks], scope=scope, kind="counts")

    train_now("tags", chosen={"epochs": 1})
    train_now("tags", chosen={"epochs": 1, "seed": 1})
    train_now("queries", scope, {"epochs": 2, "hidden_units": 8})
    run_jobs()
    return furnish(admin, MARKUP)


def pages(client, addresses):
    """The replies that are HTML, by name."""
    replies = {name: client.get(address) for name, address in addresses.items()}
    return {
        name: reply for name, reply in replies.items() if reply.status_code == 200 and "html" in reply["Content-Type"]
    }


def is_turned_away(reply):
    return reply.status_code in {401, 403} or reply.get("Location", "").startswith("/sign-in/?next=")


def test_every_route_says_who_may_use_it():
    assert sorted(ACCESS) == sorted({name for name, _parameters in routes()})


def test_every_route_and_method_admits_its_roles_and_nobody_else(addresses, editor, curator, admin, client_of):
    faults = []
    for name, roles in ACCESS.items():
        for method in METHODS:
            replies = {}
            for role, user in {ANYONE: None, "editor": editor, "curator": curator, "admin": admin}.items():
                with transaction.atomic():
                    client = client_of(user) if user else Client()
                    client.raise_request_exception = False
                    replies[role] = client.generic(method, addresses[name])
                    transaction.set_rollback(True)
            for role, reply in replies.items():
                if replies["admin"].status_code == 405:
                    is_right = reply.status_code == 405 or is_turned_away(reply)
                else:
                    is_right = reply.status_code < 500 and is_turned_away(reply) != (role in roles)
                if not is_right:
                    faults.append(f"{method} {name} as {role}: {reply.status_code}")

    assert faults == []


def test_markup_stays_text_under_a_strict_policy(addresses, admin, client_of):
    shown = pages(client_of(admin), addresses)

    assert [name for name, page in shown.items() if "<img src=x" in page.text] == []
    assert sum("&lt;img src=x" in page.text.partition("<main")[2] for page in shown.values()) > 25
    policies = {page["Content-Security-Policy"] for page in shown.values()}
    assert all("default-src 'self'" in policy and "unsafe" not in policy for policy in policies)


def test_no_query_count_grows_with_the_data(addresses, admin, client_of, run_jobs, tmp_path):
    client = client_of(admin)

    def counts():
        found = {}
        for name, address in addresses.items():
            client.get(address)  # loads models and fills caches
            with CaptureQueriesContext(connection) as queries:
                client.get(address)
            found[name] = len(queries)
        return found

    def grow(seed, size):
        scope, items = str(Archive.objects.get().pk), simulated.item_words(size, seed)
        import_now("books", simulated.write_books(tmp_path / "books.csv", size, seed))
        import_now("archives", simulated.write_items(tmp_path / "items.csv", items), scope=scope, kind="items")
        log = simulated.write_log(tmp_path / "log.gz", items, size * 3, size * 6, seed)
        import_now("archives", log, scope=scope, kind="log", options={"rules": simulated.LOG_RULES})
        for number in range(size // 10):
            client.post(addresses["ebooktags:add_tag"], {"tag": f"added {seed} {number}"})
            decision = {"verb": "approve", "suggestion": items[number][3]}
            client.post(addresses["archivequery:query"].replace("query/", "query/decide/"), decision)
        run_jobs()
        assert not Job.objects.filter(state="failed")

    grow(seed=1, size=20)
    before = counts()
    grow(seed=2, size=200)

    assert {name: (before[name], count) for name, count in counts().items() if count > before[name]} == {}


@pytest.mark.one_set_up
def test_every_page_is_accessible_and_fits_a_phone(transactional_db, addresses, admin, client_of, page_of, live_server):
    page, too_wide = page_of(admin, "/"), []
    for name, reply in pages(client_of(admin), addresses).items():
        if "<main" in reply.text:
            page.set_viewport_size({"width": 390, "height": 800})
            page.goto(live_server.url + addresses[name])
            assert_accessible(page)
            if page.evaluate("document.documentElement.scrollWidth") > 390:
                too_wide.append(name)

    assert too_wide == []
