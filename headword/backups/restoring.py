import json
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from django.utils.translation import gettext as _

from headword.backups import APPS, FORMAT, MANIFEST
from recommenders.training import Progress
from workbench.database import insert_rows
from workbench.errors import UserError
from workbench.imports.verbs import abandon
from workbench.installation import ensure_installed, migration_lock
from workbench.jobs.queueing import close_unfinished
from workbench.models import Import, Job

#: Fields whose values JSON holds in another form than the database does.
CONVERTED = (models.DateField, models.JSONField, models.BinaryField)


def restore(path: Path, progress: Progress) -> None:
    """Fill an empty installation from a backup: wholly, or not at all."""
    try:
        with zipfile.ZipFile(path) as backup, migration_lock():
            if MANIFEST not in backup.namelist() or backup.testzip():
                raise zipfile.BadZipFile
            manifest = json.loads(backup.read(MANIFEST))
            schema = _build_schema(manifest)
            with transaction.atomic():
                _load_tables(backup, manifest["tables"], schema, progress)
                _load_files(backup)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise UserError(_("%s is not a Headword backup, or is damaged. Nothing was restored.") % path) from error
    ensure_installed()
    _end_interrupted_work()


def _build_schema(manifest: dict[str, Any]) -> Apps:
    """Give the database the tables that it had when the backup was made."""
    executor = MigrationExecutor(connection)
    wanted = [(app, name) for app, name in manifest["migrations"]]
    if manifest["format"] > FORMAT or not set(wanted) <= set(executor.loader.graph.nodes):
        raise UserError(_("This backup is from a later release of Headword. Upgrade first."))
    applied = {key for key in executor.loader.applied_migrations if key[0] in APPS}
    if not applied <= set(wanted) or (applied and _is_in_use()):
        raise UserError(_("This installation is not empty. Restore into a new HEADWORD_HOME or database."))
    return executor.migrate(list({app: (app, name) for app, name in sorted(wanted)}.values())).apps  # each app's last


def _is_in_use() -> bool:
    """Data comes from a person or from a job."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM workbench_user UNION SELECT 1 FROM workbench_job")
        return cursor.fetchone() is not None


def _load_tables(backup: zipfile.ZipFile, tables: dict[str, list[str]], schema: Apps, progress: Progress) -> None:
    loaded = [schema.get_model(label) for label in tables]
    with connection.cursor() as cursor:
        for model in loaded:  # migrations leave a few default rows
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        for done, (model, columns) in enumerate(zip(loaded, tables.values(), strict=True)):
            progress(done / len(loaded), str(model._meta.verbose_name_plural))
            insert_rows(model, columns, _rows(backup, model, columns))
        for statement in connection.ops.sequence_reset_sql(no_style(), loaded):
            cursor.execute(statement)


def _rows(backup: zipfile.ZipFile, model: type[models.Model], columns: list[str]) -> Iterator[list[Any]]:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    converted = [(place, fields[name]) for place, name in enumerate(columns) if isinstance(fields[name], CONVERTED)]
    with backup.open(f"tables/{model._meta.label_lower}.jsonl") as lines:
        for row in map(json.loads, lines):
            for place, field in converted:
                row[place] = field.get_db_prep_save(field.to_python(row[place]), connection)
            yield row


def _load_files(backup: zipfile.ZipFile) -> None:
    for member in backup.namelist():
        if member.startswith("files/"):
            name = member.removeprefix("files/")
            default_storage.delete(name)  # an interrupted restore may have left it
            with backup.open(member) as file:
                default_storage.save(name, File(file))


def _end_interrupted_work() -> None:
    """Jobs that were under way have no process here, and uploads are not backed up."""
    interrupted = list(Job.objects.active())
    error = _("This job had not ended when the backup was made.")
    Job.objects.active().update(state=Job.State.FAILED, error=error, finished_at=timezone.now())
    for job in interrupted:
        close_unfinished(job)
    for source in Import.objects.filter(state=Import.State.PREVIEW):
        abandon(source)
