from argparse import ArgumentParser
from typing import Any

from ebooktags.experiments import DEFAULT_TEST_BOOKS
from ebooktags.imports import LEARNER
from recommenders.evaluation.settings import Truth
from workbench.experiments.commands import ExperimentCommand


class Command(ExperimentCommand):
    help = "Compare every tag algorithm as the e-book paper does, store the results and print the tables."

    def add_arguments(self, parser: ArgumentParser) -> None:
        truths = [truth.value for truth in Truth]
        parser.add_argument("--against", choices=truths, help="by default review keywords, if there are enough")
        parser.add_argument("--test-books", type=int, metavar="N", help=f"at most (default {DEFAULT_TEST_BOOKS})")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        self.evaluate(LEARNER, "", options)
