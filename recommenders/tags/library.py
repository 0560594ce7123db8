"""A catalogue sorted onto one shelf per language, so that a German book gets the tags that German books get."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from recommenders.tags.batch import Batch
from recommenders.tags.books import Book
from recommenders.tags.shelf import Shelf, build_shelf
from recommenders.text.keys import key
from recommenders.text.languages import guess_language, language_code

Result = TypeVar("Result")

_BOOKS_PER_BATCH = 128
#: A language with fewer books than this shares the main shelf, if this much of its tagging is in the main one's words.
_FEW_BOOKS, _SAME_WORDS = 200, 0.7


def language_of(book: Book) -> str:
    return language_code(book.language) or guess_language(f"{book.title} {book.description[:600]}")


@dataclass
class Library:
    shelves: dict[str, Shelf]
    #: The shelf for each language that has none of its own. "" is a book whose language cannot be told.
    guests: dict[str, str]
    #: Whether a language that the catalogue has no terms in is tagged in the main language.
    one_tag_language: bool

    @classmethod
    def build(cls, books: Sequence[Book], progress: Callable[[float], None]) -> "Library":
        by_language = defaultdict(list)
        for book in books:
            by_language[language_of(book)].append(book)
        untold = by_language.pop("", [])
        labelled = {language: sum(map(_has_terms, of_language)) for language, of_language in by_language.items()}
        main = max(by_language, key=lambda language: (labelled[language], len(by_language[language])), default="en")
        others = [language for language in by_language if language != main and labelled[language]]
        main_words = _words(by_language[main]) if others else Counter()
        guests = [
            language
            for language in others
            if labelled[language] < _FEW_BOOKS and _share_in(_words(by_language[language]), main_words) >= _SAME_WORDS
        ]
        one_tag_language = len(guests) > len(others) / 2
        if one_tag_language:
            guests += [language for language in by_language if language != main and not labelled[language]]
        by_language[main] += untold + [book for language in guests for book in by_language.pop(language)]

        shelves, done = {}, 0
        for language, shelved in by_language.items():
            shelves[language] = build_shelf(
                shelved, language, lambda share: progress((done + share * len(shelved)) / (len(books) or 1))
            )  # noqa: B023
            done += len(shelved)
        return cls(shelves, dict.fromkeys(["", *guests], main), one_tag_language)

    def shelf_for(self, language: str) -> Shelf:
        if language in self.shelves:
            return self.shelves[language]
        if language in self.guests or self.one_tag_language:
            return self.shelves[self.guests[""]]
        return empty_shelf(language)

    def batches(self, books: Sequence[Book]) -> Iterator[tuple[list[int], Batch]]:
        """The books in batches of one shelf each, with their positions in `books`."""
        positions = defaultdict(list)
        for position, book in enumerate(books):
            language = language_of(book)
            positions[self.shelf_for(language).analyser.language].append(position)
        for language, of_shelf in positions.items():
            for start in range(0, len(of_shelf), _BOOKS_PER_BATCH):
                chosen = of_shelf[start : start + _BOOKS_PER_BATCH]
                yield chosen, Batch(self.shelf_for(language), [books[position] for position in chosen])

    def map(
        self,
        work: Callable[[list[int], Batch], Result],
        books: Sequence[Book],
        progress: Callable[[float], None] | None = None,
    ) -> list[Result]:
        """`work` on each batch. Progress is reported from the calling thread."""
        results, done = [], 0
        for positions, batch in self.batches(books):
            results.append(work(positions, batch))
            done += len(positions)
            if progress:
                progress(done / len(books))
        return results


@lru_cache(maxsize=16)
def empty_shelf(language: str) -> Shelf:
    return build_shelf([], language, lambda share: None)


def _has_terms(book: Book) -> bool:
    return bool(book.chosen_tags or book.search_terms or book.review_keywords)


def _words(books: Sequence[Book]) -> Counter[str]:
    spellings = Counter(
        term for book in books for term in (*book.chosen_tags, *book.search_terms, *book.review_keywords)
    )
    words: Counter[str] = Counter()
    for spelling, count in spellings.items():
        words[key(spelling)] += count
    return words


def _share_in(words: Counter[str], main: Counter[str]) -> float:
    return sum(count for word, count in words.items() if word in main) / words.total()
