"""Who runs a function on each shard: threads, or processes forked ahead of the work.

A shard's line numbers follow on from those of the shard before. So each worker, having read its
shard, takes its starting point from a ring of queues and leaves its end for the next.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.origin import Origin
from arcwise.treebank.running.parallel import LOOK_AHEAD, core_count, in_order, in_parallel
from arcwise.treebank.shard import Shard

if TYPE_CHECKING:
    from concurrent.futures import Executor

Result = TypeVar("Result")
Reader = Callable[[], Shard]

# In a forked worker, the ring that it was born with.
_inherited: list[Any] = []


class Threads:
    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = jobs or core_count()

    def map(
        self, function: Callable[[Shard], Result], readers: Iterable[Reader]
    ) -> Iterator[Result]:
        ring = [SimpleQueue[Origin | None]() for _ in range(self.jobs + LOOK_AHEAD + 2)]
        return in_parallel(partial(_work, function, ring), enumerate(readers), self.jobs)


class Processes(Threads):
    """Python's global lock lets two threads do only a third more than one; processes double it.

    Start them before Polars is used, whose threads a fork would lose. They serve one pass, and
    its function and results must pickle.
    """

    available = sys.platform == "linux"

    def __init__(self, jobs: int | None = None) -> None:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        super().__init__(jobs)
        context = multiprocessing.get_context("fork")
        ring = [context.SimpleQueue() for _ in range(self.jobs + LOOK_AHEAD + 2)]
        self._pool: Executor | None = ProcessPoolExecutor(self.jobs, context, _begin, (ring,))
        self._pool.submit(int)

    def map(
        self, function: Callable[[Shard], Result], readers: Iterable[Reader]
    ) -> Iterator[Result]:
        from concurrent.futures import BrokenExecutor

        pool = self._pool
        self._pool = None
        if pool is None:
            yield from super().map(function, readers)
            return
        try:
            yield from in_order(pool, self.jobs, partial(_work, function, None), enumerate(readers))
        except BrokenExecutor:
            raise ArcwiseError(
                "a worker was killed, perhaps for lack of memory; try --jobs 1"
            ) from None


def _begin(ring: list[Any]) -> None:
    import multiprocessing
    import signal
    import threading

    def leave_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(0)

    _inherited[:] = ring
    _keep_freed_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Each core has a worker already, and nobody should wait on a pipe that only we hold open.
    os.environ["POLARS_MAX_THREADS"] = "1"
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    threading.Thread(target=leave_with_parent, daemon=True).start()


def _keep_freed_memory() -> None:
    """Or glibc hands each shard's memory back, and the next shard pays to fault it in again."""
    import ctypes

    m_trim_threshold = -1
    m_mmap_threshold = -3
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(m_trim_threshold, 256 << 20)
        mallopt(m_mmap_threshold, 32 << 20)


def _work(
    function: Callable[[Shard], Result], ring: Sequence[Any] | None, task: tuple[int, Reader]
) -> Result:
    ring = ring or _inherited
    (number, read) = task
    end = None
    try:
        shard = read()
        end = shard.origins.follow(ring[number % len(ring)].get() if number else None)
    finally:
        ring[(number + 1) % len(ring)].put(end)
    return function(shard)
