from contextlib import suppress
from typing import Any

from headword.running.commands import PartCommand
from headword.running.scheduler import run_scheduler


class Command(PartCommand):
    help = "Run the scheduler alone. It starts scheduled training, and recovers jobs whose worker or message was lost."

    def handle(self, *args: Any, **options: Any) -> None:
        with suppress(KeyboardInterrupt):
            run_scheduler()
