from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from workbench.models import Job, Schedule
from workbench.versions.serving import serving
from workbench.versions.training import train_now


def test_the_console_shows_new_data_and_missing_workers(learner, admin, client_of):
    learner.news = {"books": 1200}

    page = client_of(admin).get("/console/").text

    assert "Books: 1,200" in page
    assert "No worker is running" in page


def test_invalid_settings_launch_nothing(learner, admin, client_of):
    response = client_of(admin).post("/console/models/constant/", {"accuracy": 7, "seed": 0})

    assert "less than or equal to 1" in response.text
    assert not Job.objects.exists()


def test_an_admin_retrains_compares_activates_rolls_back_and_schedules(learner, admin, page_of, run_jobs):
    first = train_now("constant")
    page = page_of(admin, "/console/models/constant/")
    page.get_by_label("Accuracy").fill("0.2")
    page.get_by_label("Seed").fill("2")
    page.get_by_role("button", name="Train with these settings").click()
    expect(page.get_by_text("No worker is running")).to_be_visible()

    run_jobs()

    page.get_by_role("link", name="Open the model version").click()
    expect(page.get_by_text("Held back")).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_text("scores -0.300 ± 0.000")).to_be_visible()
    expect(page.locator("mark")).to_have_text(["seed 2", "seed 0"])
    assert_accessible(page)

    page.get_by_role("button", name="Activate").click()
    expect(page.get_by_text("now serves")).to_be_visible()
    assert serving(learner).model["seed"] == 2

    page.get_by_role("button", name=f"Roll back to version {first.pk}").click()
    page.get_by_label("Retrain if there is new data").select_option("weekly")
    page.get_by_role("button", name="Save the schedule").click()
    expect(page.get_by_text("The schedule is saved.")).to_be_visible()
    assert_accessible(page)
    assert (serving(learner).version, Schedule.objects.get().interval) == (first, "weekly")
