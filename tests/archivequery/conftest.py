import pytest

from archivequery.imports import DESK
from archivequery.models import Archive
from workbench.imports.verbs import import_now


@pytest.fixture
def archive(db):
    return Archive.objects.create(slug="prints", name="Prints")


@pytest.fixture
def load(archive, tmp_path):
    """`load("items", "id,title\\n1,富士")` imports text or bytes. The kinds are items, counts, terms and log."""
    rules = {"search_params": ["keyword"], "item_urls": ["/item?id={id}"]}

    def load_file(kind, content, name=None, into=archive, **options):
        path = tmp_path / (name or f"{kind}.txt")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return import_now(DESK, path, scope=str(into.pk), kind=kind, options={"rules": rules} | options)

    return load_file
