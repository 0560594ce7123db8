"""Hostile and very large files, read by a process that cannot have more than 256 MB."""

import gzip
import io
import subprocess
import sys

import pytest
from rustpy_xlsxwriter import write_worksheet

from tests.support.files import edited, saved, workbook, zipped
from tests.support.onix import collateral, detail, message, message_21, product, text_content

MIB = 2**20
CAPPED_READER = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (256 * 2**20, 256 * 2**20))
from django.conf import settings
settings.configure(USE_I18N=False)
from ebooktags.formats import detect
from workbench.errors import UserError
try:
    with detect(sys.argv[1]).open(sys.argv[1]) as reading:
        print(sum(1 for record in reading), "records")
except UserError as error:
    print(error)
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")


def read_capped(path):
    return subprocess.run(
        [sys.executable, "-c", CAPPED_READER, path], capture_output=True, text=True, check=True
    ).stdout


def gzipped(start, repeated, times, end=b""):
    return gzip.compress(start) + gzip.compress(repeated) * times + gzip.compress(end)


def laughs():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return message_21(title="&e9;", subset=f' [<!ENTITY e0 "ha">{entities}]')


def shared_string_bomb():
    book = io.BytesIO()
    write_worksheet([{"id": "again"}] * 3000, book, dedupe_strings=True)
    return edited(book.getvalue(), "xl/sharedStrings.xml", lambda xml: xml.replace(b"again", b"x" * MIB))


BOMBS = {
    "gzip": (lambda: gzipped(b"id,title\n", b"1,a\n" * MIB, 1000), "times its size"),
    "zip": (lambda: zipped({"books.csv": b"0" * 60 * MIB}), "times its size"),
    "workbook": (lambda: edited(workbook(A=[["id"]]), "xl/styles.xml", lambda xml: b" " * 60 * MIB), "times its size"),
    "far corner": (lambda: workbook(Books={"A1": "id", "XFD1048576": "x"}), "far outside its table"),
    "shared string": (shared_string_bomb, "cannot be read as a workbook"),
    "endless line": (lambda: "id,title\n" + "x," * 10 * MIB, "longer than 2 MB"),
    "endless row": (lambda: "id,title\n" + '"a\n",' * 5 * MIB, "longer than 2 MB"),
    "nested entities": (laughs, "never read"),
    "long entity": (lambda: message_21(title="&e;" * 9999, subset=f' [<!ENTITY e "{"x" * 50_000}">]'), "never read"),
    "deep nesting": (lambda: message(product("<a>" * 100_000)), "broken"),
    "endless product": (lambda: message(product("<a/>" * 5 * MIB)), "record of more than"),
    "deep blurb": (lambda: message(product(detail() + collateral(text_content("&lt;div>" * 200_000)))), "1 records"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_does_no_harm(tmp_path, name):
    make, outcome = BOMBS[name]
    assert outcome in read_capped(saved(tmp_path, make()))


def test_a_feed_larger_than_memory_is_read(tmp_path):
    start, end = message("|").encode().split(b"|")
    blurb = " ".join(map(str, range(20_000)))
    one = product(detail() + collateral(text_content("Salt"), text_content(blurb, "14"))).encode()
    assert len(one) * 2600 > 256 * MIB
    path = tmp_path / "feed.xml"
    with path.open("wb") as file:
        file.writelines([start, *[one] * 2600, end])
    assert read_capped(path) == "2600 records\n"
    path.unlink()
