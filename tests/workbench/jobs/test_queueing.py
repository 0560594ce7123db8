import errno

import pytest
from django.core.exceptions import PermissionDenied

from tests.support.servers import wait_for
from workbench.errors import UserError
from workbench.jobs.execution import run_now, run_queued
from workbench.jobs.queueing import cancel, enqueue, launch, retry
from workbench.models import Job


def test_a_job_delivered_twice_runs_once(order_for):
    runs = []

    def work(run):
        runs.append(run.job.pk)
        run_queued(run.job.pk)

    job = enqueue(order_for(work), None)
    run_queued(job.pk)
    run_queued(job.pk)

    assert runs == [job.pk]


def test_a_second_click_joins_a_queued_or_running_job(order_for, admin):
    order = order_for(lambda run: {"joined": launch(order, admin).pk})
    job = launch(order, admin)
    assert launch(order, admin) == job

    run_queued(job.pk)

    assert Job.objects.get().result == {"joined": job.pk}


def test_jobs_with_one_lock_run_one_at_a_time_and_in_order(order_for):
    runs = []

    def first_work(run):
        run_queued(second.pk)
        runs.append("first")

    first = enqueue(order_for(first_work, lock="books"), None)
    second = enqueue(order_for(lambda run: runs.append("second"), lock="books"), None)
    for job in (second, first, second):
        run_queued(job.pk)

    assert runs == ["first", "second"]


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (UserError("Row 3 has no title."), "Row 3 has no title."),
        (OSError(errno.ENOSPC, "No space left on device"), "The disk is full"),
        (KeyError("secret-api-key"), "An unexpected error (KeyError)"),
    ],
)
def test_a_failure_is_readable_and_is_cleaned_up_after(order_for, run_jobs, error, shown):
    def work(run):
        run.log("Reading")
        raise error

    cleaned = []
    enqueue(order_for(work, clean_up=cleaned.append), None)

    [job] = run_jobs()

    assert (job.state, cleaned) == (Job.State.FAILED, [job])
    assert shown in job.error
    assert "secret" not in job.error
    assert job.log.endswith("Reading")


def test_a_cancelled_job_never_starts_and_can_be_run_again(order_for, run_jobs, editor, admin):
    job = enqueue(order_for(lambda run: {"ran": True}), editor)
    cancel(job, editor)
    assert run_jobs() == []

    job.refresh_from_db()
    retry(job, admin)

    assert [again.result for again in run_jobs()] == [{"ran": True}]


def test_only_its_owner_or_an_admin_cancels_a_job(order_for, editor, admin):
    with pytest.raises(PermissionDenied):
        cancel(enqueue(order_for(print), admin), editor)


def test_work_cancelled_at_the_last_moment_does_not_commit(order_for, run_jobs, admin):
    def work(run):
        cancel(run.job, admin)
        with run.committing():
            pytest.fail("committed")

    enqueue(order_for(work), admin)

    assert [job.state for job in run_jobs()] == [Job.State.CANCELLED]


@pytest.mark.django_db(transaction=True)
def test_progress_reaches_the_row_and_cancelling_reaches_the_work(order_for, admin):
    def work(run):
        run.progress(0.4, "Counting")
        run.plot(1, {"Loss": 0.5})
        wait_for(Job.objects.filter(progress=0.4, step="Counting").exists, seconds=20)
        cancel(run.job, admin)
        wait_for(lambda: run.progress(0.5), seconds=20)

    with pytest.raises(UserError, match="cancelled"):
        run_now(order_for(work))

    assert Job.objects.get().curves == {"Loss": [[1, 0.5]]}
