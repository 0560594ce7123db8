from argparse import ArgumentParser
from typing import Any

from ebooktags.suggesting.learner import SettingsForm, tag_learner
from workbench.commands import HeadwordCommand
from workbench.versions.training import train_now


class Command(HeadwordCommand):
    help = "Train the tag model. The new version serves, unless it scores clearly worse than the present one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        for name, field in SettingsForm.base_fields.items():
            parser.add_argument(f"--{name.replace('_', '-')}", metavar="N", help=f"at first {field.initial}")

    def handle(self, *args: Any, **options: Any) -> None:
        chosen = {name: options[name] for name in SettingsForm.base_fields if options[name] is not None}
        train_now(tag_learner.name, chosen=chosen, watcher=self.terminal)
