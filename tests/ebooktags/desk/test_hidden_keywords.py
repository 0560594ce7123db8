"""ONIX scheme B2 on the book page."""

from ebooktags.decisions.tags import add
from ebooktags.suggesting.suggestions import Asking, offer_for
from tests.ebooktags.catalogue import book, load
from tests.support.onix import detail, message, product, subject


def load_book(hidden):
    load(message(product(detail(subject("sea") + subject(hidden, "B2")))))
    return book("quay-1")


def test_a_hidden_keyword_is_marked_and_neither_copied_nor_metered(editor, client_of):
    tides = load_book("Moby Dick")
    add(tides, "moby dick", editor)
    page = client_of(editor).get(tides.get_absolute_url())
    assert 'data-copy="sea"' in page.text
    assert (page.context["hidden"], page.context["meter"].packing.packed) == (["moby dick"], ("sea",))


def test_a_variant_of_a_hidden_keyword_is_not_suggested(db):
    tides = load_book("Moby Dick; harpoon")
    load("book,term,count\nquay-1,moby-dick,40\nquay-1,harpoons,30\nquay-1,whaling,20")
    suggested = {suggestion.tag for suggestion in offer_for(tides, Asking()).suggestions}
    assert suggested & {"moby-dick", "harpoons", "whaling"} == {"whaling"}
