"""Running the papers' experiments, and reading their results."""

from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from workbench.api.jobs import JobDetail
from workbench.api.models import ChosenSettings, ModelSlug
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import Paging, Shape, page, paged, texts
from workbench.console.views import slot_or_404
from workbench.downloads import download
from workbench.experiments import verbs
from workbench.experiments.report import Report
from workbench.models import Experiment, Job, Role


class PartProgress(Shape):
    title = serializers.CharField()
    state = serializers.ChoiceField(Job.State.values)
    job = serializers.IntegerField(source="job_id", allow_null=True)


class ExperimentProgress(serializers.ModelSerializer):
    model = ModelSlug()
    state = serializers.ChoiceField(Job.State.values)
    parts = PartProgress(many=True)

    class Meta:
        model = Experiment
        fields = ["id", "model", "state", "settings", "parts", "created_by", "created_at"]


class ExperimentReport(Shape):
    findings = texts()
    advised_settings = serializers.DictField()
    files = texts(source="file_names", help_text="The tables as CSV and the charts as SVG.")


def _experiment(experiment_id: int) -> Experiment:
    return get_object_or_404(verbs.with_parts(), pk=experiment_id)


@operation(Role.ADMIN, query=Paging, gives=paged(ExperimentProgress))
def list_experiments(call: Call, asked: Asked) -> Asked:
    """All experiments, newest first."""
    return page(call, asked, verbs.with_parts().order_by("-pk"))


@operation(Role.ADMIN, body=ChosenSettings, gives=ExperimentProgress, status=202)
def launch_experiment(call: Call, asked: Asked, model: str) -> Experiment:
    """Queue a paper's experiments on a model's data, as one job for each part."""
    slot = slot_or_404(model)
    return _experiment(verbs.launch_experiment(slot.learner, slot.scope, call.user, asked["settings"]).pk)


@operation(Role.ADMIN, gives=ExperimentProgress)
def read_experiment(call: Call, experiment_id: int) -> Experiment:
    """How far each part is."""
    return _experiment(experiment_id)


@operation(Role.ADMIN, gives=ExperimentReport)
def read_experiment_report(call: Call, experiment_id: int) -> Report:
    """What the finished parts have found."""
    return verbs.report_of(_experiment(experiment_id))


@operation(Role.ADMIN)
def download_experiment_file(call: Call, experiment_id: int, file_name: str) -> FileResponse:
    """One of the files that the report names."""
    report = verbs.report_of(_experiment(experiment_id))
    if file_name not in report.file_names():
        raise Http404
    return download(file_name, lambda stream: stream.write(report.file(file_name)))


@operation(Role.ADMIN, gives=ExperimentProgress)
def cancel_experiment(call: Call, experiment_id: int) -> Experiment:
    """Cancel the parts that have not finished."""
    verbs.cancel_experiment(_experiment(experiment_id), call.user)
    return _experiment(experiment_id)


@operation(Role.ADMIN, gives=ExperimentProgress, status=202)
def resume_experiment(call: Call, experiment_id: int) -> Experiment:
    """Queue the failed and cancelled parts again."""
    verbs.resume_experiment(_experiment(experiment_id), call.user)
    return _experiment(experiment_id)


@operation(Role.ADMIN, gives=JobDetail, status=202)
def train_as_advised(call: Call, experiment_id: int) -> Job:
    """Train with the settings that the report advises."""
    return verbs.train_as_advised(_experiment(experiment_id), call.user)


@operation(Role.ADMIN)
def delete_experiment(call: Call, experiment_id: int) -> None:
    """Cancel an experiment and delete its results."""
    verbs.delete_experiment(_experiment(experiment_id), call.user)
