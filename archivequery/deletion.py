"""Deleting an archive with all that belongs to it."""

from django.db import transaction
from django.utils.translation import gettext as _

from archivequery.desk import refresh
from archivequery.harvest import verbs as harvests
from archivequery.imports import DESK
from archivequery.learner import QUERIES
from archivequery.models import Archive
from workbench.errors import UserError
from workbench.experiments.verbs import delete_experiment
from workbench.imports import verbs as imports
from workbench.imports.jobs import delete_upload
from workbench.models import Experiment, Import, Job, ModelVersion, Schedule, User
from workbench.versions import training
from workbench.versions.folders import delete_folder


def delete_archive(archive: Archive, user: User) -> None:
    """Its items, clicks, dictionary, decisions, imports, models and experiments go too. There is no undo."""
    scope = str(archive.pk)
    model = {"learner": QUERIES.name, "scope": scope}
    sources, versions = Import.objects.filter(desk=DESK, scope=scope), ModelVersion.objects.filter(**model)
    with transaction.atomic():
        _refuse_while_busy(archive)
        for experiment in Experiment.objects.filter(**model):
            delete_experiment(experiment, user)
        for source in sources:
            delete_upload(source)
        stored = list(versions)
        archive.delete()
        for rows in (sources, versions, Schedule.objects.filter(**model)):
            rows.delete()
    for version in stored:
        delete_folder(version)


def _refuse_while_busy(archive: Archive) -> None:
    scope = str(archive.pk)
    locks = [imports.lock_of(DESK, scope), training.lock_of(QUERIES.name, scope), refresh.lock_of(archive)]
    locks += map(harvests.lock_of, archive.harvest_sources.all())
    if job := Job.objects.active().filter(lock__in=locks).first():
        raise UserError(_("A job is working on this archive (%s). Cancel that first, or wait.") % job.title)
