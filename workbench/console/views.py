from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from workbench.accounts.roles import SignedInRequest, for_admins
from workbench.charts import curve_charts
from workbench.console.activity import DAYS, activity_charts
from workbench.console.overview import standing_of
from workbench.forms import shows_form
from workbench.models import Job, ModelVersion, Schedule, Worker
from workbench.models.jobs import Queue
from workbench.paging import page_of
from workbench.versions import activation, comparison, schedules, training
from workbench.versions.learners import LEARNERS, Slot, slots, slug_of

RECENT_JOBS = 8


def slot_or_404(slug: str) -> Slot:
    if slot := slots().get(slug):
        return slot
    raise Http404


def _version(version_id: Any) -> tuple[ModelVersion, Slot]:
    version = get_object_or_404(ModelVersion, pk=version_id)
    return version, slot_or_404(slug_of(version.learner, version.scope))


@for_admins
@require_safe
def console(request: SignedInRequest) -> HttpResponse:
    active = list(Job.objects.brief().active().order_by("-state", "pk"))
    workers = list(Worker.objects.alive())
    queues = [
        {
            "label": queue.label,
            "workers": [worker for worker in workers if worker.queue == queue],
            "waiting": sum(job.queue == queue and job.state == Job.State.QUEUED for job in active),
        }
        for queue in Queue
    ]
    past = Job.objects.brief().filter(finished_at__isnull=False).order_by("-pk")[:RECENT_JOBS]
    context = {"standings": list(map(standing_of, slots().values())), "queues": queues, "active": active, "past": past}
    return render(request, "workbench/console/console.html" + ("#live" if request.htmx else ""), context)


@for_admins
@require_safe
def job_history(request: SignedInRequest) -> HttpResponse:
    jobs = Job.objects.brief().order_by("-pk")
    if (state := request.GET.get("state")) in Job.State.values:
        jobs = jobs.filter(state=state)
    context = {"jobs": page_of(jobs, request), "states": Job.State.choices, "state": state}
    return render(request, "workbench/console/jobs.html", context)


@for_admins
@shows_form
def model(request: SignedInRequest, model: str) -> HttpResponse:
    slot = slot_or_404(model)
    typed: Any = request.POST or training.current_settings(slot.learner, slot.scope)
    form = LEARNERS[slot.learner].settings_form(slot.scope, typed)
    if request.POST and form.is_valid():
        return redirect(training.launch_training(slot.learner, slot.scope, request.user, form.cleaned_data))
    versions = ModelVersion.objects.filter(learner=slot.learner, scope=slot.scope).defer("metrics", "digests")
    context = {
        "slot": slot,
        "standing": standing_of(slot),
        "form": form,
        "versions": page_of(versions.order_by("-pk"), request, size=15),
        "intervals": Schedule.Interval.choices,
    }
    return render(request, "workbench/console/model.html", context)


@for_admins
@require_POST
def train(request: SignedInRequest, model: str) -> HttpResponse:
    slot = slot_or_404(model)
    return redirect(training.launch_training(slot.learner, slot.scope, request.user))


@for_admins
@require_POST
def schedule(request: SignedInRequest, model: str) -> HttpResponse:
    slot = slot_or_404(model)
    schedules.set_schedule(slot.learner, slot.scope, request.POST.get("interval", ""), request.user)
    messages.success(request, _("The schedule is saved."))
    return redirect("workbench:model", model)


@for_admins
@require_POST
def roll_back(request: SignedInRequest, model: str) -> HttpResponse:
    slot = slot_or_404(model)
    messages.success(request, _("%s now serves.") % activation.roll_back(slot.learner, slot.scope))
    return redirect("workbench:model", model)


@for_admins
@require_safe
def activity(request: SignedInRequest, model: str) -> HttpResponse:
    slot = slot_or_404(model)
    charts = activity_charts(LEARNERS[slot.learner].activity(slot.scope))
    return render(request, "workbench/console/activity.html", {"slot": slot, "charts": charts, "days": DAYS})


@for_admins
@require_safe
def version(request: SignedInRequest, version_id: int) -> HttpResponse:
    version, slot = _version(version_id)
    form = LEARNERS[slot.learner].settings_form(slot.scope)
    context = {
        "slot": slot,
        "version": version,
        "serving": ModelVersion.objects.lineage(slot.learner, slot.scope).first(),
        "settings": {form[name].label if name in form.fields else name: v for name, v in version.settings.items()},
        "charts": curve_charts(version.job.curves) if version.job else [],
    }
    return render(request, "workbench/console/version.html", context)


@for_admins
@require_POST
def activate(request: SignedInRequest, version_id: int) -> HttpResponse:
    version, slot = _version(version_id)
    activation.activate(version)
    messages.success(request, _("%s now serves.") % version)
    return redirect("workbench:model", slot.slug)


@for_admins
@require_safe
def compare(request: SignedInRequest, version_id: int) -> HttpResponse:
    """Against the version that `?with=` names, or else the one that served last."""
    version, slot = _version(version_id)
    others = ModelVersion.objects.filter(learner=slot.learner, scope=slot.scope, pruned=False, fault="")
    choices = sorted(others.exclude(pk=version.pk), key=lambda v: (v.activated_at is not None, v.activated_at, v.pk))
    other = next((v for v in choices if str(v.pk) == request.GET.get("with")), choices[-1] if choices else None)
    context = {"slot": slot, "version": version, "other": other, "choices": choices[::-1]}
    if other:
        context["comparison"] = comparison.compare(version, other, request.GET.get("q", ""))
        context["serving"] = ModelVersion.objects.lineage(slot.learner, slot.scope).first()
    return render(request, "workbench/console/compare.html", context)
