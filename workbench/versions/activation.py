"""Choosing which version serves, and letting old ones go."""

import math
import statistics
from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.models import ModelVersion
from workbench.versions.folders import delete_folder
from workbench.versions.learners import LEARNERS
from workbench.versions.serving import load

#: A fall in nDCG@10 smaller than this is never reason to hold a version back.
TOLERATED_FALL = 0.02
KEPT_VERSIONS = 5


@dataclass(frozen=True)
class Difference:
    """How much better one version scores than another on the validation cases that they share."""

    cases: int
    mean: float
    #: Half the width of the 95% interval.
    margin: float

    @property
    def is_clearly_worse(self) -> bool:
        return self.mean < -max(TOLERATED_FALL, self.margin)


def difference(scores: dict[str, float], baseline: dict[str, float]) -> Difference | None:
    gains = [score - baseline[case] for case, score in scores.items() if case in baseline]
    if len(gains) < 2:
        return None
    return Difference(len(gains), statistics.fmean(gains), 1.96 * statistics.stdev(gains) / math.sqrt(len(gains)))


def activate(version: ModelVersion) -> None:
    load(version)  # refuses a damaged one now, while the present one still serves
    ModelVersion.objects.filter(pk=version.pk).update(activated_at=timezone.now(), held_because="", fault="")
    version.refresh_from_db()
    LEARNERS[version.learner].activated(version)


def roll_back(learner: str, scope: str) -> ModelVersion:
    """Return to the version that served before the present one."""
    predecessor = ModelVersion.objects.lineage(learner, scope)[1:].first()
    if predecessor is None:
        raise UserError(_("No earlier version has served."))
    activate(predecessor)
    return predecessor


def prune(learner: str, scope: str) -> None:
    """Delete the files of all but the newest versions, the serving one and its predecessor."""
    protected = [version.pk for version in ModelVersion.objects.lineage(learner, scope)[:2]]
    for version in ModelVersion.objects.filter(learner=learner, scope=scope, pruned=False).order_by("-pk")[
        KEPT_VERSIONS:
    ]:
        # Matching the activation time spares a version that an admin has activated meanwhile.
        unchanged = ModelVersion.objects.filter(pk=version.pk, activated_at=version.activated_at)
        if version.pk not in protected and unchanged.update(pruned=True):
            delete_folder(version)
