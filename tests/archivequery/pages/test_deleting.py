import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from archivequery.deletion import delete_archive
from archivequery.desk.decisions import approve
from archivequery.desk.refresh import queue_refresh
from archivequery.imports import DESK
from archivequery.models import Archive, Click, Decision, Entry, Item
from workbench.errors import UserError
from workbench.imports.verbs import upload
from workbench.models import Import, ModelVersion


def test_an_archive_goes_with_all_that_is_its_own_and_nothing_else(trained, load, admin, client_of):
    other = Archive.objects.create(slug="maps", name="Maps")
    kept = load("items", "id,title\n1,Edo\n", into=other)
    approve(trained, admin, "美人", "北斎")
    waiting = upload(DESK, str(trained.pk), ContentFile(b"192.0.2.1 - -", "access.log"), admin)
    version = ModelVersion.objects.get()
    files = [waiting.upload, *(f"{version.folder}/{name}" for name in version.digests)]
    assert all(map(default_storage.exists, files))

    client = client_of(admin)
    client.post("/archives/prints/delete/", {"slug": "maps"})
    assert Archive.objects.count() == 2
    client.post("/archives/prints/delete/", {"slug": "prints"})

    assert (Archive.objects.get(), Import.objects.get(), Item.objects.get().title) == (other, kept, "Edo")
    assert not any(model.objects.exists() for model in (Click, Decision, Entry, ModelVersion))
    assert not any(map(default_storage.exists, files))
    assert client.get("/public/prints/suggestions").status_code == 404
    assert client.get("/console/").status_code == 200


def test_an_archive_is_not_deleted_from_under_a_job(trained, admin):
    queue_refresh(trained)
    with pytest.raises(UserError, match="Prepare the queue"):
        delete_archive(trained, admin)
    assert trained.items.exists()
