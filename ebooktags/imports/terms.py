"""Reading search terms and review keywords into the database, unseen until their import is published."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ebooktags.formats import BookReference, ReviewRecord, SearchTermRecord
from ebooktags.formats.identifiers import isbn_or_none
from ebooktags.imports.statements import ID, ISBN, Name, fits
from ebooktags.models import Campaign, Identifier, ReaderTerm, TermCount
from ebooktags.models.books import MAX_NAME, unpublished
from recommenders.text.keys import key, tidy
from workbench.database import insert_rows, short_transaction
from workbench.errors import UserError
from workbench.imports.report import Outcome, Report
from workbench.models import Import

SEARCH, REVIEW = ReaderTerm.Source.SEARCH.value, ReaderTerm.Source.REVIEW.value


class Counted(NamedTuple):
    """A `TermCount` to be."""

    row: int
    book: int | None
    source: str
    term: str
    total: int
    scope: str = ""
    campaign: int | None = None
    first_day: date | None = None
    last_day: date | None = None
    review: str = ""


def _names(reference: BookReference | None) -> list[Name]:
    names = [(ISBN, reference.isbn), (ID, reference.id)] if reference else []
    return [(kind, value) for kind, value in names if value]


def _by_asin(asin: str | None) -> BookReference | None:
    """A printed book's ASIN is its ISBN-10; an e-book's is known only if a catalogue gave it."""
    return BookReference(isbn_or_none(asin), f"asin:{asin}") if asin else None


class Books:
    """The books that one batch of rows names."""

    def __init__(self, references: Iterable[BookReference | None]) -> None:
        values = {value for reference in references for _kind, value in _names(reference)}
        rows = Identifier.objects.filter(~unpublished(), value__in=values).values_list("kind", "value", "book")
        self._owner = {(kind, value): book for kind, value, book in rows}

    def find(self, reference: BookReference | None) -> int | None:
        return next((self._owner[name] for name in _names(reference) if name in self._owner), None)


class TermLoader:
    def __init__(self, source: Import, report: Report) -> None:
        self._source, self._report = source, report
        self._campaigns: dict[str, Campaign] = {}
        self._waiting: Counter[str] = Counter()

    def load_search_terms(self, records: list[SearchTermRecord]) -> None:
        books = Books(record.book or _by_asin(record.asin) for record in records)
        self._write(counted for record in records if (counted := self._search_term(record, books)))

    def load_reviews(self, records: list[ReviewRecord]) -> None:
        books = Books(record.book for record in records)
        rows = []
        for record in records:
            if book := self._book(record.row, record.book, books):
                rows += [Counted(record.row, book, REVIEW, keyword, record.count) for keyword in record.keywords]
                if record.text and not record.keywords:
                    rows.append(Counted(record.row, book, REVIEW, "", 1, review=record.text))
        self._write(rows)

    def note_unmapped_campaigns(self) -> None:
        self._report.details["unmapped_campaigns"] = len(self._waiting)
        for name, rows in self._waiting.most_common():
            message = ngettext(
                "%(rows)d row waits for “%(name)s” to be mapped to a book.",
                "%(rows)d rows wait for “%(name)s” to be mapped to a book.",
                rows,
            )
            self._report.note(Outcome.WARNING, None, message % {"rows": rows, "name": name})

    def _book(self, row: int, reference: BookReference, books: Books) -> int | None:
        if not (book := books.find(reference)):
            unknown = reference.id or reference.isbn
            self._report.note(Outcome.SKIPPED, row, _("There is no book %s in the catalogue.") % unknown)
        return book

    def _search_term(self, record: SearchTermRecord, books: Books) -> Counted | None:
        campaign = None
        if record.book:
            if not (book := self._book(record.row, record.book, books)):
                return None
        elif not (book := self._source.options.get("book") or books.find(_by_asin(record.asin))):
            campaign = self._campaign(record.asin or record.campaign)
            book = campaign.book_id
            if campaign.ignored:
                self._report.note(Outcome.SKIPPED, record.row, _("“%s” is set to be ignored.") % campaign)
            elif not book:
                self._waiting[campaign.name] += 1
                self._report.note(Outcome.ADDED, record.row, f"{record.term}: {record.count} ({campaign})")
        scope = key(" / ".join(filter(None, (record.campaign, record.asin, record.channel))))
        campaign_id = campaign.pk if campaign else None
        return Counted(
            record.row, book, SEARCH, record.term, record.count, scope, campaign_id, record.start, record.end
        )

    def _campaign(self, name: str | None) -> Campaign:
        if not name:
            raise UserError(_("The file names no book, campaign or ASIN. Say which book it is about."))
        name = tidy(name)[:MAX_NAME]
        if name not in self._campaigns:
            self._campaigns[name] = Campaign.objects.get_or_create(name=name)[0]
        return self._campaigns[name]

    def _write(self, counts: Iterable[Counted]) -> None:
        rows = []
        for counted in counts:
            if fits(counted.term):
                rows.append((self._source.pk, *counted._replace(term=tidy(counted.term))))
            else:
                self._report.note(Outcome.SKIPPED, counted.row, _("The term is longer than %d characters.") % MAX_NAME)
        with short_transaction():
            insert_rows(TermCount, ["brought_by", *(name.replace("total", "count") for name in Counted._fields)], rows)
