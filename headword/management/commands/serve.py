from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from headword.running.commands import add_address, welcome
from headword.running.supervisor import ensure_free, supervise
from workbench.commands import HeadwordCommand


class Command(HeadwordCommand):
    help = "Run the web server, a worker for each queue and the scheduler, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        ensure_free(host, port)
        message = self.prepare(host, port)
        supervise(host, port, self.is_ready, on_ready=lambda: self.announce(message))

    def prepare(self, host: str, port: int) -> str:
        """Do what must come before the processes start, and return what to say once they have."""
        return welcome(host, port)

    def is_ready(self) -> bool:
        return True

    def announce(self, message: str) -> None:
        self.stdout.write(f"\n{message}\nIts state is in {settings.HOME}. Ctrl-C stops everything.")
        self.stdout.flush()
