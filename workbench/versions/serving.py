"""The model that answers requests, loaded once in each process."""

import logging
import threading
from dataclasses import dataclass
from typing import Any, Generic

from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.models import ModelVersion
from workbench.versions.folders import DamagedModel, checked_copy
from workbench.versions.learners import LEARNERS, Learner, Model

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Serving(Generic[Model]):
    version: ModelVersion
    model: Model


_loaded: dict[tuple[str, str], Serving[Any]] = {}
_loading = threading.Lock()


def serving(learner: Learner[Model], scope: str = "") -> Serving[Model] | None:
    """The serving model, or None before the first training. A damaged version gives way to its predecessor."""
    slot, lineage = (learner.name, scope), ModelVersion.objects.lineage(learner.name, scope)
    while folder := lineage.values_list("folder", flat=True).first():
        current = _loaded.get(slot)
        if current and current.version.folder == folder:
            return current
        # While one thread loads a new version, the others go on with the old one.
        if not _loading.acquire(blocking=current is None):
            return current
        try:
            if _loaded.get(slot) is current:
                version = ModelVersion.objects.get(folder=folder)
                _loaded[slot] = Serving(version, load(version))
        except DamagedModel:
            continue
        finally:
            _loading.release()
    return None


def model_of(version: ModelVersion) -> Any:
    """Any version's model. Only the serving one stays in memory."""
    current = _loaded.get((version.learner, version.scope))
    return current.model if current and current.version.folder == version.folder else load(version)


def load(version: ModelVersion) -> Any:
    """Read a version from storage. One that is damaged is marked so, and serves no more."""
    learner = LEARNERS[version.learner]
    if version.pruned:
        raise UserError(_("%s has been pruned, so its files are gone.") % version)
    try:
        if version.format != learner.format:
            raise DamagedModel(_("This release cannot read its format, number %d.") % version.format)
        with checked_copy(version) as folder:
            return learner.load(folder)
    except DamagedModel as damage:
        logger.error("%s is refused: %s", version, damage)
        ModelVersion.objects.filter(pk=version.pk).update(fault=str(damage))
        raise


def warm_up() -> None:
    """Load every serving model, so that nobody's first page waits for one."""
    for learner in LEARNERS.values():
        for scope in learner.scopes():
            serving(learner, scope)
