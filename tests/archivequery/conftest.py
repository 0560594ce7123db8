import pytest

from archivequery.imports import DESK
from archivequery.models import Archive
from tests.archivequery.lines import RULES
from tests.support import prints
from workbench.imports.verbs import import_now
from workbench.versions.training import train_now


@pytest.fixture
def archive(db):
    return Archive.objects.create(slug="prints", name="Prints")


@pytest.fixture
def load(archive, tmp_path):
    """`load("items", "id,title\\n1,富士")` imports text or bytes. The kinds are items, counts, terms and log."""

    def load_file(kind, content, name=None, into=archive, **options):
        path = tmp_path / (name or f"{kind}.txt")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return import_now(DESK, path, scope=str(into.pk), kind=kind, options={"rules": RULES} | options)

    return load_file


@pytest.fixture
def stocked(archive, load):
    """The archive with the items and clicks of `tests.support.prints`."""
    load("items", prints.ITEMS)
    load("counts", prints.COUNTS)
    return archive


@pytest.fixture
def train(archive, run_jobs):
    """Trains the archive's model, and prepares its queue as a worker then would."""

    def train_model():
        version = train_now("queries", str(archive.pk), {"epochs": 2, "hidden_units": 8})
        assert [job.error for job in run_jobs() if job.state != "done"] == []
        return version

    return train_model


@pytest.fixture
def trained(stocked, train):
    train()
    return stocked


@pytest.fixture
def public(client, archive):
    """`public("美人")` is what the public endpoint suggests."""

    def ask(query):
        reply = client.get(f"/public/{archive.slug}/suggestions", {"q": query})
        return [suggestion["text"] for suggestion in reply.json()["suggestions"]]

    return ask
