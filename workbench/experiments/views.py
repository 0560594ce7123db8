from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from workbench.accounts.roles import SignedInRequest, for_admins
from workbench.console.views import slot_or_404
from workbench.downloads import download
from workbench.experiments import verbs
from workbench.experiments.studies import STUDIES
from workbench.forms import posted, shows_form
from workbench.models import Experiment, Job
from workbench.paging import page_of
from workbench.versions.learners import slots, slug_of


def _experiment(experiment_id: int) -> Experiment:
    return get_object_or_404(verbs.with_parts(), pk=experiment_id)


@for_admins
@require_safe
def experiments(request: SignedInRequest) -> HttpResponse:
    models = slots()
    page = page_of(verbs.with_parts().order_by("-pk"), request, size=25)
    context = {
        "studies": [(slot, STUDIES[slot.learner]) for slot in models.values() if slot.learner in STUDIES],
        "page": page,
        "rows": [(experiment, models.get(slug_of(experiment.learner, experiment.scope))) for experiment in page],
    }
    return render(request, "workbench/experiments/list.html", context)


@for_admins
@require_POST
def launch(request: SignedInRequest, model: str) -> HttpResponse:
    slot = slot_or_404(model)
    return redirect(verbs.launch_experiment(slot.learner, slot.scope, request.user))


@for_admins
@shows_form
def new_experiment(request: SignedInRequest, model: str) -> HttpResponse:
    slot = slot_or_404(model)
    if (study := STUDIES.get(slot.learner)) is None:
        raise Http404
    typed: Any = posted(request)
    form = study.settings_form(slot.scope, typed)
    if form.is_valid():
        return redirect(verbs.launch_experiment(slot.learner, slot.scope, request.user, form.cleaned_data))
    return render(request, "workbench/experiments/new.html", {"slot": slot, "study": study, "form": form})


@for_admins
@require_safe
def experiment(request: SignedInRequest, experiment_id: int) -> HttpResponse:
    experiment = _experiment(experiment_id)
    parts = list(experiment.parts.all())
    states = [part.state for part in parts]
    context: dict[str, Any] = {
        "experiment": experiment,
        "parts": parts,
        "done": states.count(Job.State.DONE),
        "is_active": experiment.state in {Job.State.QUEUED, Job.State.RUNNING},
        "can_resume": not verbs.STOPPED.isdisjoint(states),
    }
    if request.htmx:  # Only the progress is drawn afresh, so that a reader keeps their place, until all is over.
        live = render(request, "workbench/experiments/experiment.html#parts", context)
        return live if context["is_active"] else HttpResponseClientRefresh()
    slot = slots().get(slug_of(experiment.learner, experiment.scope))
    fields = STUDIES[experiment.learner].settings_form(experiment.scope).fields if slot else {}
    settings = {fields[name].label if name in fields else name: value for name, value in experiment.settings.items()}
    context |= {"slot": slot, "settings": settings, "report": verbs.report_of(experiment)}
    return render(request, "workbench/experiments/experiment.html", context)


@for_admins
@require_safe
def file(request: SignedInRequest, experiment_id: int, file_name: str) -> FileResponse:
    report = verbs.report_of(get_object_or_404(Experiment, pk=experiment_id))
    if file_name not in report.file_names():
        raise Http404
    return download(f"experiment-{experiment_id}-{file_name}", lambda stream: stream.write(report.file(file_name)))


@for_admins
@require_POST
def cancel(request: SignedInRequest, experiment_id: int) -> HttpResponse:
    verbs.cancel_experiment(experiment := _experiment(experiment_id), request.user)
    return redirect(experiment)


@for_admins
@require_POST
def resume(request: SignedInRequest, experiment_id: int) -> HttpResponse:
    verbs.resume_experiment(experiment := _experiment(experiment_id), request.user)
    return redirect(experiment)


@for_admins
@require_POST
def train(request: SignedInRequest, experiment_id: int) -> HttpResponse:
    return redirect(verbs.train_as_advised(_experiment(experiment_id), request.user))


@for_admins
@require_POST
def delete(request: SignedInRequest, experiment_id: int) -> HttpResponse:
    verbs.delete_experiment(_experiment(experiment_id), request.user)
    messages.success(request, _("The experiment is deleted."))
    return redirect("workbench:experiments")
