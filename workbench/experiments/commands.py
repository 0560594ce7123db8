"""What `evaluate_tags` and `evaluate_queries` share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from workbench.commands import HeadwordCommand
from workbench.experiments.studies import STUDIES
from workbench.experiments.verbs import experiment_now, report_of


class ExperimentCommand(HeadwordCommand):
    """An option that is named after a field of the study's form sets it."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)  # type: ignore[arg-type]  # The stubs ask for a subclass.
        parser.add_argument("--seed", type=int, help="the same seed and data give the same numbers (default 0)")
        parser.add_argument("--output", type=Path, metavar="FOLDER", help="also write the CSV and SVG files there")

    def evaluate(self, learner: str, scope: str, options: dict[str, Any]) -> None:
        if folder := options["output"]:
            folder.mkdir(parents=True, exist_ok=True)
        names = STUDIES[learner].settings_form(scope).fields
        chosen = {name: options[name] for name in names if options.get(name) is not None}
        experiment = experiment_now(learner, scope, chosen, self.terminal)
        self.terminal.log(f"{experiment} is stored. Its charts are on the page {experiment.get_absolute_url()}")
        report = report_of(experiment)
        for name in report.file_names() if folder else ():
            (folder / name).write_bytes(report.file(name))
        self.stdout.write("\n\n".join(report.paragraphs()))
