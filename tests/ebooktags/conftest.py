from pathlib import Path

import pytest

import headword
from ebooktags.models import Book
from tests.ebooktags.catalogue import book, load
from workbench.models import Role, User
from workbench.versions.training import train_now

SAMPLE = Path(headword.__file__).parent / "demo" / "data"
THREE_BOOKS = """id,title,authors,publisher,description,tags
emma,Emma,Jane Austen,Murray,A matchmaker meddles in village life. The matchmaker is wrong.,romance; regency; humour
boat,Three Men in a Boat,Jerome K. Jerome,Arrowsmith,A boating holiday on the Thames.,humor; travel
drac,Dracula,Bram Stoker,Constable,A vampire count leaves Transylvania for London.,
"""


@pytest.fixture
def colleague(db):
    return User.objects.create_user("colleague", role=Role.EDITOR)


@pytest.fixture
def emma(db):
    """One of three books, with no model."""
    load(THREE_BOOKS)
    return book("emma")


@pytest.fixture
def sample(db):
    """The sample catalogue with its search terms, and a model that has learnt from it. Gives an untagged book."""
    load((SAMPLE / "books.csv").read_bytes())
    load((SAMPLE / "search_terms.csv").read_bytes())
    train_now("tags")
    return Book.objects.get(title="The Hound of the Baskervilles")
