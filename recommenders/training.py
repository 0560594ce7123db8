"""What every training run shares: how it reports, how it refuses, and its validation slice."""

import zlib
from collections.abc import Callable

#: Called with the share done (0 to 1) and the current step. It raises to cancel the run.
Progress = Callable[[float, str], None]


class TrainingError(Exception):
    """Training cannot go ahead or went wrong, for a reason that an admin can read."""


def silent(share: float, step: str) -> None:
    """The progress of a run that nobody watches."""


def in_validation_slice(identifier: str, one_in: int = 10) -> bool:
    """Whether a book or item is scored on. The hash is stable, so model versions share their cases."""
    return zlib.crc32(identifier.encode()) % one_in == 0
