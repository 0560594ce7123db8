"""Two model versions, side by side."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.models import ModelVersion
from workbench.versions.activation import Difference, difference
from workbench.versions.folders import validation_scores
from workbench.versions.learners import LEARNERS, Case
from workbench.versions.serving import model_of


@dataclass(frozen=True)
class Comparison:
    #: The first version's gain over the second, if they share validation cases.
    difference: Difference | None
    cases: list[Case]


def compare(first: ModelVersion, second: ModelVersion, search: str = "") -> Comparison:
    if (first.learner, first.scope) != (second.learner, second.scope):
        raise UserError(_("These are versions of different models."))
    cases = LEARNERS[first.learner].compare(first.scope, [model_of(first), model_of(second)], search)
    return Comparison(difference(validation_scores(first), validation_scores(second)), cases)
