"""Reasons, objections and sources in words, for pages, files and the API."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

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

_SHARES = {
    ReasonKind.AUTHOR: gettext_lazy("on %(count)s of this author’s %(total)s books"),
    ReasonKind.SERIES: gettext_lazy("on %(count)s of %(total)s books in this series"),
    ReasonKind.CATEGORY: gettext_lazy("on %(count)s of %(total)s books in %(name)s"),
    ReasonKind.PUBLISHER: gettext_lazy("on %(count)s of this publisher’s %(total)s books"),
    ReasonKind.SIMILAR_BOOKS: gettext_lazy("on %(count)s of %(total)s similar books"),
    ReasonKind.POPULAR: gettext_lazy("on %(count)s of %(total)s books in this language"),
    ReasonKind.WITH_TAGS: gettext_lazy("goes with %(words)s"),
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


@dataclass(frozen=True)
class WordedReason:
    text: str
    #: The id and title of each book to link to.
    books: list[tuple[int, str]]
    #: The book's own words, to be highlighted.
    words: tuple[str, ...]

    def __str__(self) -> str:
        evidence = [*(title for _pk, title in self.books), *self.words]
        return f"{self.text}: {', '.join(evidence)}" if evidence else self.text


def cited_titles(suggestions: Iterable[Suggestion]) -> dict[str, str]:
    """The titles of the books that these suggestions' reasons name, as far as they are still in the catalogue."""
    cited = {book for suggestion in suggestions for reason in suggestion.reasons for book in reason.books}
    steps = (Book.objects.filter(pk__in=step) for step in chunked(cited, VALUES_PER_QUERY))
    return {str(pk): title for books in steps for pk, title in books.values_list("pk", "title")}


def word_reasons(suggestion: Suggestion, titles: Mapping[str, str]) -> list[WordedReason]:
    return [_word(reason, titles) for reason in suggestion.reasons]


def word_objection(objection: Objection) -> str:
    return _OBJECTIONS[objection.kind] % objection.words


def _word(reason: Reason, titles: Mapping[str, str]) -> WordedReason:
    values = {"count": f"{reason.count:,}", "total": f"{reason.total:,}", "name": reason.name}
    values["words"] = ", ".join(_("“%s”") % word for word in reason.words)
    if reason.kind is ReasonKind.SEARCHED:
        text = ngettext("readers searched this %(count)s time", "readers searched this %(count)s times", reason.count)
    else:
        text = str((reason.total == 1 and _ONLY_OTHER.get(reason.kind)) or _SHARES[reason.kind])
    books = [(int(book), titles[book]) for book in reason.books if book in titles][:NAMED_BOOKS]
    return WordedReason(text % values, books, () if reason.kind is ReasonKind.WITH_TAGS else reason.words)
