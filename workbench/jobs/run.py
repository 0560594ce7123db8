"""What a job's code holds while it works."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from workbench.models import Job

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 1.0
LOG_LINES = 1000


class Stopped(BaseException):
    """The job was cancelled or taken over. Not an `Exception`, so that no handler in the work swallows it."""


class Watcher(Protocol):
    def progress(self, share: float, step: str) -> None: ...

    def log(self, message: str) -> None: ...


class Run:
    """One attempt at a job. Reports stay in memory until the next heartbeat, so they cost nothing."""

    def __init__(self, job: Job, watcher: Watcher | None = None) -> None:
        self.job = job
        self._watcher = watcher
        self._share = 0.0
        self._step = ""
        self._lines = job.log.splitlines()
        self._curves: dict[str, list[tuple[float, float]]] = {}
        self._must_stop = False

    def progress(self, share: float, step: str = "") -> None:
        """Report the share done, from 0 to 1. This is also where a cancelled job stops."""
        if self._must_stop:
            raise Stopped
        self._share = min(max(share, 0.0), 1.0)
        self._step = str(step) or self._step
        if self._watcher:
            self._watcher.progress(self._share, self._step)

    def log(self, message: str) -> None:
        self._lines = [*self._lines[-LOG_LINES:], f"{timezone.localtime():%H:%M:%S} {message}"]
        if self._watcher:
            self._watcher.log(str(message))

    def plot(self, x: float, values: dict[str, float]) -> None:
        """Add a point to each named curve, such as an epoch's loss."""
        self._curves = self._curves | {name: [*self._curves.get(name, []), (x, y)] for name, y in values.items()}

    @contextmanager
    def committing(self) -> Iterator[None]:
        """The transaction that makes the work count. It opens only while this attempt still owns the job."""
        with transaction.atomic():
            if not self.row().filter(cancel_requested=False).update(heartbeat_at=timezone.now()):
                raise Stopped
            yield
            self.row().update(heartbeat_at=timezone.now())

    def row(self) -> QuerySet[Job]:
        """The job's row, or nothing once the job has been given up for dead and handed on."""
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=Job.State.RUNNING)

    def reports(self) -> dict[str, Any]:
        return {"progress": self._share, "step": self._step, "log": "\n".join(self._lines), "curves": self._curves}

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        if connection.in_atomic_block:  # no other connection can see the job
            yield
            return
        finished = threading.Event()
        thread = threading.Thread(target=self._beat_until, args=[finished], daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()

    def _beat_until(self, finished: threading.Event) -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            try:
                if not self.row().filter(cancel_requested=False).update(heartbeat_at=timezone.now(), **self.reports()):
                    self._must_stop = True
                    self.row().update(heartbeat_at=timezone.now())
            except DatabaseError as error:
                logger.warning("Job %d missed a heartbeat: %s", self.job.pk, error)
                connection.close()
        connection.close()
