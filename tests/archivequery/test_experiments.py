import io

import pytest
from django.core.management import CommandError, call_command

from workbench.errors import UserError
from workbench.experiments.verbs import launch_experiment, report_of
from workbench.jobs.execution import run_queued
from workbench.versions.training import train_now

SERIES = ["fuji", "moon", "river", "bridge", "snow", "actor"]
QUICK = {"epochs": 8, "hidden_units": 32}


def items(count=120):
    rows = (f"{n},view{n % 7} print{n % 11},{SERIES[n % 6]},artist{n % 5},landscape" for n in range(count))
    return "\n".join(["id,title,series,artist,genre", *rows])


def counts():
    """An item is reached by its series and by a word that goes with that series alone."""
    rows = (
        f"{SERIES[n % 6]}{ending},{n},2" for n in range(120) for ending in ("", f" {'ab'[n // 6 % 2]}{n // 12 % 5}")
    )
    return "\n".join(["query,item_id,count", *rows])


@pytest.fixture
def scope(archive, load):
    load("items", items())
    load("counts", counts())
    return str(archive.pk)


def test_the_ablation_fans_out_over_every_combination_and_the_present_fields(scope, admin):
    parts = launch_experiment("queries", scope, admin).parts.all()
    combinations = "artist genre series artist+genre artist+series genre+series artist+genre+series artist+series+title"
    models = ["RBM", *(f"M-CRBM ({fields})" for fields in combinations.split())]
    assert [part.title for part in parts] == ["Baselines and the fusion", *models, "Simulated clicks"]
    assert len({part.job_id for part in parts}) == 11


def test_the_command_prints_both_protocols_with_their_baselines(scope):
    call_command(
        "evaluate_queries", "--fields", "series", "--query", "MOON", **QUICK, stdout=(printed := io.StringIO())
    )
    for expected in (
        "Echo the input",
        "Popularity",
        "Shared clicks",
        "M-CRBM (series)",
        "“moon”",
        "clicks are simulated",
    ):
        assert expected in printed.getvalue()


def test_any_part_can_be_read_before_the_others_have_run(scope, admin, client_of):
    experiment = launch_experiment("queries", scope, admin, QUICK | {"conditional_fields": []})
    for part in experiment.parts.reverse():
        run_queued(part.job_id)
        assert client_of(admin).get(experiment.get_absolute_url()).context["report"].sections
    assert experiment.state == "done"


def test_clearly_better_fields_are_advised(scope, admin, run_jobs):
    train_now("queries", scope, {"conditional_fields": ["genre"], "batch_size": 8})
    experiment = launch_experiment("queries", scope, admin, QUICK | {"conditional_fields": ["series"]})
    run_jobs("training")
    assert report_of(experiment).advised_settings == {"conditional_fields": ["series"]}


def test_an_import_between_two_parts_fails_the_second(scope, load, admin):
    first, second, *_ = launch_experiment("queries", scope, admin, QUICK).parts.all()
    run_queued(first.job_id)
    load("counts", "query,item_id,count\nwave,1,1", name="more.csv")
    run_queued(second.job_id)
    assert "data has changed" in second.job.error


def test_an_archive_with_no_log_gets_the_simulation_alone(archive, load, admin, run_jobs):
    load("items", items())
    experiment = launch_experiment("queries", str(archive.pk), admin, QUICK)
    run_jobs("training")
    assert report_of(experiment).findings == [
        "The archive has too few clicks to test on, so only the simulation was run."
    ]


def test_too_little_data_is_refused_with_what_is_missing(load):
    load("items", items(7))
    with pytest.raises(CommandError, match=r"clicks on 50 items \(now 0\), or 50 items with titles \(now 7\)"):
        call_command("evaluate_queries")


@pytest.mark.parametrize(
    ("chosen", "message"),
    [({"conditional_fields": ["colour"]}, "colour is not one"), ({"queries": "a\n" * 11}, "at most 10 queries")],
)
def test_bad_settings_are_refused(scope, admin, chosen, message):
    with pytest.raises(UserError, match=message):
        launch_experiment("queries", scope, admin, chosen)
