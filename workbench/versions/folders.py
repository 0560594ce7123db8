"""A model version's files in storage."""

import hashlib
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.models import ModelVersion
from workbench.storage import fetch, fresh_name, store
from workbench.versions.learners import Trained

VALIDATION_FILE = "validation-scores.json"


class DamagedModel(UserError):
    """A version's files are not the ones that were written."""


def write_folder(version: ModelVersion, trained: Trained) -> None:
    """Put a model into storage, and describe its files on `version`, which is not yet saved."""
    version.folder, version.digests, version.size = fresh_name("models"), {}, 0
    with tempfile.TemporaryDirectory(prefix="headword-") as scratch:
        folder = Path(scratch)
        trained.save(folder)
        (folder / VALIDATION_FILE).write_text(json.dumps(trained.validation))
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            name = path.relative_to(folder).as_posix()
            version.digests[name] = _digest(path)
            version.size += path.stat().st_size
            store(path, f"{version.folder}/{name}")


@contextmanager
def checked_copy(version: ModelVersion, names: list[str] | None = None) -> Iterator[Path]:
    """A local copy of the version's files, each proved to be the one that was written."""
    with tempfile.TemporaryDirectory(prefix="headword-") as scratch:
        for name in names or version.digests:
            path = Path(scratch, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                fetch(f"{version.folder}/{name}", path)
            except FileNotFoundError:
                raise DamagedModel(_("The file %s is missing.") % name) from None
            if _digest(path) != version.digests[name]:
                raise DamagedModel(_("The file %s is truncated or corrupt.") % name)
        yield Path(scratch)


def validation_scores(version: ModelVersion) -> dict[str, float]:
    with checked_copy(version, [VALIDATION_FILE]) as folder:
        return json.loads((folder / VALIDATION_FILE).read_text())


def delete_folder(version: ModelVersion) -> None:
    for name in version.digests:
        default_storage.delete(f"{version.folder}/{name}")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
