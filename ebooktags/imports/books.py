"""Reading books into the database, unseen until their import is published.

New books are written in full. Of a book that exists, only the statement is; `staging` works out what it changes.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from ebooktags.formats import BookRecord
from ebooktags.imports.matching import Matcher, Unmatched
from ebooktags.imports.statements import Account, Entry, Heard, add_up, published_imports, statements_of
from ebooktags.imports.vocabulary import Vocabulary
from ebooktags.models import Book, BookCategory, BookTag, Identifier, Statement
from ebooktags.models.books import METADATA, listed, search_text
from workbench.database import insert_rows
from workbench.imports.report import Outcome, Report
from workbench.models import Import


class BookLoader:
    def __init__(self, source: Import, report: Report) -> None:
        self._source, self._report = source, report
        self._imports = published_imports() | {source.pk}
        self._first_row: dict[int, int] = {}
        self.vocabulary = Vocabulary(source)
        #: The rows about each book that was there before them.
        self.revisited: dict[int, list[int]] = defaultdict(list)

    def load(self, records: Iterable[BookRecord]) -> None:
        entries = [Entry(record) for record in records]
        self.vocabulary.learn(tag for entry in entries for tag in entry.said.get("tags", ()))
        # Matching is inside, so that no editor adds one of these books between the look-up and the insert.
        # Editors get their turn while the next batch is parsed.
        with transaction.atomic():
            matcher = Matcher((entry.said for entry in entries), self._imports)
            matched = self._match(entries, matcher)
            new = {book: entry for book, entry in reversed(matched) if book < 0}
            in_order = sorted(new, reverse=True)
            stored = dict(zip(in_order, self._insert_books([new[book] for book in in_order]), strict=True))
            self._insert_identifiers(matcher, stored)
            self._insert_statements(matched, stored)
        for book, entry in matched:
            self._note(stored.get(book, book), entry, is_new=new.get(book) is entry)

    def _match(self, entries: list[Entry], matcher: Matcher) -> list[tuple[int, Entry]]:
        matched = []
        for entry in entries:
            try:
                matched.append((matcher.match(entry.said), entry))
            except Unmatched as reason:
                self._report.note(Outcome.SKIPPED, entry.row, str(reason))
        return matched

    def _insert_books(self, entries: list[Entry]) -> list[int]:
        accounts: list[Account] = [a for entry in entries if (a := add_up([Heard(self._source.pk, entry.said)]))]
        tags = [self.vocabulary.resolve(account.tags) for account in accounts]
        insert_rows(
            Book,
            ["brought_by", "withdrawn", "tag_count", "search_text", *METADATA],
            (
                (
                    account.brought_by,
                    account.withdrawn,
                    len(own),
                    search_text(account.metadata),
                    *account.metadata.values(),
                )
                for account, own in zip(accounts, tags, strict=True)
            ),
        )
        newest = Book.stored.filter(brought_by=self._source).order_by("-pk").values_list("pk", flat=True)
        books = sorted(newest[: len(accounts)])
        insert_rows(
            BookTag,
            ["book", "tag", "origin", "position", "touched"],
            (
                (book, tag, origin, position, False)
                for book, own in zip(books, tags, strict=True)
                for position, (tag, origin) in enumerate(own.items())
            ),
        )
        categories = zip(books, (listed(account.metadata["categories"]) for account in accounts), strict=True)
        insert_rows(BookCategory, ["book", "name"], ((book, name) for book, names in categories for name in names))
        return books

    def _insert_identifiers(self, matcher: Matcher, stored: dict[int, int]) -> None:
        for kind, value in matcher.reclaimed:
            Identifier.objects.filter(kind=kind, value=value).delete()
        rows = ((*name, stored.get(book, book), self._source.pk) for name, book in matcher.claimed.items())
        insert_rows(Identifier, ["kind", "value", "book", "brought_by"], rows)

    def _insert_statements(self, matched: list[tuple[int, Entry]], stored: dict[int, int]) -> None:
        earlier = statements_of([book for book, _entry in matched if book > 0]).filter(repeats=None)
        known = {(book, text): pk for pk, book, text in earlier.values_list("pk", "book", "said")}
        rows = []
        for book, entry in matched:
            repeats = known.get((book, entry.text))
            content = ("", None) if repeats else (entry.text, entry.product)
            rows.append((self._source.pk, stored.get(book, book), entry.sent, repeats, *content))
        insert_rows(Statement, ["brought_by", "book", "sent", "repeats", "said", "product"], rows)

    def _note(self, book: int, entry: Entry, is_new: bool) -> None:
        for warning in entry.warnings:
            self._report.note(Outcome.WARNING, entry.row, warning)
        if book in self._first_row:
            repeat = _("%(book)s is the same book as in row %(row)d, so the two were combined.")
            self._report.note(Outcome.WARNING, entry.row, repeat % {"book": entry.label, "row": self._first_row[book]})
        self._first_row.setdefault(book, entry.row)
        if is_new:
            self._report.note(Outcome.ADDED, entry.row, entry.label)
        else:
            self.revisited[book].append(entry.row)
