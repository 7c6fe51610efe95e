"""Who runs a function on each shard: threads, or processes forked ahead of the work.

A shard's line numbers follow on from those of the shard before. So each worker, having read its
shard, takes its starting point from a ring of queues and leaves its end for the next.
"""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from arcwise.treebank import limits
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.origin import Origin
from arcwise.treebank.running.cancellation import Cancellation, run_cancellable
from arcwise.treebank.running.parallel import LOOK_AHEAD, core_count, in_order, in_parallel
from arcwise.treebank.shard import Shard

if TYPE_CHECKING:
    from concurrent import futures

Value = TypeVar("Value")
ReadShard = Callable[[], Shard]

# In a forked worker, the ring that it was born with.
_inherited_ring: list[Any] = []


class Executor(ABC):
    """Reads shards and works on them, several at a time."""

    # Whether the workers can use this machine's cache.
    is_local = True

    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = min(jobs or core_count(), limits.JOBS)

    @abstractmethod
    def map(
        self, work: Callable[[Shard], Value], readers: Iterable[ReadShard], stop: Cancellation
    ) -> Iterator[Value]:
        """The work's value for each shard, in order. Only threads can stop within a shard."""

    @property
    def _ring_size(self) -> int:
        """More queues than there are ever tasks under way, so that no two tasks share one."""
        return self.jobs + LOOK_AHEAD + 2


class Threads(Executor):
    """Runs a workflow on threads of this process.

    Args:
        jobs: How many. By default, one for each core.

    >>> arcwise.Execution(arcwise.Threads(jobs=1)).executor.jobs
    1
    """

    def map(
        self, work: Callable[[Shard], Value], readers: Iterable[ReadShard], stop: Cancellation
    ) -> Iterator[Value]:
        ring = [SimpleQueue[Origin | None]() for _ in range(self._ring_size)]
        task = partial(_read_and_work, partial(run_cancellable, stop, work), ring)
        return in_parallel(task, enumerate(readers), self.jobs)


class Processes(Threads):
    """Python's global lock lets two threads do only a third more than one; processes double it.

    A fork loses every thread, those of Polars too. So only the `arcwise` command uses these, and it
    starts them before any work. They serve one pass, whose function and values must pickle; later
    passes run on threads.
    """

    available = sys.platform == "linux"

    def __init__(self, jobs: int | None = None) -> None:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        super().__init__(jobs)
        context = multiprocessing.get_context("fork")
        ring = [context.SimpleQueue() for _ in range(self._ring_size)]
        pool = ProcessPoolExecutor(self.jobs, context, _start_worker, (ring,))
        # The pool forks when it is given its first task.
        pool.submit(int)
        self._pool: futures.Executor | None = pool

    def map(
        self, work: Callable[[Shard], Value], readers: Iterable[ReadShard], stop: Cancellation
    ) -> Iterator[Value]:
        from concurrent.futures import BrokenExecutor

        pool = self._pool
        self._pool = None
        if pool is None:
            yield from super().map(work, readers, stop)
            return
        task = partial(_read_and_work, work, None)
        try:
            yield from in_order(pool, self.jobs, task, enumerate(readers))
        except BrokenExecutor:
            cause = "a worker was killed, perhaps for lack of memory; try --jobs 1"
            raise ArcwiseError(cause) from None


def _start_worker(ring: list[Any]) -> None:
    import multiprocessing
    import signal
    import threading

    def leave_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(0)

    _inherited_ring[:] = ring
    _keep_freed_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Each core has a worker already.
    os.environ["POLARS_MAX_THREADS"] = "1"
    # Nobody should wait on a pipe that only a worker holds open.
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


def _read_and_work(
    work: Callable[[Shard], Value], ring: Sequence[Any] | None, task: tuple[int, ReadShard]
) -> Value:
    ring = ring or _inherited_ring
    number, read = task
    end = None
    try:
        shard = read()
        start = ring[number % len(ring)].get() if number else None
        end = shard.origins.follow(start)
    finally:
        # Even after a failure, or the next task would wait for ever.
        ring[(number + 1) % len(ring)].put(end)
    return work(shard)
