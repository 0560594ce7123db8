from argparse import ArgumentParser
from typing import Any

from archivequery.commands import ArchiveCommand
from archivequery.learner import QUERIES
from archivequery.training_form import TrainingForm
from workbench.commands import add_form_options
from workbench.versions.training import train_now


class Command(ArchiveCommand):
    help = "Train the archive's query model. It serves at once, unless it is clearly worse than the serving one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--fields",
            dest="conditional_fields",
            type=lambda names: [name.strip() for name in names.split(",") if name.strip()],
            metavar="NAMES",
            help="the conditional layers, such as title,series; an empty string gives the plain RBM",
        )
        add_form_options(
            parser, {n: field for n, field in TrainingForm.base_fields.items() if n != "conditional_fields"}
        )

    def handle(self, *args: Any, **options: Any) -> None:
        archive = self.archive(options)
        chosen = {name: options[name] for name in TrainingForm.base_fields if options[name] is not None}
        train_now(QUERIES.name, str(archive.pk), chosen, self.terminal)
