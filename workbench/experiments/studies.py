"""What a desk supplies so that its paper's experiments can be launched, stored and shown."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _

from workbench.experiments.report import Report
from workbench.jobs.run import Run
from workbench.models import ExperimentPart


@dataclass(frozen=True)
class Part:
    """The work of one job. Parts do not depend on each other, so any number of workers can share them."""

    title: str
    arguments: dict[str, Any] = field(default_factory=dict)


class StudyForm(forms.Form):
    seed = forms.IntegerField(
        label=_("Seed"),
        initial=0,
        min_value=0,
        max_value=2**31 - 1,
        help_text=_("The same seed and data give the same numbers."),
    )


class Study(ABC):
    #: The name of the learner whose models it studies.
    learner: ClassVar[str]
    #: A sentence on what is measured.
    description: ClassVar[Any]

    @abstractmethod
    def settings_form(self, scope: str, data: dict[str, Any] | None = None) -> StudyForm:
        """Fields' `initial` values are the defaults."""

    @abstractmethod
    def plan(self, scope: str, settings: dict[str, Any]) -> list[Part]:
        """It must be quick, as a page calls it. Raises `UserError` when there is too little data."""

    @abstractmethod
    def compute(self, part: ExperimentPart, run: Run) -> dict[str, Any]:
        """A part's result, for JSON to hold. Raises `UserError` when it cannot be had."""

    @abstractmethod
    def report(self, parts: list[ExperimentPart]) -> Report:
        """Word and draw the results of the parts that have finished: one or more, but perhaps not all."""


STUDIES: dict[str, Study] = {}


def register(study: Study) -> None:
    """Declare a desk's study, in a module that its `ready()` imports."""
    STUDIES[study.learner] = study
