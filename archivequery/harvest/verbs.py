"""Harvesting as a job. What it fetches becomes an ordinary import of items, with its report and withdrawal."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files import File
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from archivequery.imports import DESK, Kind
from archivequery.models import HarvestSource
from workbench.errors import UserError
from workbench.imports.verbs import import_now, start_import, upload
from workbench.jobs.execution import run_now
from workbench.jobs.kinds import job_kind
from workbench.jobs.queueing import Order, launch
from workbench.jobs.run import Run, Watcher
from workbench.models import Import, Job, Role, User


def lock_of(source: HarvestSource) -> str:
    return f"harvest:{source.pk}"


def refuse_while_harvesting(source: HarvestSource) -> None:
    if Job.objects.active().filter(lock=lock_of(source)).exists():
        raise UserError(_("This source is being harvested. Cancel that first, or wait."))


def start_harvest(source: HarvestSource, user: User | None) -> Job:
    return launch(_order(source, queues_import=True), user)


def harvest_now(source: HarvestSource, watcher: Watcher | None = None) -> Import:
    """Harvest and import in this process."""
    run_now(_order(source, queues_import=False), watcher)
    with _item_table(source) as path:
        imported = import_now(DESK, path, scope=str(source.archive_id), kind=Kind.ITEMS, watcher=watcher)
    _finish(source)
    return imported


def delete_source(source: HarvestSource) -> None:
    """Its items stay until their imports are withdrawn."""
    refuse_while_harvesting(source)
    source.delete()


@job_kind("harvest")
def harvest_job(run: Run, source_id: int, queues_import: bool) -> dict[str, Any]:
    from archivequery.harvest.fetching import fetch_pages

    if (source := HarvestSource.objects.filter(pk=source_id).first()) is None:
        raise UserError(_("The source has been deleted."))
    fetch_pages(source, run)
    if not queues_import:
        return {}
    with _item_table(source) as path, path.open("rb") as file:
        imported = upload(DESK, str(source.archive_id), File(file, path.name), run.job.created_by)
    with run.committing():
        Import.objects.filter(pk=imported.pk).update(kind=Kind.ITEMS)
        start_import(imported, run.job.created_by)
        _finish(source)
    return {"url": imported.get_absolute_url()}


def _order(source: HarvestSource, queues_import: bool) -> Order:
    arguments = {"source_id": source.pk, "queues_import": queues_import}
    return Order(harvest_job, _("Harvest %s") % source, Role.CURATOR, arguments, lock_of(source))


@contextmanager
def _item_table(source: HarvestSource) -> Iterator[Path]:
    from archivequery.harvest.fetching import write_items

    with tempfile.TemporaryDirectory(prefix="headword-") as folder:
        path = Path(folder, slugify(f"harvest {source.protocol} {source.selection[:40]}", allow_unicode=True) + ".csv")
        with path.open("wb") as file:
            write_items(source, file)
        yield path


def _finish(source: HarvestSource) -> None:
    source.pages.all().delete()
    HarvestSource.objects.filter(pk=source.pk).update(harvested_at=timezone.now())
