from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from workbench.accounts.roles import SignedInRequest, for_admins, require
from workbench.charts import curve_charts
from workbench.jobs import queueing
from workbench.models import Job


def _job_for(request: SignedInRequest, job_id: int) -> Job:
    job = get_object_or_404(Job, pk=job_id)
    require(job.role, request.user)
    return job


@require_safe
def job(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = _job_for(request, job_id)
    context = {"job": job, "charts": curve_charts(job.curves), "can_retry": queueing.can_retry(job)}
    return render(request, "workbench/jobs/job.html#live" if request.htmx else "workbench/jobs/job.html", context)


@require_safe
def job_progress(request: SignedInRequest, job_id: int) -> HttpResponse:
    """The bar that other pages embed. When the job ends, that page is drawn afresh."""
    job = _job_for(request, job_id)
    if request.htmx and not job.is_active:
        return HttpResponseClientRefresh()
    return render(request, "workbench/jobs/progress.html", {"job": job, "polls": job.is_active})


@require_POST
def cancel_job(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = _job_for(request, job_id)
    queueing.cancel(job, request.user)
    return HttpResponse(status=204) if request.htmx else redirect(job)


@for_admins
@require_POST
def retry_job(request: SignedInRequest, job_id: int) -> HttpResponse:
    return redirect(queueing.retry(_job_for(request, job_id), request.user))
