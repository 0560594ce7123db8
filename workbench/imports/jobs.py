"""The jobs that import a file and withdraw an import."""

from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.db import DatabaseError
from django.utils.translation import gettext as _

from workbench.imports.importers import IMPORTERS
from workbench.imports.report import Report
from workbench.jobs.kinds import job_kind
from workbench.jobs.run import Run
from workbench.models import Import, Job
from workbench.storage import local_path
from workbench.versions.training import retrain_after_change


def delete_upload(source: Import) -> None:
    """Delete our copy. Logs hold visitors' addresses, so no upload is kept once it has been read."""
    if source.upload:
        default_storage.delete(source.upload)
        source.upload = ""
        source.save(update_fields=["upload"])


def _give_up(job: Job) -> None:
    source = Import.objects.get(pk=job.arguments["import_id"])
    Import.objects.filter(pk=source.pk, state=Import.State.PENDING).update(state=Import.State.FAILED, job=job)
    delete_upload(source)


def _discard_leftovers(source: Import) -> None:
    """Clear what this desk's failed or killed imports staged. Only the holder of the desk's lock may."""
    for other in Import.objects.filter(desk=source.desk, scope=source.scope, has_leftovers=True):
        IMPORTERS[source.desk].discard(other)
        Import.objects.filter(pk=other.pk).update(has_leftovers=False)


@job_kind("import", clean_up=_give_up, can_retry=False)
def import_job(run: Run, import_id: int, local_file: str = "") -> dict[str, Any]:
    """Read our copy of an upload or, for a command, the user's own `local_file`, which is never deleted."""
    source = Import.objects.get(pk=import_id)
    importer = IMPORTERS[source.desk]
    if source.state == Import.State.PENDING:  # else a killed attempt got as far as publishing
        _discard_leftovers(source)
        Import.objects.filter(pk=source.pk).update(has_leftovers=True, job=run.job)
        try:
            with nullcontext(Path(local_file)) if local_file else local_path(source.upload) as path:
                importer.load(source, path, run, Report())
        except BaseException:
            # If this fails too, the next import clears up. A job that was handed on is no longer ours to clear.
            with suppress(DatabaseError):
                if run.row().exists():
                    _discard_leftovers(source)
            raise
    delete_upload(source)
    if counts := ", ".join(f"{rows:,} {label.lower()}" for _outcome, label, rows in source.tally if rows):
        run.log(f"{source.name}: {counts}.")
    if not local_file:
        retrain_after_change(importer.learner, source.scope, source.created_by)
    return {"url": source.get_absolute_url()}


@job_kind("withdraw_import")
def withdrawal_job(run: Run, import_id: int) -> dict[str, Any]:
    source = Import.objects.get(pk=import_id)
    importer = IMPORTERS[source.desk]
    if source.state == Import.State.PUBLISHED:
        _discard_leftovers(source)
        importer.withdraw(source, run)
    run.log(_("%s is withdrawn.") % source.name)
    retrain_after_change(importer.learner, source.scope, run.job.created_by)
    return {"url": source.get_absolute_url()}
