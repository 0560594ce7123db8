from argparse import ArgumentParser
from typing import Any

from ebooktags.suggesting.learner import SettingsForm, tag_learner
from workbench.commands import HeadwordCommand, add_form_options
from workbench.versions.training import train_now


class Command(HeadwordCommand):
    help = "Train the tag model. The new version serves, unless it scores clearly worse than the present one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_form_options(parser, SettingsForm.base_fields)

    def handle(self, *args: Any, **options: Any) -> None:
        chosen = {name: options[name] for name in SettingsForm.base_fields if options[name] is not None}
        train_now(tag_learner.name, chosen=chosen, watcher=self.terminal)
