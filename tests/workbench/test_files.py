import gzip
import random
import zipfile

import pytest

from tests.support.files import saved, workbook, zipped
from workbench.errors import UserError
from workbench.files import MIB, open_file, open_files

TEXT = b"id,title\n1,Tides\n"


def content_of(path):
    with open_file(path) as stream:
        return stream.read()


@pytest.mark.parametrize(
    "content",
    [TEXT, gzip.compress(TEXT), zipped({"a/books.csv": TEXT, "__MACOSX/._books.csv": "x", "cover.jpg": "x"})],
    ids=["plain", "gzip", "zip"],
)
def test_content_decides_how_a_file_is_unpacked(tmp_path, content):
    assert content_of(saved(tmp_path, content)) == TEXT


def test_a_workbook_is_left_whole(tmp_path):
    book = workbook(Books=[["id"]])
    assert content_of(saved(tmp_path, book)) == book


def test_a_zip_of_several_files_is_read_in_order_or_refused_by_name(tmp_path):
    path = saved(tmp_path, zipped({"b.log": "2", "a.log": "1"}))
    assert [(stream.member, stream.read()) for stream in open_files(path)] == [("a.log", b"1"), ("b.log", b"2")]
    with pytest.raises(UserError, match=r"a\.log, b\.log"):
        content_of(path)


def test_progress_follows_the_packed_file(tmp_path):
    with open_file(saved(tmp_path, gzip.compress(random.Random(0).randbytes(4 * MIB), 1))) as stream:
        stream.read(2 * MIB)
        assert 0.45 < stream.progress < 0.6
        stream.read()
        assert stream.progress == 1


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (gzip.compress(TEXT)[:-6], "damaged"),
        (zipped({"a.csv": TEXT})[:-30], "damaged"),
        (zipped({"cover.jpg": "x"}), "no data file"),
        (zipped({"a.csv": TEXT}, zipfile.ZIP_BZIP2), "compression method"),
        (zipped({str(number): "" for number in range(10_001)}), "more than 10000 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_archive_is_refused_with_the_reason(tmp_path, content, reason):
    with pytest.raises(UserError, match=reason):
        content_of(saved(tmp_path, content))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"absent\.csv"):
        content_of(tmp_path / "absent.csv")


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "sparse").open("wb") as file:
        file.truncate(17 * 2**30)
    with pytest.raises(UserError, match="more than 16 GB"):
        content_of(tmp_path / "sparse")
