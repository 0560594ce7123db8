"""Learning the fusion's ranker from a lesson, and scoring algorithms on the lesson's validation slice."""

from dataclasses import dataclass, field

import numpy as np

from recommenders.evaluation.metrics import Hits
from recommenders.queries import fusion
from recommenders.queries.algorithms import ALGORITHMS
from recommenders.queries.lesson import Lesson
from recommenders.queries.signals import Evidence, Signals
from recommenders.queries.trees import Trees
from recommenders.sparse import row_lengths

MOST_CASES = 4000  # In one lesson.
ENOUGH_CASES = 6000
#: With fewer queries to learn from, the plain sum of the signals does better.
FEWEST_CASES = 1000
MOST_VALIDATION_CASES = 1500
#: Fewer right answers than this are easily learnt by heart, so they get smaller and more random trees.
MANY_ANSWERS = 12_000
RANKER = {
    "objective": "lambdarank",
    "lambdarank_truncation_level": 15,
    "num_iterations": 120,
    "learning_rate": 0.08,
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

    @property
    def right_answers(self) -> int:
        return sum(int(labels.sum()) for labels in self.labels)

    @property
    def are_enough(self) -> bool:
        return self.cases >= ENOUGH_CASES or (self.cases >= FEWEST_CASES * 3 and self.right_answers >= MANY_ANSWERS)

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
        shape = {"num_leaves": 31} if self.right_answers >= MANY_ANSWERS else {"num_leaves": 16, "extra_trees": True}
        group = [self.labels[0].shape[1]] * self.cases
        return Trees.fit(self.tables, self.labels, group=group, seed=seed, **RANKER, **shape)


def validate(evidence: Evidence, ranker: Trees | None, lesson: Lesson, algorithm: str) -> dict[str, float]:
    """nDCG@10 for each query that shares a validation item with another."""
    graph = evidence.graph
    numbers, related = lesson.cases(lesson.validation, MOST_VALIDATION_CASES)
    gains: list[float] = []
    for part in graph.parts(len(numbers)):
        best, scores = ALGORITHMS[algorithm].rank(evidence, ranker, graph.logged_batch(numbers[part]), 10)
        right = (np.take_along_axis(related[part].toarray(), best, 1) > 0) & (scores >= 0)
        gains += Hits(right, row_lengths(related[part])).ndcg().tolist()
    return {graph.log.queries[number]: round(gain, 4) for number, gain in zip(numbers, gains, strict=True)}
