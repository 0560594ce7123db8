from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from archivequery.commands import ArchiveCommand
from archivequery.simulation import Simulation, import_simulated_log, simulated_lines


class Command(ArchiveCommand):
    help = "Write a simulated access log: each item is opened 1 to 10 times, by 30 to 50 percent of its title's words."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        target = parser.add_mutually_exclusive_group()
        target.add_argument("--output", type=Path, metavar="FILE", help="standard output by default")
        target.add_argument("--import", action="store_true", help="import it into the archive, marked as simulated")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--stop-word", action="append", default=[], metavar="WORD", help="never searched for")
        parser.add_argument(
            "--lay-word", action="append", default=[], metavar="WORD", help="a word of any title that contains it"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        archive = self.archive(options)
        simulation = Simulation(options["seed"], options["stop_word"], options["lay_word"])
        if options["import"]:
            import_simulated_log(archive, simulation, self.terminal)
            return
        with self.output(options["output"]) as stream:
            stream.writelines(line.encode() for line in simulated_lines(archive, simulation))
