"""Upload, preview, import and withdraw, for pages, the API and commands alike."""

from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.http import QueryDict
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.imports.importers import IMPORTERS, Preview
from workbench.imports.jobs import delete_upload, import_job, withdrawal_job
from workbench.jobs.execution import run_now
from workbench.jobs.kinds import JobKind
from workbench.jobs.queueing import Order, enqueue, launch
from workbench.jobs.run import Watcher
from workbench.models import Import, Job, User
from workbench.storage import fresh_name, local_path

PREVIEW_LIFETIME = timedelta(hours=6)


def lock_of(desk: str, scope: str) -> str:
    """Held by whatever job writes this desk's imported data."""
    return f"import:{desk}:{scope}"


def upload(desk: str, scope: str, file: File, user: User | None) -> Import:
    """Keep a copy of a file until its import is confirmed."""
    if not file.size:
        raise UserError(_("%s is empty.") % file.name)
    if file.size > settings.MAX_UPLOAD_BYTES:
        raise UserError(_("Uploads are limited to %s.") % filesizeformat(settings.MAX_UPLOAD_BYTES))
    stored = default_storage.save(fresh_name("uploads"), file)
    return Import.objects.create(desk=desk, scope=scope, name=file.name or "", upload=stored, created_by=user)


def preview(source: Import, corrections: QueryDict | None = None) -> Preview:
    """Look into an upload, and remember what it seems to hold."""
    with local_path(source.upload) as path:
        shown = IMPORTERS[source.desk].preview(source, path, corrections)
    Import.objects.filter(pk=source.pk, state=Import.State.PREVIEW).update(kind=source.kind, options=source.options)
    return shown


@transaction.atomic
def start_import(source: Import, user: User | None) -> None:
    """Queue a previewed upload. A second click finds it already started."""
    if Import.objects.filter(pk=source.pk, state=Import.State.PREVIEW).update(state=Import.State.PENDING):
        job = enqueue(_order(import_job, _("Import %s"), source), user)
        Import.objects.filter(pk=source.pk).update(job=job)
    source.refresh_from_db()


def abandon(source: Import) -> None:
    """Throw away an upload that was never confirmed."""
    if Import.objects.filter(pk=source.pk, state=Import.State.PREVIEW).update(state=Import.State.FAILED):
        delete_upload(source)
        source.delete()


def abandon_forgotten_uploads() -> None:
    for source in Import.objects.filter(state=Import.State.PREVIEW, created_at__lt=timezone.now() - PREVIEW_LIFETIME):
        abandon(source)


def import_now(
    desk: str,
    path: Path,
    *,
    scope: str = "",
    kind: str = "",
    name: str = "",
    options: dict[str, Any] | None = None,
    watcher: Watcher | None = None,
) -> Import:
    """Import a file on this machine, in this process. It is only read, and nothing is retrained."""
    if not path.is_file():
        raise UserError(_("There is no file %s.") % path)
    source = Import.objects.create(
        desk=desk, scope=scope, kind=kind, name=name or path.name, options=options or {}, state=Import.State.PENDING
    )
    run_now(_order(import_job, _("Import %s"), source, local_file=str(path.resolve())), watcher)
    source.refresh_from_db()
    return source


def withdraw(source: Import, user: User | None) -> Job:
    if source.state != Import.State.PUBLISHED:
        raise UserError(_("Only an import that is in effect can be withdrawn."))
    source.job = launch(_order(withdrawal_job, _("Withdraw %s"), source), user)
    source.save(update_fields=["job"])
    return source.job


def _order(kind: JobKind, title: str, source: Import, **arguments: str) -> Order:
    role, lock = IMPORTERS[source.desk].role, lock_of(source.desk, source.scope)
    return Order(kind, title % source.name, role, {"import_id": source.pk, **arguments}, lock)
