import pytest

from tests.ebooktags.catalogue import EMMA, book, load, tags, terms
from workbench.errors import UserError

pytestmark = pytest.mark.django_db


def test_a_german_programme_list_needs_no_correction():
    sheet = (
        "Herbstprogramm;;;;;;\r\n;;;;;;\r\nArt.-Nr.;ISBN-Nr.;Titel;Autor*innen;Sprache;ET;Schlagwörter\r\n"
        f'a;{EMMA},00;Mord im Watt;Böhm, Jürgen;Deutsch;01.09.2026;"Krimi; Husum, Nordfriesland"\r\n'
        'b;;Märchen der Küste;Grimm, Anna;und;;"Märchen\nSagen\nKüste"\r\n'
    )
    assert load(sheet.encode("cp1252")).counts == {"added": 2}
    assert (book("a").isbn, book("a").authors, book("a").year) == (EMMA, "Böhm, Jürgen", 2026)
    assert (book("a").language, book("b").language) == ("de", "")
    assert (tags("a"), tags("b")) == (["Krimi", "Husum, Nordfriesland"], ["Märchen", "Sagen", "Küste"])


def test_a_report_counts_once_whatever_the_case_of_its_match_types():
    load("id,title\na,Emma")
    for match_type in ("BROAD", "Broad"):
        load(f"Campaign Name,Match Type,Customer Search Term,Clicks\nSpring,{match_type},regency,7", book=book("a").pk)
    assert terms("a") == {"regency": 7}


def test_a_mistyped_correction_is_refused_instead_of_leaving_the_column_out():
    with pytest.raises(UserError, match=r"“tagz”.*, tags,"):
        load("id,title,words\na,Emma,wit", columns={"tagz": "words"})
