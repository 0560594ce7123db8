"""Running every part on one machine, until Ctrl-C."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.jobs.recovery import forget_dead_workers
from workbench.models.jobs import Queue

logger = logging.getLogger(__name__)

BACKGROUND = [*(["worker", "--queue", queue] for queue in Queue.values), ["scheduler"]]
GRACE_SECONDS = 3


class Part:
    """One `headword` command, in a process group of its own so that its children can be stopped with it."""

    def __init__(self, arguments: list[str]) -> None:
        self.arguments = arguments
        self.start()

    def start(self) -> None:
        # The part holds the reading end of a pipe. If we are killed the pipe closes, and it stops too.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "headword", *self.arguments, "--supervised"],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )

    def signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, number)


def die_with_supervisor() -> None:
    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def ensure_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        message = _("Cannot listen on port %(port)d (%(cause)s). Choose another with --port.")
        raise UserError(message % {"port": port, "cause": os.strerror(error.errno or 0)}) from error


def supervise(host: str, port: int, is_ready: Callable[[], bool], on_ready: Callable[[], None]) -> None:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())

    web = Part(["web", "--host", host, "--port", str(port)])
    parts = [web]
    try:
        while not _listens(host, port):
            if web.process.poll() is not None:
                raise UserError(_("The web server did not start."))
            if stopping.wait(0.05):
                return
        parts += map(Part, BACKGROUND)  # only now, so that the first page has the processor to itself
        while not is_ready():
            if stopping.wait(0.2):
                return
            _restart_the_dead(parts)
        on_ready()
        while not stopping.wait(1):
            _restart_the_dead(parts)
    finally:
        _stop(web, parts)


def _restart_the_dead(parts: list[Part]) -> None:
    for part in parts:
        if part.process.poll() is not None:
            logger.error("`%s` ended with status %d; starting it again", part.arguments[0], part.process.returncode)
            part.signal(signal.SIGKILL)
            part.start()


def _listens(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True


def _stop(web: Part, parts: list[Part]) -> None:
    """Let requests finish. Jobs are made to survive being killed, and start again with the next `serve`."""
    for part in parts:
        part.signal(signal.SIGTERM if part is web else signal.SIGKILL)
    deadline = time.monotonic() + GRACE_SECONDS
    while web.process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.05)
    for part in parts:
        part.signal(signal.SIGKILL)
        part.process.wait()
    forget_dead_workers()
