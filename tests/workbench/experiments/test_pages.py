import csv
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from workbench.experiments.verbs import experiment_now, launch_experiment
from workbench.models import Experiment, Job


def test_one_click_runs_an_experiment_and_a_failed_part_shows_until_it_is_run_again(study, admin, page_of, run_jobs):
    page = page_of(admin, "/console/experiments/")
    assert_accessible(page)
    page.get_by_role("button", name="Run the experiment Constant").click()
    expect(page.get_by_text("No worker is running")).to_be_visible()

    study.broken = {2}
    run_jobs()
    expect(page.get_by_text("2 squares.")).to_be_visible()
    expect(page.get_by_text("2 is broken.")).to_be_visible()
    assert_accessible(page)

    study.broken = set()
    page.get_by_role("button", name="Run the missing jobs").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    run_jobs()
    expect(page.get_by_text("3 squares.")).to_be_visible()
    expect(page.get_by_role("rowheader", name="=<b>3")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="SVG: Squares as bars").click()
    assert download.value.suggested_filename.endswith("-chart.svg")


@pytest.mark.parametrize("name", ["table", "chart"])
def test_a_csv_has_unrounded_numbers_and_no_formulas(study, admin, client_of, name):
    response = client_of(admin).get(f"{experiment_now('constant').get_absolute_url()}files/{name}.csv")
    assert list(csv.reader(response.getvalue().decode("utf-8-sig").splitlines()))[1] == ["'=<b>1", str(-1 / 3)]


def test_only_charts_come_as_svg(study, admin, client_of):
    client, files = client_of(admin), experiment_now("constant").get_absolute_url() + "files/"
    assert "=<b>1" in ElementTree.fromstring(client.get(files + "chart.svg").getvalue()).itertext()
    assert {client.get(files + name).status_code for name in ("table.svg", "other.csv", "chart.")} == {404}


def test_too_little_data_is_said_on_the_page(study, admin, client_of):
    study.has_data = False
    response = client_of(admin).post("/console/models/constant/experiment/launch/")
    assert "There is too little data." in response.text


def test_settings_are_checked_before_anything_is_queued(study, admin, client_of):
    client = client_of(admin)
    assert client.post("/console/models/constant/experiment/", {"seed": "-1"}).context["form"].errors
    assert not Job.objects.exists()
    client.post("/console/models/constant/experiment/", {"seed": "7"})
    assert Experiment.objects.get().settings == {"seed": 7}


def test_the_advised_settings_are_trained_with_one_click(study, admin, client_of):
    client_of(admin).post(experiment_now("constant").get_absolute_url() + "train/")
    assert Job.objects.get(kind="train").arguments["settings"]["accuracy"] == 0.9


def test_results_are_for_admins_alone(study, editor, client_of):
    client, url = client_of(editor), experiment_now("constant").get_absolute_url()
    refused = [client.get(url), client.get(url + "files/table.csv"), client.post(url + "delete/")]
    assert {response.status_code for response in refused} == {403}


def test_the_lists_queries_do_not_grow_with_the_experiments(study, admin, client_of):
    client, counts = client_of(admin), []
    for seed in range(3):
        launch_experiment("constant", "", admin, {"seed": seed})
        with CaptureQueriesContext(connection) as queries:
            client.get("/console/experiments/")
        counts.append(len(queries))
    assert counts[1] == counts[2]
