"""Likely rules for a log, from its first requests, for the curator to confirm."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from urllib.parse import parse_qsl, unquote

from archivequery.logs.addresses import ASSET
from archivequery.logs.rules import ID
from archivequery.text import is_usable

SEARCH_NAME = re.compile(
    r"(?i)keywords?|kw|q|query|s|search|search_?(?:term|text|word|query)s?|terms?|text|free_?word|fulltext|lookfor"
)
WORDS = re.compile(r"(?:[^\W\d_]| )+")
MANY_IDS = 10
ITEM_SHAPE = re.compile(r"(?i)(?:item|object|record|detail|work|print)s?[^/]*/\{id\}|[?&_](?:id|f1)=\{id\}")


def guess_search_param(urls: Iterable[str]) -> str:
    """The commonest parameter with a usual name or, failing that, the one with most different words as values."""
    given = [pair for url in urls for pair in _parameters(url)]
    names = Counter(name for name, _value in given if SEARCH_NAME.fullmatch(name))
    names = names or Counter(name for name, value in set(given) if WORDS.fullmatch(value) and is_usable(name))
    return max(sorted(names), key=names.__getitem__, default="")


def guess_item_url(urls: Iterable[str], search_param: str, known: Callable[[set[str]], Collection[str]]) -> str:
    """The shape of address that holds most ids of `known` items or else looks like an item's, or else varies most."""
    values: dict[str, set[str]] = defaultdict(set)
    for url in set(urls):
        for shape, value in _shapes(url, search_param):
            if is_usable(value) and is_usable(shape):
                values[shape].add(value)
    identifiers = set(known(set().union(*values.values())))
    likely = [shape for shape in sorted(values) if values[shape] & identifiers or ITEM_SHAPE.search(shape)]
    likely = likely or [shape for shape in sorted(values) if len(values[shape]) >= MANY_IDS]

    def likelihood(shape: str) -> tuple[bool, int]:
        # With numbers for ids, some of ?page=1, 2, 3 match records too.
        found = len(values[shape] & identifiers)
        return bool(found and ITEM_SHAPE.search(shape)), found * 1000 + len(values[shape])

    return max(likely, key=likelihood, default="")


def _parameters(url: str) -> list[tuple[str, str]]:
    return parse_qsl(url.partition("?")[2])


def _shapes(url: str, search_param: str) -> Iterator[tuple[str, str]]:
    """The address with {id} in each place where an id could be, and what stands there."""
    path = url.partition("?")[0]
    if re.search(ASSET, path) or not path.startswith("/"):
        return
    for name, value in _parameters(url):
        if name != search_param:
            yield f"{path}?{name}={ID}", value
    segments = path.split("/")[:10]
    for place, segment in enumerate(segments):
        name, extension = re.fullmatch(r"(?s)(.*?)(\.html?)?", segment).groups("")  # type: ignore[union-attr]
        if name:
            ending = "/" if place < len(segments) - 1 else extension
            yield "/".join([*segments[:place], ID + ending]), unquote(name)
