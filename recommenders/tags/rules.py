"""What retailers forbid as a keyword: other authors and their titles, rank claims, promotions and programme names."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from recommenders import sparse
from recommenders.tags.books import Book
from recommenders.tags.shelves.reading import FACETS, facet_codes, series_of
from recommenders.tags.shelves.shelf import Shelf
from recommenders.tags.suggestions import Objection, ObjectionKind
from recommenders.text.keys import key
from recommenders.text.variants import plain_words

_WORDING = {
    ObjectionKind.RANK_CLAIM: r"""
        \w*best[ -]?sell\w* | top[ -]?(?:sell\w*|rated|ten|\d+) | (?:\#|no\.?[ ]?|nr\.?[ ]?|number[ ]|platz[ ])1
        | number[ ]one | most[ ]popular | best[ ](?:of[ ](?:\d{4}|the[ ]year)|books?|novels?|reads?|ever)
        | best[ ].+[ ]ever | meistverkauft\w* | verkaufsschlager | bestenliste | beste[rsn]?[ ](?:buch|bücher|roman\w*)
        | meilleures?[ ]ventes? | más[ ]vendidos? | più[ ]vendut[oi]""",
    # Free is a promotion on its own or beside a word for reading matter, but not in free will or gluten free.
    ObjectionKind.PROMOTION: r"""
        ^(?:free|cheap|sale|deals?|discount|bargains?|gratuit|günstig|reduziert|angebot)$ | freebies? | giveaways?
        | (?:^free|cheap|bargain|discounted)[ ](?!will|trade|market|speech|range|verse)
          (?:[\w-]+[ ]){0,2}(?:READING)
        | (?:READING)[ ]free$ | (?:kindle|for)[ ]free$ | on[ ]sale | special[ ]offer | limited[ ]time | available[ ]now
        | buy[ ]now | daily[ ]deals? | \d+[ ]?%[ ](?:off|rabatt) | (?:0[.,])?99[ ]?(?:cents?|c|p) | gratis\w*
        | kostenlos\w* | sonderangebot\w* | preisaktion\w* | schnäppchen""",
    ObjectionKind.RETAILER_PROGRAMME: r"""
        kindle\w* | kdp | prime[ ]reading | amazon[ ](?:prime|first[ ]reads) | audible | kobo[ ]plus | tolino | ^ku$""",
}
_READING = r"""
    (?:e-?|audio|cook)?books? | reads? | novels? | downloads? | kindle | pdf | epub | classics? | romances?
    | thrillers? | myster(?:y|ies) | fiction | fantasy | stories | horror | erotica | poetry | comics? | manga
    | westerns? | sci[ -]?fi | crime | biograph(?:y|ies) | krimis?"""
_PATTERNS = {
    kind: re.compile(rf"(?<!\w)(?:{pattern.replace('READING', _READING)})(?!\w)", re.VERBOSE)
    for kind, pattern in _WORDING.items()
}
_LONGEST_NAME = 4


class _Name(NamedTuple):
    """An author, title or series that a tag names."""

    objection: Objection
    #: The codes of the authors whose books may carry the tag.
    owners: frozenset[int]


class RetailerRules:
    def __init__(self, shelves: Iterable[Shelf]) -> None:
        self._shelves = list(shelves)
        self._names = lru_cache(maxsize=50_000)(self._find_names)

    def objection(self, book: Book, tag: str) -> Objection | None:
        if objection := _wording(tag):
            return objection
        for name in self._names(tag):
            own_words = plain_words(f"{book.title} {book.subtitle} {series_of(book)}")
            is_author = name.objection.kind is ObjectionKind.OTHER_AUTHOR
            if set(plain_words(name.objection.words)) <= set(
                plain_words(" ".join(book.authors)) if is_author else own_words
            ):
                continue
            if name.owners.isdisjoint(facet_codes("author", FACETS["author"](book)).tolist()):
                return name.objection
        return None

    def _find_names(self, tag: str) -> list[_Name]:
        words = plain_words(tag)
        runs = [words[start : start + n] for n in range(2, _LONGEST_NAME + 1) for start in range(len(words) - n + 1)]
        whole = " ".join(words)
        wanted = [("author", " ".join(sorted(run)), " ".join(run)) for run in runs]
        wanted += [("surname", whole, whole), ("title", whole, whole), ("title", whole.removesuffix(" series"), whole)]
        names = []
        for kind, name, written in dict.fromkeys(wanted):
            code = facet_codes(kind, [name])
            for shelf in self._shelves:
                if (group := int(sparse.find(shelf.members[kind].codes, code)[0])) < 0:
                    continue
                authors = shelf.members["author"]
                books = sparse.columns_of(shelf.members[kind].books, group)
                owners = np.array([group]) if kind == "author" else np.unique(authors.of_book[books].indices)
                if _is_a_name(shelf, kind, tag, np.union1d(books, authors.books[owners].indices), len(books)):
                    objection = ObjectionKind.OTHER_TITLE if kind == "title" else ObjectionKind.OTHER_AUTHOR
                    shown = tag if written == whole else written.title()
                    names.append(_Name(Objection(objection, shown), frozenset(authors.codes[owners].tolist())))
        return names


@lru_cache(maxsize=50_000)
def _wording(tag: str) -> Objection | None:
    for kind, pattern in _PATTERNS.items():
        if match := pattern.search(key(tag)):
            return Objection(kind, match[0])
    return None


def _is_a_name(shelf: Shelf, kind: str, tag: str, owners_books: np.ndarray, bearers: int) -> bool:
    """Tells Moby Dick from Machine Learning, and Tolkien from King: a name is used mostly on its owner's books."""
    several_words = len(plain_words(tag)) > 1
    if (term := shelf.terms.numbers.get(key(tag))) is None:
        return several_words and (kind == "author" or bearers == 1)
    tagged = int(np.count_nonzero(shelf.labels[owners_books].indices == term))
    if kind == "author":  # a full name is one, unless it is a common subject such as United States
        return shelf.totals["any"][term] < 20 + 10 * tagged
    inside = tagged + sum(np.count_nonzero(found[owners_books].indices == term) for found in shelf.mentioned.values())
    outside = sum(shelf.totals[total][term] for total in ("any", *shelf.mentioned)) - inside
    return bool(outside <= max(inside, 3) if several_words else tagged > 0 and 2 * outside <= inside)
