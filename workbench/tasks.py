from celery import shared_task


@shared_task(name="workbench.run_job")
def run_job(job_id: int) -> None:
    from workbench.jobs.execution import run_queued  # a spawned worker imports this module before Django is set up

    run_queued(job_id)
