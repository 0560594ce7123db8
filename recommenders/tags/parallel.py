"""Spreading array work over the processor's cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Result = TypeVar("Result")

#: About a third of the work holds the interpreter's lock, so more threads would only wait for it.
_THREADS = min(os.cpu_count() or 1, 3)
_libraries = cache(ThreadpoolController)


def single_threaded_blas() -> AbstractContextManager:
    """The matrices here are too small to share out, and BLAS's idle threads would spin on the other cores."""
    return _libraries().limit(limits=1, user_api="blas")


def in_threads(
    work: Callable[[Task], Result], tasks: Sequence[Task], progress: Callable[[float], None] | None = None
) -> list[Result]:
    """The results in order. `progress` is called in the caller's thread, and may raise to cancel the rest."""
    pool = ThreadPoolExecutor(_THREADS)
    results = []
    try:
        with single_threaded_blas():
            for result in (pool.map if len(tasks) > 1 else map)(work, tasks):
                results.append(result)
                if progress:
                    progress(len(results) / len(tasks))
    finally:
        pool.shutdown(cancel_futures=True)
    return results
