from headword.demo.loading import DATA
from tests.support.api import Api

QUICK = {"epochs": 2, "hidden_units": 8}


def test_an_admin_trains_compares_rolls_back_and_schedules(stocked, admin, run_jobs):
    api = Api(admin)
    model = f"models/{api.get('archives/prints')['model']}"
    assert "Unknown settings: epoks" in api.post(f"{model}/train", 422, settings={"epoks": 1})["detail"]
    for seed in (1, 2):
        job = api.post(f"{model}/train", 202, settings=QUICK | {"seed": seed})
        run_jobs()
    second, first = api.rows(f"{model}/versions", "id")

    assert api.get(f"jobs/{job['id']}")["result"] == {"version": second}
    api.post(f"versions/{second}/activate", 200)
    assert api.get(f"{model}/settings")["settings"]["seed"] == 2
    assert len(api.get(f"versions/{second}/compare", other=first, q="美人")["cases"][0]["lists"]) == 2
    assert api.post(f"{model}/roll-back", 200)["id"] == api.get(model)["serving"]["id"] == first
    assert api.send("put", f"{model}/schedule", 200, {"interval": "weekly"})["schedule"] == "weekly"
    assert api.send("put", f"{model}/schedule", 200, {"interval": None})["schedule"] is None


def test_jobs_follow_their_desk_and_are_cancelled_and_retried(stocked, admin, curator, editor):
    api = Api(admin)
    job = f"jobs/{api.post(f'models/queries-{stocked.pk}/train', 202)['id']}"

    assert Api(curator).rows("jobs", "kind", state="queued") == ["train"]
    assert Api(editor).rows("jobs", "kind") == []
    Api(editor).get(job, 403)
    Api(curator).post(f"{job}/cancel", 403)
    assert api.post(f"{job}/cancel", 200)["state"] == "cancelled"
    assert api.post(f"{job}/retry", 202)["state"] == "queued"


def test_an_experiment_is_cancelled_resumed_read_and_deleted(archive, load, admin):
    load("items", (DATA / "prints.csv").read_bytes())
    api = Api(admin)
    launched = api.post(f"models/queries-{archive.pk}/experiments", 202, settings={"epochs": 1})
    path = f"experiments/{launched['id']}"

    assert api.post(f"{path}/cancel", 200)["state"] == "cancelled"
    assert api.post(f"{path}/resume", 202)["state"] == "queued"
    assert api.get(f"{path}/report") == {"findings": [], "advised_settings": {}, "files": []}
    api.send("delete", path, 204)
    assert api.rows("experiments", "id") == []
