"""What a Product says about its book."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from ebooktags.formats.identifiers import check_digit_warnings, is_asin, isbn_or_none
from ebooktags.formats.markup import Element, inner_markup, line_of
from ebooktags.formats.onix.dialects import Dialect, dialect_of, parse
from ebooktags.formats.onix.keywords import HIDDEN, PUBLIC, read_keywords, subjects
from ebooktags.formats.records import BookRecord, OnixProduct, Skipped
from ebooktags.formats.text import language_code, plain_text

UPDATE, DELETE, TESTS = "04", "05", ("88", "89")

_ID_SCHEMES = {"01": "proprietary", "02": "isbn", "03": "gtin", "04": "upc", "06": "doi", "15": "isbn", "22": "urn"}
_CATEGORY_PREFIXES = {"10": "", "93": "Thema ", "26": "Warengruppe "}
# Video, trade-only material and merchandise. ZZ is what distributors send when they do not know.
_NOT_A_BOOK = re.compile(r"[VX][A-Z]|Z[A-Y]")
_YEAR = re.compile(r"[12]\d{3}", re.ASCII)


def _identifiers(onix: Dialect, product: Element) -> tuple[str | None, tuple[str, ...]]:
    """The product's own ISBN, never a related product's, and its other identifiers."""
    given = [
        (onix.text(entry, "ProductIDType").zfill(2), onix.text(entry, "IDValue"))
        for entry in onix.children(product, "ProductIdentifier")
    ]
    given += [("03", onix.text(product, "EAN13")), ("02", onix.text(product, "ISBN"))]
    isbns = {value: isbn_or_none(value) for code in ("15", "03", "02") for own, value in given if own == code and value}
    others = (
        f"{'asin' if code == '01' and value[0] == 'B' and is_asin(value) else _ID_SCHEMES.get(code, code)}:{value}"
        for code, value in given
        if value and not isbns.get(value)
    )
    return next(filter(None, isbns.values()), None), tuple(dict.fromkeys(others))


def _wording(onix: Dialect, title: Element | None) -> str:
    prefix, rest = onix.text(title, "TitlePrefix"), onix.text(title, "TitleWithoutPrefix")
    joined = prefix + rest if prefix.endswith(("'", "’")) else f"{prefix} {rest}".strip()
    whole = (onix.text(title, name) for name in ("TitleText", "DistinctiveTitle", "TitleOfSeries"))
    return plain_text(next(filter(None, whole), joined))


def _title_elements(onix: Dialect, parent: Element | None, *levels: str) -> Iterator[Element]:
    for title in onix.pick(parent, "TitleDetail", "TitleType", "01", "00", "10"):
        yield from onix.pick(title, "TitleElement", "TitleElementLevel", *levels)


def _titles(onix: Dialect, detail: Element | None) -> tuple[str, str, str]:
    """Title, subtitle and series."""
    if onix.has_blocks:
        own = [*_title_elements(onix, detail, "01"), *_title_elements(onix, detail, "02", "03")]
        parents = [*onix.children(detail, "Collection"), detail]
        series = [title for parent in parents for title in _title_elements(onix, parent, "02")]
    else:
        own = [*onix.pick(detail, "Title", "TitleType", "01"), detail, *onix.children(detail, "Title")]
        series = [part for one in onix.children(detail, "Series") for part in (one, *onix.children(one, "Title"))]
    title, holder = next(((text, holder) for holder in own if (text := _wording(onix, holder))), ("", None))
    series_title = next(filter(None, (_wording(onix, holder) for holder in series)), "")
    return title, plain_text(onix.text(holder, "Subtitle")), series_title


def _name(onix: Dialect, contributor: Element) -> str:
    """The fullest form of the name, in natural order where that is given."""
    parts = ("NamesBeforeKey", "PrefixToKey", "KeyNames", "NamesAfterKey", "SuffixToKey")
    joined = " ".join(filter(None, (onix.text(contributor, part) for part in parts)))
    forms = [onix.text(contributor, "PersonName"), joined, onix.text(contributor, "PersonNameInverted")]
    forms += [onix.text(contributor, "CorporateName"), onix.text(contributor, "CorporateNameInverted")]
    surname = onix.text(contributor, "KeyNames")
    return next((form for form in forms if form and form != surname), surname)


def _authors(onix: Dialect, detail: Element | None) -> tuple[str, ...]:
    """The authors in their stated order. Editors and translators are not authors."""
    authors = [
        contributor
        for contributor in onix.children(detail, "Contributor")
        if "A01" in map(line_of, onix.children(contributor, "ContributorRole"))
    ]
    authors.sort(key=lambda author: (onix.text(author, "SequenceNumber") or "999").zfill(9))
    return tuple(dict.fromkeys(filter(None, (plain_text(_name(onix, author)) for author in authors))))


def _description(onix: Dialect, product: Element) -> str:
    if onix.has_blocks:
        contents = onix.pick(onix.child(product, "CollateralDetail"), "TextContent", "TextType", "03", "02")
        # Audience 01 is for named recipients only.
        texts = [onix.child(content, "Text") for content in contents if onix.text(content, "ContentAudience") != "01"]
    else:
        long, short = (onix.pick(product, "OtherText", "TextTypeCode", *codes) for codes in (("01", "03"), ("02",)))
        texts = [onix.child(other, "Text") for other in long] + [onix.child(product, "MainDescription")]
        texts += [onix.child(other, "Text") for other in short] + [onix.child(product, "Annotation")]
    return next(filter(None, (plain_text(inner_markup(text)) for text in texts if text is not None)), "")


def _categories(onix: Dialect, detail: Element | None) -> tuple[str, ...]:
    found = [onix.text(detail, "BASICMainSubject")]
    for scheme, prefix in _CATEGORY_PREFIXES.items():
        for subject in sorted(subjects(onix, detail, scheme), key=lambda one: onix.child(one, "MainSubject") is None):
            code = onix.text(subject, "SubjectCode")
            found.append(prefix + code if code else onix.text(subject, "SubjectHeadingText"))
    return tuple(dict.fromkeys(filter(None, found)))


def _language(onix: Dialect, detail: Element | None, header: str) -> str | None:
    stated = [onix.text(one, "LanguageCode") for one in onix.pick(detail, "Language", "LanguageRole", "01")]
    code = next(filter(None, stated), "") or onix.text(detail, "LanguageOfText")
    return language_code(code or (onix.text(parse(header), "DefaultLanguageOfText") if header else ""))


def _publisher(onix: Dialect, detail: Element | None) -> str:
    publishers = [*onix.pick(detail, "Publisher", "PublishingRole", "01", "00"), detail]
    names = [onix.text(publisher, "PublisherName") for publisher in publishers]
    names += [onix.text(imprint, "ImprintName") for imprint in (*onix.children(detail, "Imprint"), detail)]
    return plain_text(next(filter(None, names), ""))


def _year(onix: Dialect, detail: Element | None) -> int | None:
    dates = onix.pick(detail, "PublishingDate", "PublishingDateRole", "01", "19", "11")
    texts = [onix.text(date, "Date") for date in dates]
    texts += [onix.text(detail, name) for name in ("PublicationDate", "YearFirstPublished", "CopyrightYear")]
    return next((int(found[0]) for text in texts if (found := _YEAR.match(text))), None)


def book_of(product: Element, original: OnixProduct, row: int) -> BookRecord | Skipped:
    onix = dialect_of(original.release, product)
    notification = onix.text(product, "NotificationType").zfill(2)
    reference = onix.text(product, "RecordReference") or None
    isbn, other_ids = _identifiers(onix, product)
    detail = onix.block(product, "DescriptiveDetail")
    title, subtitle, series = _titles(onix, detail)

    def skip(reason: str) -> Skipped:
        name = isbn or reference
        return Skipped(row, f"{name[:60]}: {reason}" if name else reason)

    if notification in TESTS:
        return skip(_("It is a test record."))
    if not (isbn or reference):
        return skip(_("The product has neither an ISBN nor a record reference."))
    if notification == DELETE:
        return BookRecord(row, isbn, reference, other_ids, withdrawn=True)
    if _NOT_A_BOOK.fullmatch(form := onix.text(detail, "ProductForm")):
        return skip(_("Its product form, %s, is not a book.") % form)
    is_update = notification == UPDATE
    if not (title or is_update):
        return skip(_("The product has no title."))

    if onix.has_blocks:
        lists_subjects = detail is not None
    else:
        lists_subjects = not is_update or bool(subjects(onix, detail, PUBLIC, HIDDEN))
    publishing = onix.block(product, "PublishingDetail")
    return BookRecord(
        row=row,
        isbn=isbn,
        id=reference,
        other_ids=other_ids,
        title=title or None,
        subtitle=subtitle or None,
        authors=_authors(onix, detail) or None,
        description=_description(onix, product) or None,
        series=series or None,
        categories=_categories(onix, detail) or None,
        language=_language(onix, detail, original.header if title else ""),
        publisher=_publisher(onix, publishing) or None,
        year=_year(onix, publishing),
        tags=read_keywords(onix, detail, PUBLIC) if lists_subjects else None,
        hidden_keywords=read_keywords(onix, detail, HIDDEN) if lists_subjects else None,
        withdrawn=None if is_update else False,
        onix=original,
        is_block_update=is_update,
        warnings=tuple(check_digit_warnings(isbn)),
    )
