import csv
import io

import pytest

from benchmarks.simulated import write_books
from headword.demo.loading import DATA


@pytest.fixture
def stocked(installation):
    """An installation that has the sample books."""
    installation.run("import_books", DATA / "books.csv")
    return installation


@pytest.fixture(scope="session")
def many_books(tmp_path_factory):
    """Enough simulated books for an import to be interrupted."""
    return write_books(tmp_path_factory.mktemp("books") / "many.csv", 8000)


@pytest.fixture
def exported():
    """An installation's books, as its export gives them."""
    return lambda site: list(csv.DictReader(io.StringIO(site.run("export_books", "--format", "csv").stdout)))
