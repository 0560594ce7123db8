"""The e-book paper's experiment, on this installation's catalogue."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ebooktags.experiment_report import tag_report
from ebooktags.imports import LEARNER
from ebooktags.models import Book, BookTag, ReaderTerm
from ebooktags.suggesting.snapshot import snapshot
from recommenders.evaluation.settings import LEAST_CASES, LEAST_TO_SPLIT, Truth
from recommenders.tags.books import Settings
from recommenders.training import TrainingError
from workbench.errors import UserError
from workbench.experiments.report import Report
from workbench.experiments.studies import Part, Study, StudyForm, register
from workbench.jobs.run import Run
from workbench.models import ExperimentPart
from workbench.versions.training import current_settings

DEFAULT_TEST_BOOKS = 3000
AUTOMATIC = "automatic"


class TagStudyForm(StudyForm):
    field_order = ["against", "test_books"]

    against = forms.ChoiceField(
        label=gettext_lazy("Score against"),
        choices=[
            (AUTOMATIC, gettext_lazy("Review keywords if there are enough, or else tags")),
            (Truth.REVIEW_KEYWORDS.value, gettext_lazy("Review keywords, as in the paper")),
            (Truth.EDITOR_TAGS.value, gettext_lazy("Editors’ tags of held-out books")),
        ],
        initial=AUTOMATIC,
    )
    test_books = forms.IntegerField(
        label=gettext_lazy("Test books"),
        help_text=gettext_lazy("At most. Of the tagged books, no more than a fifth is held out."),
        initial=DEFAULT_TEST_BOOKS,
        min_value=LEAST_CASES,
        max_value=20_000,
    )


class TagStudy(Study):
    learner = LEARNER
    description = gettext_lazy(
        "The e-book paper’s 19 algorithms and the learned ranker, by accuracy, semantic similarity and diversity."
    )

    def settings_form(self, scope: str, data: dict[str, Any] | None = None) -> StudyForm:
        return TagStudyForm(data)

    def plan(self, scope: str, settings: dict[str, Any]) -> list[Part]:
        training = current_settings(self.learner, scope) | {"seed": settings["seed"]}
        return [Part(_("All algorithms"), {"truth": _truth(settings["against"]), "training": training})]

    def compute(self, part: ExperimentPart, run: Run) -> dict[str, Any]:
        run.progress(0, _("Reading the catalogue"))
        from recommenders.evaluation.tags import evaluate_tags

        truth, most = Truth(part.arguments["truth"]), part.experiment.settings["test_books"]
        try:
            return dict(evaluate_tags(snapshot(), truth, most, Settings(**part.arguments["training"]), run.progress))
        except TrainingError as error:
            raise UserError(str(error)) from error

    def report(self, parts: list[ExperimentPart]) -> Report:
        return tag_report(parts[0].result)


def _truth(asked: str) -> str:
    def books_with(rows: Any, enough: int) -> int:
        return Book.objects.filter(Exists(rows.filter(book=OuterRef("pk"))))[:enough].count()

    counts = {
        "reviewed": books_with(ReaderTerm.objects.filter(source=ReaderTerm.Source.REVIEW), LEAST_CASES),
        "tagged": books_with(BookTag.objects.exclude(origin=BookTag.Origin.BULK), LEAST_TO_SPLIT),
        "least_reviewed": LEAST_CASES,
        "least_tagged": LEAST_TO_SPLIT,
    }
    if asked != Truth.EDITOR_TAGS and counts["reviewed"] == LEAST_CASES:
        return Truth.REVIEW_KEYWORDS.value
    if asked != Truth.REVIEW_KEYWORDS and counts["tagged"] == LEAST_TO_SPLIT:
        return Truth.EDITOR_TAGS.value
    lacking = {
        Truth.REVIEW_KEYWORDS: _(
            "Scoring against review keywords needs them on %(least_reviewed)d books (now %(reviewed)d)."
        ),
        Truth.EDITOR_TAGS: _("Scoring against tags needs %(least_tagged)d tagged books (now %(tagged)d)."),
    }
    reasons = [reason % counts for truth, reason in lacking.items() if asked in (AUTOMATIC, truth)]
    raise UserError(" ".join([_("There is too little data for an experiment."), *reasons]))


register(TagStudy())
