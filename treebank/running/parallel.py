"""Runs a function over a stream on several cores, in order and with bounded look-ahead."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent import futures

Item = TypeVar("Item")
Value = TypeVar("Value")

# How many tasks wait beyond those that are running, so that no worker is ever idle.
LOOK_AHEAD = 1


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_parallel(
    function: Callable[[Item], Value], items: Iterable[Item], jobs: int | None = None
) -> Iterator[Value]:
    """With threads, in which NumPy and Polars work without Python's global lock."""
    jobs = jobs or core_count()
    items = iter(items)
    opening = list(islice(items, min(jobs, 2)))
    if len(opening) < 2:
        yield from map(function, chain(opening, items))
        return

    from concurrent.futures import ThreadPoolExecutor

    everything = chain(iter(opening), items)
    # Or its items would stay in memory to the end.
    del opening
    yield from in_order(ThreadPoolExecutor(jobs), jobs, function, everything)


def _result(future: "futures.Future[Value]") -> Value:
    return future.result()


def in_order(
    pool: "futures.Executor",
    jobs: int,
    function: Callable[[Item], Value],
    items: Iterable[Item],
    wait_for: "Callable[[futures.Future[Value]], Value]" = _result,
) -> Generator[Value, None, None]:
    """The function's value for each item. The pool is shut down afterwards."""
    pending: deque[futures.Future[Value]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > jobs + LOOK_AHEAD:
                yield wait_for(pending.popleft())
        while pending:
            yield wait_for(pending.popleft())
    finally:
        # Newest first: a task waits for the one before it, so none may start after that is dropped.
        for future in reversed(pending):
            future.cancel()
        pool.shutdown(wait=False)
