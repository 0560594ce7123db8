from argparse import ArgumentParser
from typing import Any

from headword.running.commands import PartCommand
from headword.running.worker import run_worker
from workbench.models.jobs import Queue


class Command(PartCommand):
    help = "Run a Celery worker alone. Give each queue its own, so that training never holds up an import."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--queue", choices=Queue.values, help="default: both")
        parser.add_argument("--concurrency", type=int, help="jobs at a time (default: one for each queue)")

    def handle(self, *args: Any, queue: str | None, concurrency: int | None, **options: Any) -> None:
        queues = [queue] if queue else Queue.values
        run_worker(queues, concurrency or len(queues))
