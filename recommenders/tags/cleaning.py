"""From a ranking to the list that an editor sees."""

from collections.abc import Iterable
from functools import lru_cache

from recommenders.tags.books import Book
from recommenders.tags.rules import RetailerRules
from recommenders.tags.shelves.reading import main_title
from recommenders.tags.suggestions import Source, Suggestion
from recommenders.text.keys import key
from recommenders.text.variants import plain_words, signatures

#: A clean list leaves out what is less likely than this, once it has a few suggestions.
_LEAST_SCORE, _FEW = 0.01, 5

_ARTICLES = frozenset({"a", "an", "the", "by", "der", "die", "das", "ein", "eine", "von", "le", "la", "les"})
_key = lru_cache(maxsize=50_000)(key)
_signatures = lru_cache(maxsize=50_000)(signatures)


def undecided(ranked: Iterable[Suggestion], book: Book) -> Iterable[Suggestion]:
    """Each tag once, less those that the book has or had rejected."""
    seen = {"", *map(key, book.tags), *map(key, book.rejected_tags)}
    for suggestion in ranked:
        if (term := _key(suggestion.tag)) not in seen:
            seen.add(term)
            yield suggestion


def clean_list(
    ranked: Iterable[Suggestion], book: Book, language: str, rules: RetailerRules, limit: int
) -> list[Suggestion]:
    """Up to `limit` suggestions, and among them, in their places, those that are held back."""
    taken = {signature for tag in book.tags + book.rejected_tags for signature in _signatures(tag, language)}
    chosen: list[Suggestion] = []
    offered = 0
    for suggestion in ranked:
        if offered >= limit or (offered >= _FEW and suggestion.score < _LEAST_SCORE):
            break
        forms = _signatures(suggestion.tag, language)
        if taken.isdisjoint(forms) and not _only_finds_the_book(suggestion, book):
            objection = rules.objection(book, suggestion.tag)
            chosen.append(suggestion._replace(objection=objection))
            offered += objection is None
        taken |= forms
    return chosen


def _only_finds_the_book(suggestion: Suggestion, book: Book) -> bool:
    """Readers often search for a book's title or author, which shops index anyway."""
    if suggestion.source is not Source.READERS:
        return False
    words = set(plain_words(suggestion.tag)) - _ARTICLES
    names = [set(plain_words(name)) - _ARTICLES for name in (main_title(book), *book.authors)]
    return words <= set().union(*names) and any(name and name <= words for name in names)
