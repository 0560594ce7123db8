import base64
import io
import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils import timezone

from headword.backups import APPS, FORMAT, LEFT_OUT, MANIFEST
from recommenders.training import Progress
from workbench.storage import stored_names


def back_up(path: Path, progress: Progress) -> None:
    """Write a backup while people keep working. An earlier file at `path` is replaced only by a whole one."""
    models = [model for app in APPS for model in apps.get_app_config(app).get_models()]
    models = [model for model in models if model._meta.label_lower not in LEFT_OUT]
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, "backup")
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as backup, _one_moment():
            applied = sorted(key for key in MigrationRecorder(connection).applied_migrations() if key[0] in APPS)
            _write_files(backup)  # first, before a training run can prune them
            tables = {}
            for done, model in enumerate(models):
                progress(done / len(models), str(model._meta.verbose_name_plural))
                tables[model._meta.label_lower] = _write_table(backup, model)
            manifest = {"format": FORMAT, "made_at": timezone.now(), "migrations": applied, "tables": tables}
            backup.writestr(MANIFEST, json.dumps(manifest, default=_as_text))
        draft.replace(path)


@contextmanager
def _one_moment() -> Iterator[None]:
    """Every query inside sees the same state of the database, and no writer waits."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
        else:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def _write_files(backup: zipfile.ZipFile) -> None:
    for name in stored_names():
        if not name.startswith("uploads/"):  # unread logs hold visitors' addresses
            with (
                suppress(FileNotFoundError),
                default_storage.open(name) as stored,
                backup.open(f"files/{name}", "w", force_zip64=True) as member,
            ):
                shutil.copyfileobj(stored, member)


def _write_table(backup: zipfile.ZipFile, model: type[Model]) -> list[str]:
    columns = [field.attname for field in model._meta.concrete_fields]
    encode = json.JSONEncoder(default=_as_text, ensure_ascii=False, separators=(",", ":")).encode
    member = backup.open(f"tables/{model._meta.label_lower}.jsonl", "w", force_zip64=True)
    with io.TextIOWrapper(member, encoding="utf-8", newline="\n") as lines:
        lines.writelines(encode(row) + "\n" for row in model._base_manager.values_list(*columns).iterator(500))
    return columns


def _as_text(value: Any) -> str:
    """The forms that fields' `to_python` reads back."""
    return value.isoformat() if isinstance(value, date) else base64.b64encode(value).decode()
