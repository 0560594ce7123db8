"""What every management command shares."""

import os
import sys
from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django import forms
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError
from tqdm import tqdm

from workbench.errors import UserError
from workbench.installation import ensure_installed
from workbench.models import Import, ImportNote

SHOWN_NOTES = 20


class Terminal:
    """Watches a job from a command: messages on standard error, and a bar there if it is a terminal."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._bar: tqdm[Any] | None = None

    def progress(self, share: float, step: str) -> None:
        if self._bar is None:
            self._bar = tqdm(total=1, leave=False, disable=None, bar_format="{percentage:3.0f}% {bar:30} {desc}")
        self._bar.set_description_str(step, refresh=False)
        self._bar.update(share - self._bar.n)

    def log(self, message: str) -> None:
        self.close()
        self._stream.write(message)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def list_problems(self, source: Import) -> None:
        """Say which rows an import skipped or warned of."""
        outcomes = [ImportNote.Outcome.SKIPPED, ImportNote.Outcome.WARNING]
        notes = source.notes.filter(outcome__in=outcomes).order_by("row")
        for note in notes[:SHOWN_NOTES]:
            self.log(f"  {note}")
        if (more := notes.count() - SHOWN_NOTES) > 0:
            self.log(f"  … and {more:,} more, listed on the page {source.get_absolute_url()}")


def add_form_options(parser: ArgumentParser, fields: Mapping[str, forms.Field]) -> None:
    """An option for each of a form's fields, such as --hidden-units. The form validates what is given."""
    for name, field in fields.items():
        how: dict[str, Any] = {"action": BooleanOptionalAction} if isinstance(field, forms.BooleanField) else {}
        parser.add_argument(f"--{name.replace('_', '-')}", help=f"{field.label}. {field.help_text}", **how)


def add_column_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--column",
        nargs=2,
        metavar=("NAME", "HEADER"),
        action="append",
        default=[],
        help='say which column holds what, where its header is not recognised, as in --column title "Name of work"',
    )


class HeadwordCommand(BaseCommand):
    """Sets the installation up on first use, and turns a `UserError` into a message and a non-zero exit."""

    requires_system_checks: list[str] = []  # they load every view, which no command needs
    sets_up = True
    terminal: Terminal

    def execute(self, *args: Any, **options: Any) -> Any:
        self.stderr.style_func = None  # progress is not an error, so it is not red
        self.terminal = Terminal(options.get("stderr") or self.stderr)
        try:
            if self.sets_up:
                ensure_installed()
            return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(error) from error
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except (OSError, OperationalError) as error:  # a path that cannot be written, a database out of reach
            raise CommandError(error) from error
        finally:
            self.terminal.close()

    @contextmanager
    def output(self, path: Path | None) -> Iterator[IO[bytes]]:
        """The file that `--output` names, or else standard output."""
        if path is None:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        else:
            with path.open("wb") as file:
                yield file
