"""Run independent pieces of work on the machine's cores."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Self

type Progress = Callable[[int, int], object]
"""Called with (steps done, steps in all), always in the thread that called `fit`. Raising in it cancels the fit."""

_thread = threading.local()


def _thread_count(n_jobs: int | None) -> int:
    if n_jobs == 0:
        raise ValueError("n_jobs cannot be 0. Use None or -1 for every core.")
    if getattr(_thread, "is_worker", False):  # the cores are already shared out
        return 1
    if n_jobs is not None and n_jobs > 0:
        return n_jobs
    return max(1, (os.process_cpu_count() or 1) + 1 + (n_jobs or -1))


class Workers:
    """Threads for the length of a `with` block. `n_jobs` is scikit-learn's, except that None means every core."""

    def __init__(self, n_jobs: int | None, worthwhile: bool = True) -> None:
        self.count = min(_thread_count(n_jobs), 256 if worthwhile else 1)
        self._pool = ThreadPoolExecutor(self.count, initializer=lambda: setattr(_thread, "is_worker", True))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def map[Item, Result](self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results in the items' order, whichever finishes first."""
        return map(work, items) if self.count == 1 else self._pool.map(work, items)


def run_all[Item, Result](
    work: Callable[[Item], Result], items: list[Item], n_jobs: int | None, progress: Progress | None = None
) -> list[Result]:
    """The result of `work` for each item, in order."""
    results = []
    with Workers(n_jobs, worthwhile=len(items) > 1) as workers:
        for result in workers.map(work, items):
            results.append(result)
            if progress:
                progress(len(results), len(items))
    return results
