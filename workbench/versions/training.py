"""Training a model as a job."""

import statistics
from contextlib import suppress
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.forms import validated
from workbench.jobs.execution import run_now
from workbench.jobs.kinds import job_kind
from workbench.jobs.queueing import Order, enqueue, launch
from workbench.jobs.run import Run, Watcher
from workbench.models import Job, ModelVersion, User
from workbench.models.jobs import Queue
from workbench.versions.activation import difference, prune
from workbench.versions.folders import DamagedModel, delete_folder, validation_scores, write_folder
from workbench.versions.learners import LEARNERS, Trained


def launch_training(learner: str, scope: str, user: User | None, chosen: dict[str, Any] | None = None) -> Job:
    return launch(_order(learner, scope, chosen), user)


def retrain_after_change(learner: str, scope: str, user: User | None) -> None:
    """Queue a run even if one is under way, since that one has not seen the change."""
    if learner in LEARNERS and scope in LEARNERS[learner].scopes():
        enqueue(_order(learner, scope, None), user)


def train_now(
    learner: str, scope: str = "", chosen: dict[str, Any] | None = None, watcher: Watcher | None = None
) -> ModelVersion:
    return run_now(_order(learner, scope, chosen), watcher).versions.get()


def lock_of(learner: str, scope: str) -> str:
    return f"train:{learner}:{scope}"


def current_settings(learner: str, scope: str) -> dict[str, Any]:
    """The serving version's settings where they are still valid, and otherwise the defaults."""
    form = LEARNERS[learner].settings_form(scope)
    defaults = {name: form[name].initial for name in form.fields}
    served = ModelVersion.objects.lineage(learner, scope).only("settings", "chosen").first()
    # Only an admin's choices carry over. A default may follow the data, as an archive's fields do.
    chosen = served.chosen_settings if served else {}
    kept = {name: chosen.get(name, default) for name, default in defaults.items()}
    invalid = LEARNERS[learner].settings_form(scope, kept).errors
    return kept | {name: defaults[name] for name in invalid if name in defaults}


def _order(learner: str, scope: str, chosen: dict[str, Any] | None) -> Order:
    if (name := LEARNERS[learner].scopes().get(scope)) is None:
        raise UserError(_("There is no such model."))
    blank = LEARNERS[learner].settings_form(scope)
    if unknown := sorted(set(chosen or {}) - set(blank.fields)):
        raise UserError(_("Unknown settings: %s.") % ", ".join(unknown))
    form = LEARNERS[learner].settings_form(scope, current_settings(learner, scope) | (chosen or {}))
    settings = validated(form)
    arguments = {"learner": learner, "scope": scope, "settings": settings, "chosen": form.changed_data}
    return Order(training_job, _("Train: %s") % name, LEARNERS[learner].role, arguments, lock_of(learner, scope))


@job_kind("train", queue=Queue.TRAINING)
def training_job(run: Run, learner: str, scope: str, settings: dict[str, Any], chosen: list[str]) -> dict[str, Any]:
    version = run.job.versions.first()  # there is one if a killed attempt got that far
    if version is None:
        version = ModelVersion(learner=learner, scope=scope, job=run.job, data_as_of=timezone.now())
        version.settings, version.chosen, version.format = settings, chosen, LEARNERS[learner].format
        _publish(version, LEARNERS[learner].train(scope, settings, run), run)
    if version.score is not None:
        run.log(_("nDCG@10 on the validation slice: %.3f.") % version.score)
    if version.activated_at:
        run.log(_("%s now serves.") % version)
        LEARNERS[learner].activated(version)
    else:
        run.log(_("%s waits for an admin.") % version + f" {version.held_because}")
    prune(learner, scope)
    return {"version": version.pk}


def _publish(version: ModelVersion, trained: Trained, run: Run) -> None:
    version.metrics = trained.metrics
    version.score = statistics.fmean(trained.validation.values()) if trained.validation else None
    version.held_because = _reason_to_hold(version, trained)
    try:
        run.progress(1, _("Saving the model"))
        write_folder(version, trained)
        with run.committing():
            version.activated_at = None if version.held_because else timezone.now()
            version.save()
    except BaseException:
        if version.digests:
            delete_folder(version)
        raise


def _reason_to_hold(version: ModelVersion, trained: Trained) -> str:
    # A version in an older format cannot serve any more, so it is nothing to wait behind.
    if served := ModelVersion.objects.lineage(version.learner, version.scope).filter(format=version.format).first():
        with suppress(DamagedModel):
            change = difference(trained.validation, validation_scores(served))
            if change and change.is_clearly_worse:
                reason = _("Its nDCG@10 is %(fall).3f below that of version %(served)d, on %(cases)d shared cases.")
                return reason % {"fall": -change.mean, "served": served.pk, "cases": change.cases}
    return ""
