from ebooktags.suggesting.phrases import ALGORITHM_LABELS, TRAINING_STEPS
from ebooktags.suggesting.snapshot import snapshot
from recommenders.tags.algorithms import ALGORITHMS
from recommenders.tags.books import Settings
from recommenders.tags.training import train
from tests.ebooktags.catalogue import load
from tests.ebooktags.conftest import SAMPLE


def test_the_labels_marked_for_translation_are_the_algorithms_own():
    assert {algorithm.label for algorithm in ALGORITHMS.values()} >= set(ALGORITHM_LABELS)


def test_every_step_of_a_training_is_marked_for_translation(db):
    load((SAMPLE / "books.csv").read_bytes())
    steps = set()
    train(snapshot(), Settings(epochs=1), lambda _share, step: steps.add(step))
    assert steps == set(TRAINING_STEPS)
