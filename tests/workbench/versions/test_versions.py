import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from workbench.errors import UserError
from workbench.models import Job, ModelVersion
from workbench.versions.activation import KEPT_VERSIONS, activate, difference, roll_back
from workbench.versions.serving import serving
from workbench.versions.training import launch_training, train_now


def train(**chosen):
    return train_now("constant", chosen=chosen)


def test_nothing_serves_before_the_first_training(learner):
    assert serving(learner) is None


def test_the_old_version_serves_until_the_new_one_is_complete(learner, run_jobs):
    train(seed=1)
    launch_training("constant", "", None, {"seed": 2})
    assert serving(learner).model["seed"] == 1

    run_jobs()

    assert serving(learner).model["seed"] == 2


def test_two_clicks_on_retrain_make_one_job(learner, admin, client_of):
    for _click in range(2):
        client_of(admin).post("/console/models/constant/train/")

    assert Job.objects.count() == 1


def test_failed_training_leaves_the_serving_version(learner):
    first = train()
    with pytest.raises(UserError, match="nothing to learn"):
        train(seed=-1)

    assert serving(learner).version == first


def test_no_version_waits_behind_one_whose_format_can_no_longer_be_read(learner, monkeypatch):
    train(accuracy=0.5)
    monkeypatch.setattr(learner, "format", learner.format + 1)
    worse = train(accuracy=0.3)

    assert serving(learner).version == worse


def test_a_clearly_worse_version_waits_for_an_admin(learner):
    train(accuracy=0.5)
    about_as_good = train(accuracy=0.49)
    worse = train(accuracy=0.3)
    assert serving(learner).version == about_as_good
    assert "0.190 below" in worse.held_because

    activate(worse)

    assert serving(learner).version == worse
    assert roll_back("constant", "") == serving(learner).version == about_as_good


def test_a_fall_within_the_noise_is_not_clearly_worse():
    change = difference({"a": 0, "b": 1, "c": 0, "new": 1}, {"a": 1, "b": 0, "c": 1, "gone": 0})

    assert (change.cases, change.mean) == (3, pytest.approx(-1 / 3))
    assert not change.is_clearly_worse


def test_an_admins_settings_carry_over_and_are_validated(learner):
    train(seed=7)

    assert train().settings == {"accuracy": 0.5, "seed": 7}
    with pytest.raises(UserError, match="accuracy"):
        train(accuracy=2)
    with pytest.raises(UserError, match="Unknown settings: sead"):
        train(sead=1)


@pytest.mark.parametrize("damage", [lambda data: data[:10], lambda data: data.replace(b"2", b"3"), None])
def test_a_damaged_version_is_refused_and_its_predecessor_serves(learner, damage):
    sound, damaged = train(seed=1), train(seed=2)
    name = f"{damaged.folder}/model.json"
    with default_storage.open(name) as file:
        data = file.read()
    default_storage.delete(name)
    if damage:
        default_storage.save(name, ContentFile(damage(data)))

    assert serving(learner).version == sound
    with pytest.raises(UserError, match=r"model\.json"):
        activate(damaged)
    assert serving(learner).version == sound


def test_pruning_spares_the_serving_version_and_its_predecessor(learner):
    oldest, predecessor, served = (train(accuracy=0.9, seed=seed) for seed in range(3))
    held = [train(accuracy=0.1, seed=seed) for seed in range(KEPT_VERSIONS + 1)]

    assert set(ModelVersion.objects.filter(pruned=False)) == {predecessor, served, *held[1:]}
    assert not default_storage.exists(f"{oldest.folder}/model.json")
    assert roll_back("constant", "") == predecessor
