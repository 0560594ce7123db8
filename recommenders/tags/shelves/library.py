"""A catalogue sorted onto one shelf per language, so that a German book gets the tags that German books get."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TypeVar

from recommenders.tags.books import Book
from recommenders.tags.parallel import in_threads
from recommenders.tags.shelves.batch import Batch
from recommenders.tags.shelves.building import build_shelf
from recommenders.tags.shelves.shelf import Shelf
from recommenders.text.keys import key
from recommenders.text.languages import guess_language, language_code

Result = TypeVar("Result")

#: A batch compares each of its books with the whole shelf, so batches shrink as shelves grow.
_BOOKS_PER_BATCH, _COMPARISONS_PER_BATCH = 128, 20_000_000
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
        labelled = {
            language: sum(book.has_terms for book in of_language) for language, of_language in by_language.items()
        }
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

        shelves: dict[str, Shelf] = {}

        def on_shelf(size: int, share: float) -> None:
            progress((sum(len(shelf.ids) for shelf in shelves.values()) + share * size) / (len(books) or 1))

        for language, shelved in by_language.items():
            shelves[language] = build_shelf(shelved, language, partial(on_shelf, len(shelved)))
        return cls(shelves, dict.fromkeys(["", *guests], main), one_tag_language)

    def shelf_for(self, language: str) -> Shelf:
        if language in self.shelves:
            return self.shelves[language]
        if language in self.guests or self.one_tag_language:
            return self.shelves[self.guests[""]]
        return empty_shelf(language)

    def map(
        self, work: Callable[[Batch], Result], books: Sequence[Book], progress: Callable[[float], None] | None = None
    ) -> list[Result]:
        """`work` on the books, in batches of one shelf each."""
        by_shelf = defaultdict(list)
        for book in books:
            by_shelf[self.shelf_for(language_of(book)).analyser.language].append(book)
        tasks = []
        for language, shelved in by_shelf.items():
            shelf = self.shelf_for(language)
            size = max(1, min(_BOOKS_PER_BATCH, _COMPARISONS_PER_BATCH // (len(shelf.ids) + 1)))
            tasks += [(shelf, shelved[start : start + size]) for start in range(0, len(shelved), size)]
        return in_threads(lambda task: work(Batch(*task)), tasks, progress)


@lru_cache(maxsize=16)
def empty_shelf(language: str) -> Shelf:
    return build_shelf([], language, lambda share: None)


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
