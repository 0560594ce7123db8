"""What the commands that run processes share."""

import os
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.conf import settings

from headword.running.supervisor import die_with_supervisor
from workbench.accounts import links
from workbench.commands import HeadwordCommand


class PartCommand(HeadwordCommand):
    """A part that runs alone, or under `serve`."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def execute(self, *args: Any, **options: Any) -> Any:
        if options["supervised"]:
            die_with_supervisor()
        return super().execute(*args, **options)


def add_address(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")


def site_url(host: str, port: int) -> str:
    return settings.SITE_URL or f"http://{'[::1]' if ':' in host else '127.0.0.1'}:{port}"


def welcome(host: str, port: int) -> str:
    site = site_url(host, port)
    warning = "Headword is running as root. Give it an account of its own.\n" if os.geteuid() == 0 else ""
    if links.has_admin():
        return f"{warning}Headword is running at {site}/"
    return f"{warning}Create the first admin with this one-time link:\n\n  {site}{links.link('first_admin')}\n"
