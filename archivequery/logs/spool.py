"""Grouping more rows than should be held in memory."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Self

import polars as pl

ROWS_IN_MEMORY = 500_000
BUCKETS = 128


class Spool(ExitStack):
    """Takes frames, and gives their rows back in shares that keep all rows with one key together.

    The key is a column of hashes. Beyond `ROWS_IN_MEMORY`, rows wait in a file without a name,
    which not even a killed process leaves behind.
    """

    def __init__(self, key: str) -> None:
        super().__init__()
        self.rows = 0
        self._key = key
        self._held: list[pl.DataFrame] = []
        self._file: IO[bytes] | None = None
        self._spans: dict[int, list[tuple[int, int]]] = defaultdict(list)

    def __enter__(self) -> Self:
        return self

    def add(self, frame: pl.DataFrame) -> None:
        self.rows += len(frame)
        self._held.append(frame)
        if sum(map(len, self._held)) > ROWS_IN_MEMORY:
            self._spill()

    def shares(self) -> Iterator[pl.DataFrame]:
        if self._file is not None:
            self._spill()
            for spans in self._spans.values():
                for start, size in spans:
                    self._file.seek(start)
                    self._held.append(pl.read_ipc_stream(self._file.read(size)))
                if sum(map(len, self._held)) > ROWS_IN_MEMORY:
                    yield self._take()
        if self._held:
            yield self._take()

    def _take(self) -> pl.DataFrame:
        frame, self._held = pl.concat(self._held), []
        return frame

    def _spill(self) -> None:
        if not self._held:
            return
        self._file = self._file or self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        frame = self._take().with_columns(bucket=pl.col(self._key) % BUCKETS)
        for (bucket,), part in frame.partition_by("bucket", as_dict=True, include_key=False).items():
            # The oldest layout copies out only this part's text; the newest would write the buffers it shares.
            data = part.write_ipc_stream(None, compression="lz4", compat_level=pl.CompatLevel.oldest()).getvalue()
            self._spans[bucket].append((self._file.tell(), len(data)))
            self._file.write(data)
