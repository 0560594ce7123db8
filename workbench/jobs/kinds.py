"""The kinds of job. An app declares its own with `@job_kind`, in a module that its `ready()` imports."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workbench.models.jobs import Job, Queue

#: Takes the `Run` and the job's arguments. It may return a result that JSON can hold; a `url` there is
#: offered as the way on from the job's page. A job that dies is run again, so it must be safe to repeat.
Work = Callable[..., dict[str, Any] | None]


@dataclass(frozen=True)
class JobKind:
    name: str
    work: Work
    queue: Queue
    #: Called once a job has failed for good or been cancelled, even if its own process is dead.
    clean_up: Callable[[Job], None] | None
    #: Whether an admin may run a failed job again from the console.
    can_retry: bool


KINDS: dict[str, JobKind] = {}


def job_kind(
    name: str,
    *,
    queue: Queue = Queue.DEFAULT,
    clean_up: Callable[[Job], None] | None = None,
    can_retry: bool = True,
) -> Callable[[Work], JobKind]:
    def register(work: Work) -> JobKind:
        KINDS[name] = JobKind(name, work, queue, clean_up, can_retry)
        return KINDS[name]

    return register
