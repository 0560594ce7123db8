from argparse import ArgumentParser
from typing import Any

from archivequery.commands import ArchiveCommand
from archivequery.experiments import PAPER_EPOCHS
from archivequery.learner import QUERIES
from workbench.experiments.commands import ExperimentCommand


class Command(ExperimentCommand, ArchiveCommand):
    help = "Run the archive paper's experiments, store the results and print the tables."

    def add_arguments(self, parser: ArgumentParser) -> None:
        fields = "ablate every combination of these (by default artist, genre and series)"
        parser.add_argument("--fields", dest="conditional_fields", nargs="*", metavar="FIELD", help=fields)
        parser.add_argument("--query", action="append", default=[], help="list each model's top ten for it; repeatable")
        parser.add_argument("--epochs", type=int, metavar="N", help=f"default {PAPER_EPOCHS}, as in the paper")
        parser.add_argument("--hidden-units", type=int, metavar="N", help="by default as many as the serving model has")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        self.evaluate(QUERIES.name, str(self.archive(options).pk), options | {"queries": "\n".join(options["query"])})
