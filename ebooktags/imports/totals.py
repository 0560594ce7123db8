"""Adding up a book's search terms and review keywords, so that reports which overlap never count twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date

from ebooktags.models import Book, ReaderTerm, TermCount
from recommenders.text.keys import key
from workbench.database import insert_rows, short_transaction
from workbench.imports.report import Outcome, Report
from workbench.models import Import
from workbench.tables.cells import shorten

Term = tuple[int, str, str]  # A book, a source and a key.
Period = tuple[date, date] | None
#: What each import counted in each period.
Counts = dict[tuple[int, Period], int]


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


def totals(books: list[int], imports: set[int]) -> dict[Term, tuple[str, int]]:
    """The spelling and total of each term that these imports give these books."""
    counts: dict[tuple[Term, str], Counts] = defaultdict(Counter)
    reviews: dict[int, list[str]] = defaultdict(list)
    spellings: dict[Term, str] = {}
    rows = TermCount.objects.filter(book__in=books).order_by("book", "pk")
    columns = "brought_by", "book", "source", "scope", "term", "first_day", "last_day", "count", "review"
    for brought_by, book, source, scope, text, first, last, count, review in rows.values_list(*columns):
        if brought_by not in imports:
            continue
        if review:
            reviews[book].append(review)
        else:
            term = book, source, key(text)
            spellings.setdefault(term, text)
            counts[term, scope][brought_by, (first, last) if first and last else None] += count
    sums: Counter[Term] = Counter()
    for (term, _scope), own in counts.items():
        sums[term] += count_once(own)
    for term, text, count in _keywords_in(reviews):
        spellings.setdefault(term, text)
        sums[term] = max(sums[term], count)  # A list of keywords may have come from these same reviews.
    return {term: (spellings[term], total) for term, total in sums.items()}


def _keywords_in(reviews: dict[int, list[str]]) -> Iterator[tuple[Term, str, int]]:
    if reviews:
        from recommenders.tags.reviews import review_keywords

        for book, language in list(Book.stored.filter(pk__in=list(reviews)).values_list("pk", "language")):
            for text, count in review_keywords(reviews[book], language):
                yield (book, ReaderTerm.Source.REVIEW.value, key(text)), text, count


def write_totals(terms: dict[Term, tuple[str, int]], staged: bool) -> None:
    rows = ((*term, *total, staged) for term, total in terms.items())
    insert_rows(ReaderTerm, ["book", "source", "key", "display", "count", "staged"], rows)


def books_counted_by(source: Import) -> list[int]:
    counted = TermCount.objects.filter(brought_by=source).values_list("book", flat=True).distinct()
    return sorted(filter(None, counted))


def stage_totals(books: list[int], imports: set[int]) -> dict[Term, tuple[str, int]]:
    """Stage these books' totals as they will be once `imports` are those in effect."""
    staged = totals(books, imports)
    with short_transaction():
        write_totals(staged, staged=True)
    return staged


def report_totals(source: Import, books: list[int], imports: set[int], report: Report) -> None:
    """Stage the totals, and say what each of the import's rows does to them."""
    after = stage_totals(books, imports)
    published = ReaderTerm.objects.filter(book__in=books).values_list("book", "source", "key", "count")
    before = {(book, vocabulary, folded): total for book, vocabulary, folded, total in published}
    known_reviews: set[tuple[int, str]] = set()
    changes: dict[int, list[tuple[str, int, int]]] = defaultdict(list)
    counted = TermCount.objects.filter(book__in=books).order_by("book", "pk")
    columns = "brought_by", "row", "book", "source", "term", "review"
    for brought_by, row, book, vocabulary, text, review in counted.values_list(*columns):
        if brought_by == source.pk and review:
            report.note(Outcome.UNCHANGED if (book, review) in known_reviews else Outcome.ADDED, row, shorten(review))
        elif brought_by == source.pk:
            term = book, vocabulary, key(text)
            changes[row].append((text, before.get(term, 0), after[term][1]))
        if review and brought_by in imports:
            known_reviews.add((book, review))
    for row, terms in changes.items():
        outcome = Outcome.UNCHANGED if all(old == new for _text, old, new in terms) else Outcome.CHANGED
        words = (f"{text}: {old} → {new}" if 0 < old != new else f"{text}: {new}" for text, old, new in terms)
        report.note(outcome if all(old for _text, old, _new in terms) else Outcome.ADDED, row, "; ".join(words))


def publish_totals(source: Import) -> None:
    """Put the staged totals in place of those of the books that this import speaks of."""
    ReaderTerm.objects.filter(book__in=TermCount.objects.filter(brought_by=source).values("book")).delete()
    ReaderTerm.stored.filter(staged=True).update(staged=False)
