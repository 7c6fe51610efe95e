"""Runs a function over a stream on several cores, in order and with bounded look-ahead."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Item = TypeVar("Item")
Result = TypeVar("Result")

LOOK_AHEAD = 1


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_parallel(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None
) -> Iterator[Result]:
    """With threads, in which NumPy and Polars work without Python's global lock."""
    jobs = jobs or core_count()
    items = iter(items)
    opening = list(islice(items, min(jobs, 2)))
    if len(opening) < 2:
        yield from map(function, chain(opening, items))
        return

    from concurrent.futures import ThreadPoolExecutor

    everything = chain(iter(opening), items)
    del opening  # or its items would stay in memory to the end
    yield from in_order(ThreadPoolExecutor(jobs), jobs, function, everything)


def in_order(
    pool: "Executor", jobs: int, function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > jobs + LOOK_AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
        pool.shutdown(wait=False)
