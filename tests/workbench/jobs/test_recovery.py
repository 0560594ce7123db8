import subprocess
import sys
from datetime import timedelta

import psutil
import pytest
from django.utils import timezone

from workbench.jobs.execution import run_queued
from workbench.jobs.processes import name_of, this_process
from workbench.jobs.queueing import enqueue
from workbench.jobs.recovery import MAX_ATTEMPTS, recover_dead_jobs
from workbench.models import Job

ELSEWHERE = "another-machine:1:0"


def running(order, process, silent_for=0, attempt=1):
    heartbeat = timezone.now() - timedelta(seconds=silent_for)
    columns = {"state": Job.State.RUNNING, "process": process, "heartbeat_at": heartbeat, "attempt": attempt}
    return Job.objects.create(**order.columns(), **columns)


def state_after_recovery(job):
    recover_dead_jobs()
    job.refresh_from_db()
    return job.state


@pytest.mark.parametrize("process", [this_process(), ELSEWHERE])
def test_a_job_with_a_heartbeat_is_left_alone(order_for, process):
    assert state_after_recovery(running(order_for(print), process)) == Job.State.RUNNING


def test_a_silent_job_is_queued_again(order_for):
    assert state_after_recovery(running(order_for(print), ELSEWHERE, silent_for=600)) == Job.State.QUEUED


def test_a_death_on_this_machine_is_noticed_at_once(order_for):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as child:
        job = running(order_for(print), name_of(psutil.Process(child.pid)))
        child.kill()

    assert state_after_recovery(job) == Job.State.QUEUED


@pytest.mark.parametrize("attempt", [MAX_ATTEMPTS, 0], ids=["keeps dying", "ran in the foreground"])
def test_a_dead_job_that_is_not_to_be_retried_fails_visibly(order_for, attempt):
    job = running(order_for(print), ELSEWHERE, silent_for=600, attempt=attempt)

    assert state_after_recovery(job) == Job.State.FAILED
    assert "stopped" in job.error


def test_an_attempt_that_was_given_up_for_dead_cannot_commit(order_for):
    commits = []

    def work(run):
        if run.job.attempt == 1:
            Job.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
            recover_dead_jobs()
            run_queued(run.job.pk)
        with run.committing():
            commits.append(run.job.attempt)

    run_queued(enqueue(order_for(work), None).pk)

    assert (commits, Job.objects.get().state) == ([2], Job.State.DONE)
