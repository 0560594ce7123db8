from argparse import ArgumentParser
from typing import Any

from headword.running.commands import PartCommand, add_address, welcome
from headword.running.web import WebServer


class Command(PartCommand):
    help = "Run the web server alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_address(parser)
        parser.add_argument("--processes", type=int, default=1, help="each loads the models (default: %(default)s)")

    def handle(self, *args: Any, host: str, port: int, processes: int, supervised: bool, **options: Any) -> None:
        if not supervised:
            self.stderr.write(welcome(host, port))
        WebServer(host, port, processes).run()
