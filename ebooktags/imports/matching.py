"""Which book a row is about: by its ISBN, else by its id."""

from collections import defaultdict
from collections.abc import Iterable

from django.utils.translation import gettext as _
from more_itertools import chunked

from ebooktags.imports.statements import ID, ISBN, Name, Said, names_in
from ebooktags.models import Identifier
from ebooktags.models.books import MAX_NAME
from workbench.database import VALUES_PER_QUERY


class Unmatched(Exception):
    """The row cannot be taken for any book, old or new."""


class Matcher:
    """Matches one batch of rows. A new book goes by a negative number until it is stored."""

    def __init__(self, batch: Iterable[Said], imports: set[int]) -> None:
        """`imports` are those in effect, the running one included."""
        self._owner: dict[Name, int] = {}
        #: Left by withdrawn imports on books that are kept, unseen, for their decisions.
        self._dormant: dict[Name, int] = {}
        self._isbns: dict[int, set[str]] = defaultdict(set)
        self._awake: set[int] = set()
        self._new_books = 0
        self.claimed: dict[Name, int] = {}

        for values in chunked({value for said in batch for _kind, value in names_in(said)}, VALUES_PER_QUERY):
            books = Identifier.objects.filter(value__in=values).values("book")
            rows = Identifier.objects.filter(book__in=books).values_list("kind", "value", "book", "brought_by")
            for kind, value, book, brought_by in rows:
                if brought_by is None or brought_by in imports:
                    self._record((kind, value), book)
                else:
                    self._dormant[kind, value] = book

    @property
    def reclaimed(self) -> list[Name]:
        return [name for name in self.claimed if name in self._dormant]

    def match(self, said: Said) -> int:
        isbn, reference = said.get("isbn", ""), said.get("reference", "")
        if len(reference) > MAX_NAME:
            raise Unmatched(_("The id is longer than %d characters.") % MAX_NAME)
        by_isbn, by_id = self._owner.get((ISBN, isbn)), self._owner.get((ID, reference))
        if isbn and by_id and by_id != by_isbn:
            clash = {"id": reference, "isbn": isbn, "other": min(self._isbns[by_id], default="")}
            if clash["other"]:
                raise Unmatched(_("The id %(id)s already has the ISBN %(other)s, not %(isbn)s.") % clash)
            if by_isbn:
                raise Unmatched(_("The id %(id)s and the ISBN %(isbn)s belong to two different books.") % clash)
        book = by_isbn or by_id or self._wake_or_add(said)
        for name in names_in(said):
            if name not in self._owner:
                self._record(name, book)
                self.claimed[name] = book
        return book

    def _wake_or_add(self, said: Said) -> int:
        if "title" not in said:
            unknown = said.get("isbn") or said["reference"]
            raise Unmatched(_("There is no book %s yet, and a new book needs a title.") % unknown)
        for name in (ISBN, said.get("isbn", "")), (ID, said.get("reference", "")):
            if (book := self._dormant.get(name)) and book not in self._awake:
                return book
        self._new_books += 1
        return -self._new_books

    def _record(self, name: Name, book: int) -> None:
        self._owner[name] = book
        self._awake.add(book)
        if name[0] == ISBN:
            self._isbns[book].add(name[1])
