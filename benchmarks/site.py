"""An installation whose commands are run and timed as a user runs them."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

#: What was measured → the figure, in words.
Figures = dict[str, str]

PROJECT = Path(__file__).parents[1]
#: The public test data, which is not part of the project.
DATA = Path(os.environ.get("HEADWORD_TEST_DATA", PROJECT.parent / "shared" / "data")).resolve()


class Finished(NamedTuple):
    output: str
    seconds: float
    megabytes: int


def timed(command: list[str | Path], **options: object) -> Finished:
    """Run any program under GNU time. The peak memory is that of its largest process."""
    with tempfile.NamedTemporaryFile("r") as report:
        command = ["/usr/bin/time", "--format=%e %M", f"--output={report.name}", *command]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
        if done.returncode:
            sys.exit(done.stderr)
        seconds, kilobytes = report.read().split()
    return Finished(done.stdout, float(seconds), int(kilobytes) // 1024)


class Site:
    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.figures: Figures = {}
        own = {"HEADWORD_HOME": str(self.folder / "home"), "DATABASE_URL": "", "REDIS_URL": ""}
        self.env = os.environ | own | {"PYTHONPATH": str(PROJECT)}

    def command(self, *arguments: str | Path) -> list[str | Path]:
        return [sys.executable, "-m", "headword", *arguments]

    def run(self, *arguments: str | Path) -> Finished:
        return timed(self.command(*arguments), env=self.env, cwd=self.folder)

    def time(self, *arguments: str, note: str = "") -> None:
        done = self.run(*arguments)
        name = f"`{arguments[0]}`" + (f", {note}" if note else "")
        self.record(name, f"{done.seconds:,.1f} s, {done.megabytes:,} MB")

    def record(self, name: str, figure: str) -> None:
        self.figures[name] = figure
        print(f"  {name}: {figure}", file=sys.stderr, flush=True)
