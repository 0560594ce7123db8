"""Table 1 of the e-book paper, for any catalogue."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

from recommenders.evaluation.semantics import words_of
from recommenders.tags.books import Book
from recommenders.text.keys import key
from recommenders.text.languages import language_code
from recommenders.text.stopwords import STOP_WORDS


@dataclass(frozen=True)
class CatalogueStatistics:
    books: int
    with_tags: int
    with_search_terms: int
    with_both: int
    authors: int
    categories: int
    tags: int
    search_terms: int
    with_review_keywords: int
    review_keywords: int
    keywords_per_book: float | None
    #: Of all pairs of a book and its search term, those in which the term has a word of the title, stop words aside.
    title_word_share: float | None

    @classmethod
    def of(cls, books: Sequence[Book]) -> Self:
        key_of = cache(key)

        def distinct(lists: Iterable[Iterable[str]]) -> int:
            return len({key_of(value) for values in lists for value in values})

        reviewed = [distinct([book.review_keywords]) for book in books if book.review_keywords]
        from_title = [found for book in books if book.search_terms for found in _has_title_word(book)]
        return cls(
            books=len(books),
            with_tags=sum(bool(book.tags) for book in books),
            with_search_terms=sum(bool(book.search_terms) for book in books),
            with_both=sum(bool(book.tags and book.search_terms) for book in books),
            authors=distinct(book.authors for book in books),
            categories=distinct(book.categories for book in books),
            tags=distinct(book.tags for book in books),
            search_terms=distinct(book.search_terms for book in books),
            with_review_keywords=len(reviewed),
            review_keywords=distinct(book.review_keywords for book in books),
            keywords_per_book=sum(reviewed) / len(reviewed) if reviewed else None,
            title_word_share=sum(from_title) / len(from_title) if from_title else None,
        )


def _has_title_word(book: Book) -> list[bool]:
    title = set(words_of([book.title])).difference(STOP_WORDS.get(language_code(book.language), ()))
    return [not title.isdisjoint(words_of([term])) for term in book.search_terms]
