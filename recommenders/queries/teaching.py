"""Learning the fusion's ranker from a lesson, and scoring algorithms on the lesson's validation slice."""

from collections.abc import Callable, Collection

import numpy as np

from recommenders.evaluation.metrics import Hits
from recommenders.queries import fusion
from recommenders.queries.algorithms import ALGORITHMS
from recommenders.queries.lesson import Lesson
from recommenders.queries.matrices import lengths
from recommenders.queries.signals import FAMILIES, Evidence
from recommenders.queries.trees import Trees

MOST_CASES = 4000
#: With fewer queries to learn from, the plain sum of the signals does better.
FEWEST_CASES = 300
MOST_VALIDATION_CASES = 1500
RANKER = {
    "objective": "lambdarank",
    "lambdarank_truncation_level": 15,
    "num_iterations": 120,
    "learning_rate": 0.08,
    "num_leaves": 31,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.6,
}


def learn_ranker(
    evidence: Evidence,
    lesson: Lesson,
    seed: int,
    report: Callable[[float], None],
    families: Collection[str] = tuple(FAMILIES),
) -> Trees | None:
    """`evidence` comes from the lesson's known clicks alone. None if there is too little to learn from."""
    numbers, related = lesson.cases(lesson.answers, MOST_CASES)
    if len(numbers) < FEWEST_CASES:
        return None
    tables, labels = [], []
    for part in evidence.graph.parts(len(numbers)):
        report(part.start / len(numbers))
        candidates = fusion.candidates(evidence, evidence.graph.logged_batch(numbers[part]), families=families)
        tables.append(candidates.features)
        labels.append(np.take_along_axis(related[part].toarray(), candidates.numbers, 1))
    return Trees.fit(tables, labels, group=[labels[0].shape[1]] * len(numbers), seed=seed, **RANKER)


def validate(evidence: Evidence, ranker: Trees | None, lesson: Lesson, algorithm: str) -> dict[str, float]:
    """nDCG@10 for each query that shares a validation item with another."""
    graph = evidence.graph
    numbers, related = lesson.cases(lesson.validation, MOST_VALIDATION_CASES)
    gains: list[float] = []
    for part in graph.parts(len(numbers)):
        best, scores = ALGORITHMS[algorithm].rank(evidence, ranker, graph.logged_batch(numbers[part]), 10)
        right = (np.take_along_axis(related[part].toarray(), best, 1) > 0) & (scores >= 0)
        gains += Hits(right, lengths(related[part])).ndcg().tolist()
    return {graph.log.queries[number]: round(gain, 4) for number, gain in zip(numbers, gains, strict=True)}
