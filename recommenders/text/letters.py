"""Runs of four letters. They match what stems miss: parts of compounds, derived words and cognates."""

from collections.abc import Sequence

import numpy as np

from recommenders.text.words import LONGEST_TEXT

#: Runs are hashed to this many numbers.
RUNS = 2**16
_SPACED = np.array([point if point > 127 or chr(point).isalnum() else ord(" ") for point in range(256)], np.uint32)


def letter_runs(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The text that each run is in, and the run's number."""
    padded = [f" {text[:LONGEST_TEXT].lower()} " for text in texts]
    points = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), np.uint32)
    points = np.where(points < 256, _SPACED.take(points, mode="clip"), points)
    text = np.repeat(np.arange(len(texts), dtype=np.int32), [len(one) for one in padded])
    count = max(len(points) - 3, 0)
    numbers = np.zeros(count, np.uint32)
    for offset in range(4):
        numbers += points[offset : offset + count]
        numbers *= np.uint32(0x9E3779B1)
    within = text[:count] == text[3:]
    return text[:count][within], (numbers[within] >> np.uint32(16)).view(np.int32)
