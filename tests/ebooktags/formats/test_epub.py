import zipfile

import pytest

from ebooktags.formats import BookRecord
from tests.support.files import records_in, saved, zipped
from workbench.errors import UserError

CONTAINER = (
    '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
    '<rootfiles><rootfile full-path="text/book.opf"/></rootfiles></container>'
)
EPUB_3 = """
<dc:identifier id="own">urn:uuid:6f1c0c9e-2b1d-4c53-9d0e-3f6f5a1f0c11</dc:identifier>
<dc:title id="sub">A Life</dc:title><meta refines="#sub" property="title-type">subtitle</meta>
<dc:title id="main">Tides</dc:title><meta refines="#main" property="title-type">main</meta>
<dc:creator>Ann Lee</dc:creator>
<dc:creator id="art">Bo Ray</dc:creator><meta refines="#art" property="role">ill</meta>
<dc:subject>sea</dc:subject><dc:subject>Paris, Texas</dc:subject>
<dc:subject id="code">FICTION / Sea Stories</dc:subject>
<meta refines="#code" property="authority">BISAC</meta><meta refines="#code" property="term">FIC047000</meta>
<dc:description>&lt;p&gt;Salt.&lt;/p&gt;</dc:description><dc:language>en-GB</dc:language><dc:date>2021-03-01</dc:date>
<meta property="belongs-to-collection">Coasts</meta>"""
TIDES = BookRecord(
    row=1,
    id="6f1c0c9e-2b1d-4c53-9d0e-3f6f5a1f0c11",
    title="Tides",
    subtitle="A Life",
    authors=("Ann Lee",),
    description="Salt.",
    series="Coasts",
    categories=("FIC047000",),
    language="en",
    year=2021,
    tags=("sea", "Paris, Texas"),
)


def package(metadata):
    return (
        '<package xmlns="http://www.idpf.org/2007/opf" unique-identifier="own"><metadata '
        f'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:opf="http://www.idpf.org/2007/opf">{metadata}</metadata>'
        "</package>"
    )


def epub(name="text/book.opf"):
    members = {"mimetype": "application/epub+zip", "META-INF/container.xml": CONTAINER, name: package(EPUB_3)}
    return zipped(members, zipfile.ZIP_STORED)


@pytest.mark.parametrize(
    "content", [package(EPUB_3), epub(), zipped({"tides.epub": epub()})], ids=["opf", "epub", "zip"]
)
def test_several_titles_and_subjects_and_no_isbn(tmp_path, content):
    assert records_in(saved(tmp_path, content)) == [TIDES]


def test_an_epub_2_package_from_calibre(tmp_path):
    metadata = """
    <dc:identifier opf:scheme="calibre" id="own">12</dc:identifier>
    <dc:identifier opf:scheme="ISBN">0-306-40615-2</dc:identifier><dc:title>Tides</dc:title>
    <dc:creator opf:role="trl">Cy Fox</dc:creator><dc:date>0101-01-01T00:00:00+00:00</dc:date>
    <meta name="calibre:series" content="Coasts"/>"""
    assert records_in(saved(tmp_path, package(metadata))) == [
        BookRecord(row=1, isbn="9780306406157", title="Tides", series="Coasts")
    ]


def test_an_epub_without_its_package_is_refused(tmp_path):
    with pytest.raises(UserError, match="no package file"):
        records_in(saved(tmp_path, epub("elsewhere.opf")))


def test_real_packages(shared_data):
    books = [records_in(path)[0] for path in sorted((shared_data / "formats" / "epub").glob("*.opf"))]
    assert [(book.title, book.authors[0], book.isbn) for book in books] == [
        ("Children's Literature", "Charles Madison Curry", None),
        ("The Castle", "Franz Kafka", None),
        ("草枕", "夏目 漱石", None),
    ]
