"""Reasons, objections and sources in words, for pages, files and the API."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from more_itertools import chunked

from ebooktags.models import Book
from recommenders.tags.suggestions import Objection, ObjectionKind, Reason, ReasonKind, Source, Suggestion
from workbench.database import VALUES_PER_QUERY

SOURCES = {
    Source.EDITORS.value: gettext_lazy("Editors"),
    Source.READERS.value: gettext_lazy("Readers"),
    Source.TEXT.value: gettext_lazy("New"),
}
NAMED_BOOKS = 2

_PHRASES = {
    ReasonKind.AUTHOR: gettext_lazy("on %(count)s of this author’s %(total)s books"),
    ReasonKind.SERIES: gettext_lazy("on %(count)s of %(total)s books in this series"),
    ReasonKind.CATEGORY: gettext_lazy("on %(count)s of %(total)s books in %(name)s"),
    ReasonKind.PUBLISHER: gettext_lazy("on %(count)s of this publisher’s %(total)s books"),
    ReasonKind.SIMILAR_BOOKS: gettext_lazy("on %(count)s of %(total)s similar books"),
    ReasonKind.POPULAR: gettext_lazy("on %(count)s of %(total)s books in this language"),
    ReasonKind.IN_TITLE: gettext_lazy("in the title"),
    ReasonKind.IN_DESCRIPTION: gettext_lazy("in the blurb"),
    ReasonKind.IN_REVIEWS: gettext_lazy("in this book’s reviews"),
}
_ONLY_OTHER = {
    ReasonKind.AUTHOR: gettext_lazy("on this author’s other book"),
    ReasonKind.SERIES: gettext_lazy("on the other book in this series"),
    ReasonKind.CATEGORY: gettext_lazy("on the other book in %(name)s"),
    ReasonKind.PUBLISHER: gettext_lazy("on this publisher’s other book"),
    ReasonKind.SIMILAR_BOOKS: gettext_lazy("on a similar book"),
}
_OBJECTIONS = {
    ObjectionKind.OTHER_AUTHOR: gettext_lazy("names another author: %s"),
    ObjectionKind.OTHER_TITLE: gettext_lazy("names another author’s book: %s"),
    ObjectionKind.RANK_CLAIM: gettext_lazy("claims a rank: %s"),
    ObjectionKind.PROMOTION: gettext_lazy("is a promotion: %s"),
    ObjectionKind.RETAILER_PROGRAMME: gettext_lazy("names a retailer’s programme: %s"),
}


class WordedReason(NamedTuple):
    text: str
    #: The id and title of each book to link to.
    books: list[tuple[int, str]]
    #: The book's own words, to be highlighted.
    words: tuple[str, ...]

    def __str__(self) -> str:
        evidence = [*(title for _pk, title in self.books), *self.words]
        return f"{self.text}: {', '.join(evidence)}" if evidence else self.text


class Wording:
    """Words the reasons of some suggestions. It translates its phrases and looks up the books' titles once."""

    def __init__(self, suggestions: Iterable[Suggestion]) -> None:
        cited = {book for suggestion in suggestions for reason in suggestion.reasons for book in reason.books}
        steps = (Book.objects.filter(pk__in=step) for step in chunked(cited, VALUES_PER_QUERY))
        # A book that has left the catalogue since the training is not named.
        self._books = {str(book[0]): book for books in steps for book in books.values_list("pk", "title")}
        self._phrase = cache(_phrase)

    def reasons(self, suggestion: Suggestion) -> list[WordedReason]:
        return [self._word(reason) for reason in suggestion.reasons]

    def _word(self, reason: Reason) -> WordedReason:
        if reason.kind is ReasonKind.WITH_TAGS:
            return WordedReason(_("goes with %s") % ", ".join(f"“{tag}”" for tag in reason.words), [], ())
        text = self._phrase(reason.kind, reason.count, reason.total, reason.name)
        books = [self._books[book] for book in reason.books if book in self._books]
        return WordedReason(text, books[:NAMED_BOOKS], reason.words)


def word_objection(objection: Objection) -> str:
    return _OBJECTIONS[objection.kind] % objection.words


def _phrase(kind: ReasonKind, count: int, total: int, name: str) -> str:
    if kind is ReasonKind.SEARCHED:
        text = ngettext("readers searched this %(count)s time", "readers searched this %(count)s times", count)
    else:
        text = str(_ONLY_OTHER[kind] if total == 1 and kind in _ONLY_OTHER else _PHRASES[kind])
    return text % {"count": f"{count:,}", "total": f"{total:,}", "name": name}
