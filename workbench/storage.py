"""Files that web processes and workers share, through Django's storage API."""

import posixpath
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage


def fresh_name(folder: str) -> str:
    """A name that nothing in storage has, and in which no user's text takes part."""
    return f"{folder}/{uuid4().hex}"


def store(path: Path, name: str) -> str:
    with path.open("rb") as file:
        return default_storage.save(name, File(file))


def fetch(name: str, path: Path) -> None:
    with default_storage.open(name) as stored, path.open("wb") as file:
        shutil.copyfileobj(stored, file)


def stored_names(folder: str = "") -> Iterator[str]:
    """Every file in and below a folder."""
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (posixpath.join(folder, name) for name in files)
    for name in folders:
        yield from stored_names(posixpath.join(folder, name))


@contextmanager
def local_path(name: str) -> Iterator[Path]:
    """A stored file on this machine's disk, for readers that seek or map it."""
    if isinstance(default_storage, FileSystemStorage):
        yield Path(default_storage.path(name))
        return
    with tempfile.TemporaryDirectory(prefix="headword-") as folder:
        fetch(name, Path(folder, "file"))
        yield Path(folder, "file")
