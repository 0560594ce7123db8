"""Watching, cancelling and retrying jobs."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from workbench.accounts.roles import require
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import Paging, page, paged, text
from workbench.jobs import queueing
from workbench.models import Job, Role


class JobSummary(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = read_only_fields = [
            *("id", "kind", "title", "state", "progress", "step", "error", "cancel_requested"),
            *("created_by", "created_at", "started_at", "finished_at"),
        ]


class JobDetail(JobSummary):
    class Meta(JobSummary.Meta):
        fields = read_only_fields = [*JobSummary.Meta.fields, "result", "log", "curves"]


class JobFilter(Paging):
    state = serializers.ChoiceField(Job.State.values, required=False)
    kind = text(50, help_text="Such as train or import.")


def _job(call: Call, job_id: int) -> Job:
    job = get_object_or_404(Job, pk=job_id)
    require(job.role, call.user)
    return job


@operation(None, query=JobFilter, gives=paged(JobSummary))
def list_jobs(call: Call, asked: Asked) -> Asked:
    """The jobs that your role may watch, newest first."""
    jobs = Job.objects.brief().filter(role__in=[role for role in Role if role.admits(call.user.role)])
    chosen = {name: asked[name] for name in ("state", "kind") if asked.get(name)}
    return page(call, asked, jobs.filter(**chosen).order_by("-pk"))


@operation(None, gives=JobDetail)
def read_job(call: Call, job_id: int) -> Job:
    """A job with its log and result. Ask again until it is done, failed or cancelled."""
    return _job(call, job_id)


@operation(None, gives=JobDetail)
def cancel_job(call: Call, job_id: int) -> Job:
    """Cancel a job of your own or, as an admin, anyone's. A running one stops at its next step."""
    queueing.cancel(_job(call, job_id), call.user)
    return _job(call, job_id)


@operation(Role.ADMIN, gives=JobDetail, status=202)
def retry_job(call: Call, job_id: int) -> Job:
    """Run a failed or cancelled job again, as a new job."""
    return queueing.retry(_job(call, job_id), call.user)
