"""The archive paper's experiments, on one archive. Each model of the ablation is a job of its own."""

import hashlib
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from more_itertools import powerset

from archivequery.experiment_report import Task, model_name, query_report
from archivequery.learner import QUERIES
from archivequery.models import Archive, Edition
from archivequery.snapshots import snapshot_of
from archivequery.training_form import number_field
from recommenders.evaluation.settings import LEAST_TO_SPLIT
from recommenders.queries.settings import QuerySettings
from recommenders.queries.snapshot import Snapshot
from recommenders.training import TrainingError
from workbench.errors import UserError
from workbench.experiments.report import Report
from workbench.experiments.studies import Part, Study, StudyForm, register
from workbench.experiments.verbs import require_same_data
from workbench.jobs.run import Run
from workbench.models import ExperimentPart
from workbench.versions.training import current_settings

#: The paper's three, and the title for an archive that lacks one of them.
ABLATED_FIELDS = ("artist", "genre", "series", "title")
MOST_FIELDS = 4
MOST_QUERIES = 10
PAPER_EPOCHS = 25


class QueryStudyForm(StudyForm):
    field_order = ["conditional_fields", "queries", "epochs", "hidden_units"]

    conditional_fields = forms.MultipleChoiceField(
        label=gettext_lazy("Conditional layers"),
        help_text=gettext_lazy("A model is trained for every combination: 8 for three fields, and 16 for four."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    queries = forms.CharField(
        label=gettext_lazy("Example queries"),
        help_text=gettext_lazy("One on each line. Left blank, they are two of the most used."),
        widget=forms.Textarea({"rows": 3}),
        initial="",
        max_length=1000,
        required=False,
    )
    epochs = number_field("epochs", gettext_lazy("Epochs"))
    hidden_units = number_field("hidden_units", gettext_lazy("Hidden units"))

    def __init__(self, field_names: list[str], hidden_units: int, data: dict[str, Any] | None = None) -> None:
        super().__init__(data)
        layers: Any = self.fields["conditional_fields"]
        layers.choices = [(name, name) for name in field_names]
        layers.initial = [name for name in ABLATED_FIELDS if name in field_names][:3]
        self.fields["epochs"].initial = PAPER_EPOCHS
        self.fields["hidden_units"].initial = hidden_units

    def clean_conditional_fields(self) -> list[str]:
        if len(names := sorted(set(self.cleaned_data["conditional_fields"]))) > MOST_FIELDS:
            raise forms.ValidationError(_("Choose at most %d fields.") % MOST_FIELDS)
        return names

    def clean_queries(self) -> str:
        queries = [line.strip() for line in self.cleaned_data["queries"].splitlines() if line.strip()]
        if len(queries) > MOST_QUERIES:
            raise forms.ValidationError(_("Give at most %d queries.") % MOST_QUERIES)
        return "\n".join(queries)


class QueryStudy(Study):
    learner = QUERIES.name
    description = gettext_lazy(
        "The M-CRBM with every combination of fields, beside simple baselines and the fusion that serves."
    )

    def settings_form(self, scope: str, data: dict[str, Any] | None = None) -> StudyForm:
        field_names = Archive(pk=int(scope)).statistics(Edition.Kind.ITEMS).get("fields", [])
        return QueryStudyForm(field_names, current_settings(self.learner, scope)["hidden_units"], data)

    def plan(self, scope: str, settings: dict[str, Any]) -> list[Part]:
        archive = Archive(pk=int(scope))
        clicked = archive.clicks.values("item_id").distinct()[:LEAST_TO_SPLIT].count()
        titled = archive.items.exclude(title="")[:LEAST_TO_SPLIT].count()
        serving = current_settings(self.learner, scope) | {"seed": settings["seed"]}
        # As in the paper, every model trains for the same number of epochs.
        paper = serving | {"epochs": settings["epochs"], "hidden_units": settings["hidden_units"], "patience": 0}
        parts = []
        if clicked == LEAST_TO_SPLIT:
            simulated = archive.statistics(Edition.Kind.CLICKS).get("simulated", False)
            arguments = {"task": Task.BASELINES, "training": serving, "has_simulated_log": simulated}
            parts.append(Part(_("Baselines and the fusion"), arguments))
            present = tuple(sorted(serving["conditional_fields"]))
            for fields in dict.fromkeys([*powerset(settings["conditional_fields"]), present]):
                training = paper | {"conditional_fields": fields}
                arguments = {"task": Task.ABLATION, "training": training, "is_present": fields == present}
                parts.append(Part(model_name(training), arguments))
        if titled == LEAST_TO_SPLIT:
            parts.append(Part(_("Simulated clicks"), {"task": Task.SIMULATION, "training": paper}))
        if not parts:
            refusal = _(
                "There is too little data for an experiment. It needs clicks on %(least)d items (now %(clicked)d), "
                "or %(least)d items with titles (now %(titled)d) from which to simulate some."
            )
            raise UserError(refusal % {"least": LEAST_TO_SPLIT, "clicked": clicked, "titled": titled})
        return parts

    def compute(self, part: ExperimentPart, run: Run) -> dict[str, Any]:
        run.progress(0, _("Reading the archive"))
        from recommenders.evaluation.europeana import evaluate_simulation
        from recommenders.evaluation.queries import evaluate_baselines, evaluate_machine

        snapshot = snapshot_of(Archive(pk=int(part.experiment.scope)))
        try:
            settings = QuerySettings(**part.arguments["training"])
            if part.arguments["task"] == Task.SIMULATION:
                return evaluate_simulation(snapshot, settings, run.progress)
            require_same_data(part, _digest(snapshot))
            evaluate = evaluate_baselines if part.arguments["task"] == Task.BASELINES else evaluate_machine
            return dict(evaluate(snapshot, settings, part.experiment.settings["queries"].splitlines(), run.progress))
        except TrainingError as error:
            raise UserError(str(error)) from error

    def report(self, parts: list[ExperimentPart]) -> Report:
        return query_report(parts)


def _digest(snapshot: Snapshot) -> str:
    """Of what the split and the models depend on. The dictionary and decisions may change while curators work."""
    return hashlib.sha256(repr((snapshot.items, sorted(snapshot.clicks))).encode()).hexdigest()


register(QueryStudy())
