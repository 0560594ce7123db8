"""Adding up a book's search terms and review keywords, so that reports which overlap never count twice."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date

from ebooktags.models import ReaderTerm, TermCount
from recommenders.text.keys import key
from workbench.database import insert_rows

Period = tuple[date, date] | None
#: What each import counted in each period.
Counts = dict[tuple[int, Period], int]

COLUMNS = ["book", "source", "key", "display", "count", "staged"]


def count_once(counts: Counts) -> int:
    """The total for one term in one scope.

    Rows of one import add up. Where periods of two imports overlap, the longer one counts, and of two equally
    long the later import's. Undated counts are one period of their own.
    """

    def precedence(row: tuple[int, Period]) -> tuple[int, int]:
        brought_by, period = row
        return (period[1] - period[0]).days if period else 0, brought_by

    if len({brought_by for brought_by, _period in counts}) == 1:
        return sum(counts.values())
    total, counted_by = 0, dict[int, int]()
    for row in sorted(counts, key=precedence, reverse=True):
        brought_by, period = row
        days = range(period[0].toordinal(), period[1].toordinal() + 1) if period else range(1)
        if all(counted_by.get(day, brought_by) == brought_by for day in days):
            counted_by |= dict.fromkeys(days, brought_by)
            total += counts[row]
    return total


def totals(books: list[int], imports: set[int]) -> list[tuple[int, str, str, str, int]]:
    """The book, source, key, spelling and total of each term that these imports give these books."""
    counts: dict[tuple[int, str, str, str], Counts] = defaultdict(dict)
    spelling: dict[str, str] = {}
    rows = TermCount.objects.filter(book__in=books).order_by("book", "pk")
    columns = "brought_by", "book", "source", "scope", "term", "first_day", "last_day", "count"
    shown: dict[tuple[int, str, str], str] = {}
    for brought_by, book, source, scope, term, first, last, count in rows.values_list(*columns):
        if brought_by in imports:
            folded = spelling.get(term) or spelling.setdefault(term, key(term))
            shown.setdefault((book, source, folded), term)
            own, row = counts[book, source, folded, scope], (brought_by, (first, last) if first and last else None)
            own[row] = own.get(row, 0) + count
    sums: Counter[tuple[int, str, str]] = Counter()
    for (book, source, folded, _scope), own in counts.items():
        sums[book, source, folded] += count_once(own)
    return [(*term, shown[term], total) for term, total in sums.items()]


def write_totals(rows: Iterable[tuple[int, str, str, str, int]], staged: bool) -> None:
    insert_rows(ReaderTerm, COLUMNS, ((*row, staged) for row in rows))


def publish_totals(brought_by: int) -> None:
    """Put the staged totals in place of those of the books that this import speaks of."""
    ReaderTerm.objects.filter(book__in=TermCount.objects.filter(brought_by=brought_by).values("book")).delete()
    ReaderTerm.stored.filter(staged=True).update(staged=False)
