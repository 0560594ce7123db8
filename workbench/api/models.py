"""Training and scheduling models, and choosing the version that serves."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from workbench.api.jobs import JobDetail
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import Paging, Shape, page, paged, row_of, text, texts
from workbench.console.overview import Standing, standing_of
from workbench.console.views import slot_or_404
from workbench.models import Job, ModelVersion, Role, Schedule
from workbench.versions import activation, comparison, schedules, training
from workbench.versions.learners import slots, slug_of


class ModelSlug(serializers.CharField):
    """Names the model that a version or an experiment belongs to."""

    def __init__(self) -> None:
        super().__init__(source="*")

    def to_representation(self, value: ModelVersion) -> str:  # type: ignore[override]
        return slug_of(value.learner, value.scope)


class VersionSummary(serializers.ModelSerializer):
    model = ModelSlug()

    class Meta:
        model = ModelVersion
        fields = [
            "id",
            "model",
            "score",
            "size",
            "job",
            "created_at",
            "activated_at",
            "held_because",
            "fault",
            "pruned",
        ]


class VersionDetail(VersionSummary):
    class Meta(VersionSummary.Meta):
        fields = [*VersionSummary.Meta.fields, "settings", "metrics", "data_as_of"]


class ModelStanding(Shape):
    model = serializers.CharField(source="slot.slug")
    name = serializers.CharField(source="slot.name")
    serving = VersionSummary(allow_null=True)
    predecessor = VersionSummary(allow_null=True, help_text="What rolling back returns to.")
    waiting = VersionSummary(allow_null=True, help_text="A newer version that scored clearly worse.")
    changes = serializers.DictField(child=serializers.IntegerField(), help_text="What is new since the last training.")
    schedule = serializers.CharField(source="schedule.interval", allow_null=True)
    training = serializers.IntegerField(source="training.pk", allow_null=True, help_text="The job under way.")


class ChosenSettings(Shape):
    settings = serializers.DictField(default=dict, help_text="Only those that are to differ.")


class Interval(Shape):
    interval = serializers.ChoiceField(Schedule.Interval.values, allow_null=True, help_text="Null turns it off.")


class Rival(Shape):
    other = row_of(ModelVersion.objects.all(), help_text="The id of another version of the same model.")
    q = text(300, help_text="Finds the books or queries to show.")


class Gain(Shape):
    cases = serializers.IntegerField()
    mean = serializers.FloatField(help_text="In nDCG@10, over the other version.")
    margin = serializers.FloatField(help_text="Half the width of the 95% interval.")


class ComparedCase(Shape):
    label = serializers.CharField()  # type: ignore[assignment]
    lists = serializers.ListField(child=texts(), help_text="This version's suggestions, then the other's.")


class VersionComparison(Shape):
    difference = Gain(allow_null=True)
    cases = ComparedCase(many=True)


@operation(Role.ADMIN, query=Paging, gives=paged(ModelStanding))
def list_models(call: Call, asked: Asked) -> Asked:
    """The tags model, and one model for each archive."""
    found = page(call, asked, list(slots().values()))
    return found | {"results": list(map(standing_of, found["results"]))}


@operation(Role.ADMIN, gives=ModelStanding)
def read_model(call: Call, model: str) -> Standing:
    """Which version serves, and what has changed since it was trained."""
    return standing_of(slot_or_404(model))


@operation(Role.ADMIN, gives=ChosenSettings)
def read_model_settings(call: Call, model: str) -> Asked:
    """The settings that the next training will use."""
    slot = slot_or_404(model)
    return {"settings": training.current_settings(slot.learner, slot.scope)}


@operation(Role.ADMIN, body=ChosenSettings, gives=JobDetail, status=202)
def train_model(call: Call, asked: Asked, model: str) -> Job:
    """Queue a training run. If the same run is under way, that is the job you get."""
    slot = slot_or_404(model)
    return training.launch_training(slot.learner, slot.scope, call.user, asked["settings"])


@operation(Role.ADMIN, body=Interval, gives=ModelStanding)
def schedule_model(call: Call, asked: Asked, model: str) -> Standing:
    """Retrain nightly or weekly, when something is new."""
    slot = slot_or_404(model)
    schedules.set_schedule(slot.learner, slot.scope, asked["interval"] or "", call.user)
    return standing_of(slot)


@operation(Role.ADMIN, gives=VersionDetail)
def roll_back_model(call: Call, model: str) -> ModelVersion:
    """Return to the version that served before the present one."""
    slot = slot_or_404(model)
    return activation.roll_back(slot.learner, slot.scope)


@operation(Role.ADMIN, query=Paging, gives=paged(VersionSummary))
def list_versions(call: Call, asked: Asked, model: str) -> Asked:
    """A model's versions, newest first."""
    slot = slot_or_404(model)
    versions = ModelVersion.objects.filter(learner=slot.learner, scope=slot.scope).defer("metrics", "digests")
    return page(call, asked, versions.order_by("-pk"))


@operation(Role.ADMIN, gives=VersionDetail)
def read_version(call: Call, version_id: int) -> ModelVersion:
    """A model version with its settings and metrics."""
    return get_object_or_404(ModelVersion, pk=version_id)


@operation(Role.ADMIN, gives=VersionDetail)
def activate_version(call: Call, version_id: int) -> ModelVersion:
    """Make a version serve. A damaged one is refused."""
    activation.activate(version := get_object_or_404(ModelVersion, pk=version_id))
    return version


@operation(Role.ADMIN, query=Rival, gives=VersionComparison)
def compare_versions(call: Call, asked: Asked, version_id: int) -> comparison.Comparison:
    """Two versions side by side. One that does not serve is loaded first, which takes a moment."""
    return comparison.compare(get_object_or_404(ModelVersion, pk=version_id), asked["other"], asked.get("q", ""))
