"""Learning the fusion's ranker from a lesson, and scoring algorithms on the lesson's validation slice."""

from dataclasses import dataclass, field

import numpy as np

from recommenders.evaluation.metrics import Hits
from recommenders.queries import fusion
from recommenders.queries.algorithms import ALGORITHMS
from recommenders.queries.lesson import Lesson
from recommenders.queries.matrices import lengths
from recommenders.queries.signals import Evidence, Signals
from recommenders.queries.trees import Trees

#: A lesson gives this many queries at most, and no further lesson is needed once there are `ENOUGH_CASES`.
MOST_CASES = 4000
ENOUGH_CASES = 3500
#: With fewer queries to learn from, the plain sum of the signals does better.
FEWEST_CASES = 1000
MOST_VALIDATION_CASES = 1500
RANKER = {
    "objective": "rank_xendcg",
    "num_iterations": 150,
    "learning_rate": 0.08,
    "num_leaves": 16,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.4,
}


@dataclass
class Examples:
    """The candidates of the lessons' queries, and which of them proved related."""

    tables: list[Signals] = field(default_factory=list)
    labels: list[np.ndarray] = field(default_factory=list)

    @property
    def cases(self) -> int:
        return sum(map(len, self.labels))

    def add(self, evidence: Evidence, lesson: Lesson) -> None:
        """`evidence` comes from the lesson's known clicks alone."""
        numbers, related = lesson.cases(lesson.answers, MOST_CASES)
        for part in evidence.graph.parts(len(numbers)):
            candidates = fusion.candidates(evidence, evidence.graph.logged_batch(numbers[part]))
            self.tables.append(candidates.features)
            self.labels.append(np.take_along_axis(related[part].toarray(), candidates.numbers, 1))

    def ranker(self, seed: int) -> Trees | None:
        if self.cases < FEWEST_CASES:
            return None
        return Trees.fit(self.tables, self.labels, group=[self.labels[0].shape[1]] * self.cases, seed=seed, **RANKER)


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
