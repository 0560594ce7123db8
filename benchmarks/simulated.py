"""Simulated catalogues and logs of any size, for timing only.

Words are drawn from Zipf distributions with no last rank, so vocabularies keep growing as real ones do (Heaps' law).
Each book or item has a topic that supplies part of its words, so that there is something to learn.
"""

import csv
import gzip
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

BLOCK = 5000
COMMON = ["the", "and", "of", "a", "to", "in", "is", "with", "for", "that", "his", "her", "on", "as", "this", "from"]
SYLLABLES = [consonant + vowel for consonant in "bcdfghjklmnprstvwz" for vowel in ("a", "e", "i", "o", "u", "an", "or")]
BOOK_COLUMNS = ["id", "title", "authors", "description", "categories", "language", "publisher", "year", "tags"]
BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
ROBOT = "Mozilla/5.0 (compatible; Googlebot/2.1)"
LOG_RULES = {"search_params": ["keyword"], "item_urls": ["/item?id={id}"]}


@cache
def word(rank: int) -> str:
    if rank < len(COMMON):
        return COMMON[rank]
    rank, syllables = rank + len(SYLLABLES), []
    while rank:
        rank, digit = divmod(rank, len(SYLLABLES))
        syllables.append(SYLLABLES[digit])
    return "".join(syllables)


@cache
def kanji_word(rank: int) -> str:
    length = 2 + (rank > 300) + (rank % 5 == 4)
    mixed = (rank + 1) * 2654435761
    return "".join(chr(0x4E00 + 7 * (mixed // 2003**place % 2003)) for place in range(length))


def zipf(random: np.random.Generator, shape: int | tuple[int, int], exponent: float, shift: float = 1) -> Numbers:
    """Ranks from 0 up. A larger `shift` flattens the head."""
    return np.minimum(shift * random.pareto(exponent - 1, shape), 1e8).astype(np.int64)


def topical(random: np.random.Generator, topics: Numbers, each: int, exponent: float) -> Numbers:
    """Ranks of words that go with each topic. Topics overlap in their commoner words."""
    choice = zipf(random, (len(topics), each), exponent, shift=8)
    share = ((topics[:, None] * 7919 + choice + 1) * 2654435761 % 1_000_003 + 1) / 1_000_004
    return len(COMMON) + np.minimum(3000 * (share ** (-1 / 0.9) - 1), 1e8).astype(np.int64)


def _blocks(count: int, seed: int) -> Iterator[tuple[np.random.Generator, range]]:
    for start in range(0, count, BLOCK):
        yield np.random.default_rng([seed, start]), range(start, min(start + BLOCK, count))


def book_rows(count: int, seed: int = 0) -> Iterator[list[str]]:
    for random, numbers in _blocks(count, seed):
        size = len(numbers)
        topics = zipf(random, size, 2.1, shift=150)
        own = topical(random, topics, 50, 2.1)
        text = random.permuted(np.hstack([own, zipf(random, (size, 70), 1.42, shift=6)]), axis=1).tolist()
        tags = np.hstack([own[:, 3:8], topical(random, topics, 12, 2.6)]).tolist()
        authors = topics * 1000 + zipf(random, size, 1.8, shift=6)
        draws = zip(numbers, topics.tolist(), own[:, :4].tolist(), text, tags, authors.tolist(), strict=True)
        for number, topic, title, words, ranks, author in draws:
            phrases = [word(rank) if rank % 2 else f"{word(rank)} {word(20 + topic % 400)}" for rank in ranks]
            yield [
                f"simulated-{seed}-{number}",
                " ".join(map(word, title)).title(),
                f"{word(20 + author % 997)} {word(200 + author)}".title(),
                " ".join(map(word, words[: 60 + number % 61])).capitalize() + ".",
                f"SIM{topic % 1448:06d}",
                "de" if topic % 4 == 3 else "en",
                f"Simulated Press {topic % 13}",
                str(1950 + number % 75),
                "; ".join(dict.fromkeys(phrases[: 5 + number % 13])) if number % 10 < 7 else "",
            ]


def write_books(path: Path, count: int, seed: int = 0) -> Path:
    """As in the paper, seven books in ten have tags."""
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(BOOK_COLUMNS)
        table.writerows(book_rows(count, seed))
    return path


def write_readers_words(books: Path, search_terms: Path, reviews: Path) -> None:
    """Search terms for the three untagged books in ten, and review keywords for one book in 25."""
    with books.open(newline="") as source, search_terms.open("w") as terms, reviews.open("w") as keywords:
        terms.write("book,term,count\n")
        keywords.write("book,keyword\n")
        for number, book in enumerate(csv.DictReader(source)):
            words = [*dict.fromkeys(f"{book['title']} {book['description'][:-1]}".lower().split())]
            words = [text for text in words if text not in COMMON]
            if not book["tags"]:
                terms.writelines(f"{book['id']},{term},{120 // rank}\n" for rank, term in enumerate(words[2:9], 1))
            if number % 25 == 0:
                keywords.writelines(f"{book['id']},{keyword}\n" for keyword in words[:30])


def item_words(count: int, seed: int = 0) -> list[list[str]]:
    """For each item: its artist, two words of its series, and the words of its title."""
    items = []
    for random, numbers in _blocks(count, seed):
        series = zipf(random, len(numbers), 1.7, shift=120)
        titles = topical(random, series, 3, 2.0).tolist()
        for number, own, title in zip(numbers, series.tolist(), titles, strict=True):
            ranks = [5000 + int(own**0.6) % (own % 40 + 1), own % 300, 300 + own, *title[: 1 + number % 3]]
            items.append([kanji_word(rank) for rank in ranks])
    return items


def write_items(path: Path, items: list[list[str]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["id", "title", "series", "artist", "genre", "date"])
        for number, (artist, first, second, *title) in enumerate(items):
            genre = kanji_word(9000 + number % 30)
            table.writerow([f"item-{number}", " ".join(title), first + second, artist, genre, 1750 + number % 150])
    return path


def write_log(path: Path, items: list[list[str]], clicks: int, lines: int, seed: int = 0) -> Path:
    """A gzipped Apache log. Each click is a search and an item's page; pictures and robots fill the other lines."""
    start, others = datetime(2026, 1, 1, tzinfo=UTC), lines - 2 * clicks
    with gzip.open(path, "wt", compresslevel=1, encoding="ascii") as file:
        for random, numbers in _blocks(clicks, seed):
            chosen = (len(items) * random.random(len(numbers)) ** 2).astype(int).tolist()
            for click, number, draw in zip(numbers, chosen, random.random(len(numbers)).tolist(), strict=True):
                words = items[number]
                place = int(len(words) * draw**0.7)
                search = "/search?keyword=" + quote("".join(words[1:3]) if place == 2 else words[place])
                visitor, time = click // 3, f"{start + timedelta(seconds=20 * click):%d/%b/%Y:%H:%M:%S +0000}"
                prefix = f'2001:db8::{visitor // 65536:x}:{visitor % 65536:x} - - [{time}] "GET'
                requests = [(search, "/", BROWSER), (f"/item?id=item-{number}", search, BROWSER)]
                for other in range(others * click // clicks, others * (click + 1) // clicks):
                    requests.append((f"/pictures/{other}.jpg", "/", BROWSER if other % 4 else ROBOT))
                file.writelines(
                    f'{prefix} {url} HTTP/1.1" 200 5120 "https://simulated.example{referrer}" "{agent}"\n'
                    for url, referrer, agent in requests
                )
    return path
