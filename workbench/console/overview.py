"""Each model's standing, as the console and the API show it."""

from dataclasses import dataclass

from workbench.models import Job, ModelVersion, Schedule
from workbench.versions.learners import Slot
from workbench.versions.schedules import changes_since_training
from workbench.versions.training import lock_of


@dataclass(frozen=True)
class Standing:
    slot: Slot
    serving: ModelVersion | None
    predecessor: ModelVersion | None
    #: A newer version that scored clearly worse, and waits for an admin.
    waiting: ModelVersion | None
    changes: dict[str, int]
    schedule: Schedule | None
    training: Job | None


def standing_of(slot: Slot) -> Standing:
    learner, scope = slot.learner, slot.scope
    served = [*ModelVersion.objects.lineage(learner, scope).defer("metrics", "digests")[:2], None, None]
    newest = ModelVersion.objects.filter(learner=learner, scope=scope).defer("metrics", "digests").last()
    return Standing(
        slot,
        serving=served[0],
        predecessor=served[1],
        waiting=newest if newest and newest.held_because and newest.is_usable else None,
        changes=changes_since_training(learner, scope),
        schedule=Schedule.objects.filter(learner=learner, scope=scope).first(),
        training=Job.objects.brief().active().filter(lock=lock_of(learner, scope)).first(),
    )
