import io
from dataclasses import replace

import pytest

from ebooktags.formats import FORMATS_BY_NAME, BookRecord, Skipped, detect
from ebooktags.formats.books import write_books
from ebooktags.formats.text import plain_text
from tests.support.files import records_in, saved, workbook
from workbench.errors import UserError
from workbench.tables import write_template

ISBN = "9780306406157"


def test_a_german_publishers_spreadsheet(tmp_path):
    text = (
        "ISBN;Titel;Autor;Sprache;Erscheinungsjahr;Schlagwörter;Klappentext\r\n"
        '978-0-306-40615-7;Ebbe;Müller, Änne;Deutsch;01.03.2021;"Küste; Husum, Nordsee";"<p>Flut &amp; Watt</p>"\r\n'
    )
    assert records_in(saved(tmp_path, text, "cp1252")) == [
        BookRecord(
            row=2,
            isbn=ISBN,
            title="Ebbe",
            authors=("Müller, Änne",),
            language="de",
            year=2021,
            tags=("Küste", "Husum, Nordsee"),
            description="Flut & Watt",
        )
    ]


def test_blank_cells_and_failed_formulas_say_nothing(tmp_path):
    assert records_in(saved(tmp_path, "id,title,tags,year\nb1,#N/A,#NV,\n")) == [BookRecord(row=2, id="b1")]


def test_an_isbn_stored_as_a_number_is_whole(tmp_path):
    assert records_in(saved(tmp_path, workbook(Books=[["ISBN", "Title"], [int(ISBN), 1984]]))) == [
        BookRecord(row=2, isbn=ISBN, title="1984")
    ]


def test_an_id_that_is_an_isbn_13_counts_as_both(tmp_path):
    assert records_in(saved(tmp_path, "id\n978-0-306-40615-7\n")) == [BookRecord(2, ISBN, "978-0-306-40615-7")]


def test_a_destroyed_isbn_costs_the_row_unless_it_has_an_id(tmp_path):
    lost, kept, typo = records_in(saved(tmp_path, "id,isbn\n,9.78316E+12\nb2,9.78316E+12\n,9780306406158\n"))
    assert isinstance(lost, Skipped)
    assert (kept.id, kept.isbn, kept.warnings) == ("b2", None, (lost.reason,))
    assert typo.warnings == ("The ISBN 9780306406158 has a wrong check digit.",)


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["Ann Lee, Bo Ray", "Cy Fox"], ("Ann Lee", "Bo Ray")),
        (["Van Lee, Ann Marie", "Fox, Cy"], ("Van Lee, Ann Marie",)),
        (["Lee, Ann & Ray, Bo"], ("Lee, Ann", "Ray, Bo")),
        (["Lee & Sons", "Cy Fox; Bo Ray"], ("Lee & Sons",)),
    ],
)
def test_authors_are_split_as_their_column_suggests(tmp_path, cells, first):
    path = saved(tmp_path, "id,authors\n" + "".join(f'{n},"{cell}"\n' for n, cell in enumerate(cells)))
    assert records_in(path)[0].authors == first


def test_calibres_catalogue(tmp_path):
    text = (
        "id,title,authors,tags,isbn,identifiers,comments,pubdate,languages\n"
        f'"3","Tides","Ann Lee & Bo Ray","sea, moon","","isbn:{ISBN},amazon:B07XJ8C8F5","<div>Wet.</div>",'
        '"0101-01-01T00:00:00+00:00","eng"\n'
    )
    path = saved(tmp_path, text, "utf-8-sig")
    (book,) = records_in(path)
    assert detect(path).name == "calibre"
    assert (book.isbn, book.id, book.other_ids) == (ISBN, None, ("asin:B07XJ8C8F5",))
    assert (book.authors, book.tags) == (("Ann Lee", "Bo Ray"), ("sea", "moon"))
    assert (book.description, book.year, book.language, book.warnings) == ("Wet.", None, "en", ())


def test_two_calibre_libraries_do_not_share_their_book_numbers(tmp_path):
    header = "id,title,authors,identifiers,comments\n"
    (first,), (second,) = (
        records_in(saved(tmp_path, f"{header}1,{title},Ann Lee,,\n")) for title in ("Tides", "Dunes")
    )
    assert first.id != second.id


@pytest.mark.parametrize("file_type", ["csv", "xlsx"])
def test_an_export_imports_again_unchanged(tmp_path, file_type):
    book = BookRecord(
        row=2,
        isbn=ISBN,
        id="007",
        other_ids=("asin:B07XJ8C8F5", "proprietary:A-1", "Plain"),
        title="=Tides",
        authors=("Lee & Sons",),
        description="If a<b & R&D,\nthen -1.",
        categories=("Fiction, general",),
        year=-440,
        tags=("Paris, Texas",),
        tag_origins={"Paris, Texas": "accepted"},
    )
    stream = io.BytesIO()
    write_books(stream, file_type, [replace(book, hidden_keywords=("secret",))])
    assert records_in(saved(tmp_path, stream.getvalue())) == [book]


@pytest.mark.parametrize("file_type", ["csv", "xlsx"])
@pytest.mark.parametrize("name", ["books", "search_terms", "reviews"])
def test_each_template_is_recognised_and_imports(tmp_path, name, file_type):
    stream = io.BytesIO()
    write_template(stream, file_type, FORMATS_BY_NAME[name].columns)
    path = saved(tmp_path, stream.getvalue())
    (record,) = records_in(path)
    assert detect(path).name == name
    assert getattr(record, "book", record).isbn == ISBN


def test_books_need_something_to_know_them_by(tmp_path):
    with pytest.raises(UserError, match="“Id” or “ISBN”"):
        records_in(saved(tmp_path, "title\nTides\n"))


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("<p>One <i>two</i></p><p>three<br>four</p><script>alert(1)</script>", "One two\nthree\nfour"),
        ("&amp;lt;p&amp;gt;Fish &amp;amp;amp; chips&amp;lt;/p&amp;gt;", "Fish & chips"),
        ("If a<b and <Untitled> by R&D", "If a<b and <Untitled> by R&D"),
        ("facts&notes; more", "facts&notes; more"),
        ("First line\nSecond <i>line</i>", "First line\nSecond line"),
    ],
)
def test_blurbs_become_clean_text(text, plain):
    assert plain_text(text) == plain
