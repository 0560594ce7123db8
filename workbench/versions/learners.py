"""What a desk supplies so that its model can be trained, served, compared and watched."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from django import forms
from django.db.models import QuerySet

from workbench.jobs.run import Run
from workbench.models import ModelVersion, Role

Model = TypeVar("Model")


@dataclass(frozen=True)
class Trained:
    """A finished model, before it has become a version."""

    save: Callable[[Path], None]
    metrics: dict[str, Any]
    #: nDCG@10 for each case of the validation slice. Versions are compared on the cases that they share.
    validation: dict[str, float]


@dataclass(frozen=True)
class Case:
    """A book or query on which two versions are shown side by side."""

    label: str
    #: One list of suggestions for each model that was asked.
    lists: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Activity:
    """What people did at the desk, for the console's charts."""

    #: Words for `reviewed`, such as "Books reviewed".
    reviewed_label: str
    #: Rows with `created_at` and `case`, the book or query that somebody worked on.
    reviewed: QuerySet[Any]
    #: Suggestions that a person accepted or rejected one at a time, and did not undo. Rows with `created_at`,
    #: `accepted` (true or false), and the `source`, `score` (0 to 1) and `model_version` that were shown.
    verdicts: QuerySet[Any]
    #: `source` → words.
    sources: Mapping[str, Any]


class Learner(ABC, Generic[Model]):
    name: ClassVar[str]
    #: Who may watch its training. Only admins launch it.
    role: ClassVar[Role]
    #: The format number of the folders that it writes.
    format: ClassVar[int]

    @abstractmethod
    def scopes(self) -> dict[str, str]:
        """Each model of this kind that the installation has, as scope → name: "Tags", or one for each archive."""

    @abstractmethod
    def settings_form(self, scope: str, data: dict[str, Any] | None = None) -> forms.Form:
        """The settings that an admin may choose. Fields' `initial` values are the defaults; include `seed`."""

    @abstractmethod
    def train(self, scope: str, settings: dict[str, Any], run: Run) -> Trained:
        """Snapshot the database and learn from it. Raises `UserError` when that cannot be done."""

    @abstractmethod
    def load(self, folder: Path) -> Model:
        """Read a saved model whole: the folder is gone afterwards."""

    @abstractmethod
    def changes(self, scope: str, since: datetime | None) -> dict[str, int]:
        """What is new since a training run, as label → number, leaving out zeros. It must be quick."""

    @abstractmethod
    def compare(self, scope: str, models: Sequence[Model], search: str) -> list[Case]:
        """The models' suggestions for a few cases: those that `search` finds, or else a stable sample."""

    @abstractmethod
    def activity(self, scope: str) -> Activity: ...

    def activated(self, version: ModelVersion) -> None:
        """Called once a version has begun to serve. Queue a job for anything slow."""


LEARNERS: dict[str, Learner[Any]] = {}

AnyLearner = TypeVar("AnyLearner", bound=Learner[Any])


def register(learner: AnyLearner) -> AnyLearner:
    """Declare a desk's learner, in a module that its `ready()` imports."""
    LEARNERS[learner.name] = learner
    return learner


@dataclass(frozen=True)
class Slot:
    """One model of the installation: the tags model, or one archive's."""

    learner: str
    scope: str
    name: str

    @property
    def slug(self) -> str:
        return slug_of(self.learner, self.scope)


def slug_of(learner: str, scope: str) -> str:
    """A model's name in addresses: `tags`, `queries-1`."""
    return f"{learner}-{scope}" if scope else learner


def slots() -> dict[str, Slot]:
    """Every model of the installation, by slug."""
    found = (Slot(learner.name, *scope) for learner in LEARNERS.values() for scope in learner.scopes().items())
    return {slot.slug: slot for slot in found}
