import random

import pytest
from django.core.files.base import ContentFile

from workbench.database_storage import CHUNK_BYTES, DatabaseStorage

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("size", [0, 10, CHUNK_BYTES, CHUNK_BYTES + 1])
def test_a_file_comes_back_as_it_went_in(size):
    storage, data = DatabaseStorage(), random.Random(size).randbytes(size)

    with storage.open(storage.save("models/a/weights", ContentFile(data))) as file:
        assert (file.size, file.read()) == (size, data)


def test_files_are_listed_and_deleted():
    storage = DatabaseStorage()
    for name in ("models/a/weights", "models/notes", "models-old/b"):
        storage.save(name, ContentFile(b"data"))
    assert storage.listdir("models") == (["a"], ["notes"])

    storage.delete("models/notes")

    with pytest.raises(FileNotFoundError):
        storage.open("models/notes")
