import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from recommenders.storage import UnreadableModel
from recommenders.tags.algorithms import ALGORITHMS
from recommenders.tags.books import Settings
from recommenders.tags.model import FORMAT, TagModel
from recommenders.tags.training import train
from recommenders.tags.validation import calibration_error
from recommenders.training import TrainingError, in_validation_slice


def test_the_validation_slice_is_scored(model, catalogue):
    assert set(model.validation) == {book.id for book in catalogue if in_validation_slice(book.id)}
    metrics = json.loads(json.dumps(model.metrics))
    assert metrics["ndcg"] == pytest.approx(np.mean(list(model.validation.values())))
    assert metrics["ndcg"] > 0.9
    assert metrics["algorithms"].keys() == ALGORITHMS.keys()


def test_validation_cannot_see_its_answers(catalogue):
    secretive = [replace(book, tags=(f"secret{book.id}",)) for book in catalogue[:60]]
    assert set(train(secretive).metrics["algorithms"].values()) == {0}


def test_hybrids_take_the_most_accurate_members(model):
    accuracy = model.metrics["algorithms"]
    for family, member in zip(("popularity", "similarity"), model.members["hyb_best"], strict=True):
        assert accuracy[member] == max(accuracy[name] for name in ALGORITHMS if ALGORITHMS[name].family == family)


def test_the_seed_decides_the_model(catalogue):
    first, again, other = (train(catalogue[:30], Settings(seed=seed)).suggest(catalogue[40:42]) for seed in (1, 1, 2))
    assert first == again != other


def test_progress_rises_to_one_and_can_cancel(catalogue):
    shares = []
    train(catalogue[:20], progress=lambda share, step: shares.append(share))
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def cancel(share, step):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        train(catalogue, progress=cancel)


def test_a_repeated_id_is_refused(catalogue):
    with pytest.raises(TrainingError, match="2 books have the id book-0"):
        train([catalogue[0], catalogue[0]])


@pytest.mark.parametrize("damage", ["truncated array", "missing array", "other format", "pickle"])
def test_a_damaged_model_is_refused(model, tmp_path, damage):
    model.save(tmp_path)
    array, index = tmp_path / "0.npy", tmp_path / "model.json"
    if damage == "truncated array":
        array.write_bytes(array.read_bytes()[:-8])
    elif damage == "missing array":
        array.unlink()
    elif damage == "pickle":
        np.save(array, np.array([print], object))
    else:
        index.write_text(index.read_text().replace(f'"format": {FORMAT}', '"format": 0', 1))
    with pytest.raises(UnreadableModel, match="Train it again"):
        TagModel.load(tmp_path)


def test_serving_imports_no_training_library(model, tmp_path):
    model.save(tmp_path)
    script = """import sys
from recommenders.tags.books import Book
from recommenders.tags.model import TagModel
from recommenders.tags.training import train
for model in TagModel.load(sys.argv[1]), train([]):
    assert model.suggest([Book("new", "Whale Harbour")])[0]
print(*{"sklearn", "torch", "gensim", "lightgbm"} & set(sys.modules))"""
    run = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == ""


def test_calibration_error_weighs_each_bin_by_its_size():
    # Four scores of 0.25 with one hit are exact. One score of 0.9 with none is off by 0.9, and is a fifth of all.
    assert calibration_error([0.25] * 4 + [0.9], [True, False, False, False, False]) == pytest.approx(0.18)
