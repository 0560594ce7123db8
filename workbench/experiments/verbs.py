"""Launching, stopping and reading experiments. Each part is a job of its own, and no job waits for another."""

from typing import Any

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.experiments.report import Report
from workbench.experiments.studies import STUDIES, Part
from workbench.forms import validated
from workbench.jobs import queueing
from workbench.jobs.execution import run_now
from workbench.jobs.kinds import job_kind
from workbench.jobs.run import Run, Stopped, Watcher
from workbench.models import Experiment, ExperimentPart, Job, Role, User
from workbench.models.jobs import Queue
from workbench.versions.learners import LEARNERS
from workbench.versions.training import launch_training

STOPPED = {Job.State.FAILED, Job.State.CANCELLED}


def launch_experiment(learner: str, scope: str, user: User | None, chosen: dict[str, Any] | None = None) -> Experiment:
    """Queue every part, unless the same experiment is under way: a second click joins the first."""
    settings, plan = _plan(learner, scope, chosen)
    with transaction.atomic():
        under_way = Experiment.objects.filter(
            learner=learner, scope=scope, parts__job__in=Job.objects.active().filter(cancel_requested=False)
        )
        if same := next((other for other in under_way.distinct() if other.settings == settings), None):
            return same
        experiment = _create(learner, scope, settings, plan, user)
        resume_experiment(experiment, user)
    return experiment


def experiment_now(
    learner: str, scope: str = "", chosen: dict[str, Any] | None = None, watcher: Watcher | None = None
) -> Experiment:
    """Do the parts one after another in this process."""
    experiment = _create(learner, scope, *_plan(learner, scope, chosen), None)
    for part in experiment.parts.all():
        run_now(_order(part), watcher)
    return experiment


def resume_experiment(experiment: Experiment, user: User | None) -> None:
    """Queue each part that has neither a result nor a job that will bring one."""
    for part in experiment.parts.filter(finished_at=None).select_related("job"):
        if part.state in STOPPED:
            experiment.parts.filter(pk=part.pk).update(job=queueing.launch(_order(part), user))


def cancel_experiment(experiment: Experiment, user: User) -> None:
    # Last first, so that a worker does not start the next part when the present one stops.
    for job in Job.objects.active().filter(pk__in=experiment.parts.values("job")).order_by("-pk"):
        queueing.cancel(job, user)


def delete_experiment(experiment: Experiment, user: User) -> None:
    cancel_experiment(experiment, user)
    experiment.delete()


def train_as_advised(experiment: Experiment, user: User) -> Job:
    if not (settings := report_of(experiment).advised_settings):
        raise UserError(_("This experiment advises no settings."))
    return launch_training(experiment.learner, experiment.scope, user, dict(settings))


def report_of(experiment: Experiment) -> Report:
    finished = list(experiment.parts.filter(finished_at__isnull=False))
    return STUDIES[experiment.learner].report(finished) if finished else Report()


def with_parts() -> QuerySet[Experiment]:
    """Experiments with their parts' states, but not their results."""
    parts = ExperimentPart.objects.select_related("job").defer("result", "job__log", "job__curves", "job__result")
    return Experiment.objects.select_related("created_by").prefetch_related(Prefetch("parts", parts))


def require_same_data(part: ExperimentPart, digest: str) -> None:
    """Parts run at different times, and their results can be compared only if the data stood still."""
    row = Experiment.objects.filter(pk=part.experiment_id)
    if not row.filter(data_digest__in=["", digest]).update(data_digest=digest):
        raise UserError(_("The data has changed since this experiment began. Start a new experiment."))


@job_kind("experiment", queue=Queue.TRAINING)
def experiment_job(run: Run, part_id: int) -> dict[str, Any]:
    row = ExperimentPart.objects.filter(pk=part_id)
    row.update(job=run.job)
    if (part := row.select_related("experiment").first()) is None:  # the experiment has been deleted
        raise Stopped
    if not part.finished_at:
        run.log(part.title)
        result = STUDIES[part.experiment.learner].compute(part, run)
        with run.committing():
            row.update(result=result, finished_at=timezone.now())
    return {"url": part.experiment.get_absolute_url()}


def _plan(learner: str, scope: str, chosen: dict[str, Any] | None) -> tuple[dict[str, Any], list[Part]]:
    if learner not in STUDIES or scope not in LEARNERS[learner].scopes():
        raise UserError(_("There is no such model."))
    study = STUDIES[learner]
    blank = study.settings_form(scope)
    if unknown := sorted(set(chosen or {}) - set(blank.fields)):
        raise UserError(_("Unknown settings: %s.") % ", ".join(unknown))
    defaults = {name: blank[name].initial for name in blank.fields}
    settings = validated(study.settings_form(scope, defaults | (chosen or {})))
    return settings, study.plan(scope, settings)


@transaction.atomic
def _create(learner: str, scope: str, settings: dict[str, Any], plan: list[Part], user: User | None) -> Experiment:
    experiment = Experiment.objects.create(learner=learner, scope=scope, settings=settings, created_by=user)
    for part in plan:
        experiment.parts.create(title=part.title, arguments=part.arguments)
    return experiment


def _order(part: ExperimentPart) -> queueing.Order:
    return queueing.Order(experiment_job, f"{part.experiment}: {part}", Role.ADMIN, {"part_id": part.pk})
