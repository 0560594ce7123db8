import pytest

from workbench.errors import UserError
from workbench.experiments.verbs import (
    cancel_experiment,
    delete_experiment,
    experiment_now,
    launch_experiment,
    report_of,
    resume_experiment,
)
from workbench.jobs.execution import run_queued
from workbench.jobs.queueing import retry
from workbench.models import Experiment, Job


@pytest.fixture
def experiment(study, admin):
    return launch_experiment("constant", "", admin)


def states(experiment):
    return [part.state for part in experiment.parts.all()]


def test_each_part_is_a_training_job_that_can_run_before_the_others(experiment):
    assert list(Job.objects.values_list("queue", "state", "lock")) == [("training", "queued", "")] * 3
    run_queued(experiment.parts.last().job_id)
    assert (states(experiment), experiment.state) == (["queued", "queued", "done"], "running")
    assert report_of(experiment).findings == ["1 squares."]


def test_a_second_click_joins_the_first_unless_it_is_over_or_has_other_settings(experiment, admin, run_jobs):
    assert launch_experiment("constant", "", admin) == experiment
    assert launch_experiment("constant", "", admin, {"seed": 1}) != experiment
    run_jobs()
    assert launch_experiment("constant", "", admin) != experiment


def test_a_failed_part_spares_the_others_and_alone_is_run_again(experiment, study, admin, run_jobs):
    study.broken = {2}
    run_jobs()
    assert (states(experiment), experiment.state) == (["done", "failed", "done"], "failed")
    study.broken = set()
    resume_experiment(experiment, admin)
    resume_experiment(experiment, admin)
    assert len(run_jobs()) == 1
    assert experiment.state == "done"


def test_a_job_retried_from_its_own_page_completes_the_experiment(experiment, study, admin, run_jobs):
    study.broken = {1}
    failed = run_jobs()[0]
    study.broken = set()
    retry(failed, admin)
    run_jobs()
    assert experiment.state == "done"


def test_cancelling_keeps_what_is_done(experiment, admin, run_jobs):
    run_queued(experiment.parts.first().job_id)
    cancel_experiment(experiment, admin)
    assert run_jobs() == []
    assert states(experiment) == ["done", "cancelled", "cancelled"]


def test_a_part_refuses_data_that_the_others_did_not_see(experiment, study, run_jobs):
    run_queued(experiment.parts.first().job_id)
    study.digest = "second"
    assert {job.error for job in run_jobs()} == {
        "The data has changed since this experiment began. Start a new experiment."
    }


def test_the_jobs_of_a_deleted_experiment_do_nothing(experiment, admin, run_jobs):
    delete_experiment(experiment, admin)
    retry(Job.objects.first(), admin)
    assert [job.state for job in run_jobs()] == ["cancelled"]


def test_a_command_stops_at_the_first_failure_and_keeps_the_rest_for_later(study):
    study.broken = {2}
    with pytest.raises(UserError, match="2 is broken"):
        experiment_now("constant")
    assert states(Experiment.objects.get()) == ["done", "failed", "cancelled"]


@pytest.mark.parametrize(
    ("learner_name", "chosen", "message"),
    [
        ("nothing", {}, "no such model"),
        ("constant", {"sed": 1}, "Unknown settings: sed"),
        ("constant", {"seed": -1}, "seed"),
    ],
)
def test_bad_settings_are_refused_and_store_nothing(study, admin, learner_name, chosen, message):
    with pytest.raises(UserError, match=message):
        launch_experiment(learner_name, "", admin, chosen)
    assert not Experiment.objects.exists()
