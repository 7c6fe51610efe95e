"""Runs the shard function on a Dask cluster, whose workers read the files for themselves.

A task can be lost and run again, so none may wait for another. Each shard is therefore read twice:
to learn how far it moves the line numbers, and then for the work.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeVar

from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.origin import SECTIONS, Origin
from arcwise.treebank.running.cancellation import Cancellation, raise_if_cancelled
from arcwise.treebank.running.parallel import in_order
from arcwise.treebank.running.workers import Executor, ReadShard
from arcwise.treebank.shard import Shard

Value = TypeVar("Value")

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 30
# This is long enough for Dask to restart a worker that has died.
_NEW_WORKER_SECONDS = 5
_POLL_SECONDS = 0.5
# Stands for the section that is open where a shard begins. No id has a line feed.
_INHERITED = "\n"


class Cluster(Executor):
    """Runs a workflow on a Dask cluster. Use only one that you trust: see `docs/scale.md`.

    Args:
        address: That of its scheduler. No connection is made until there is work.
        jobs: How many shards to work on at a time. By default, one for each of its threads.

    >>> execution = arcwise.Execution(arcwise.Cluster("tcp://127.0.0.1:8786"))
    """

    is_local = False

    def __init__(self, address: str, jobs: int | None = None) -> None:
        super().__init__(jobs)
        self._address = address
        self._most_jobs = jobs

    def map(
        self, work: Callable[[Shard], Value], readers: Iterable[ReadShard], stop: Cancellation
    ) -> Iterator[Value]:
        try:
            with _without_logged_cancellations(), self._connect() as client:
                yield from self._map(client, work, readers, stop)
        except ArcwiseError:
            raise
        except futures.CancelledError as error:
            cause = "dropped the work; has its scheduler stopped?"
            raise ArcwiseError(f"the cluster at {self._address} {cause}") from error
        except Exception as error:
            raise ArcwiseError(f"the cluster at {self._address} failed: {error}") from error

    def _map(
        self,
        client: Any,
        work: Callable[[Shard], Value],
        readers: Iterable[ReadShard],
        stop: Cancellation,
    ) -> Iterator[Value]:
        def wait_for(future: futures.Future[Any]) -> Any:
            # Dask keeps a task for ever, in the hope that a worker will come.
            while not futures.wait([future], _POLL_SECONDS).done:
                self._wait_for_worker(client, _NEW_WORKER_SECONDS, stop)
            return future.result()

        threads = self._wait_for_worker(client, _FIRST_WORKER_SECONDS, stop)
        jobs = self._most_jobs or threads
        measured = in_order(client.get_executor(pure=False), jobs, _measure, readers, wait_for)
        # Its tasks have to be cancelled while the client is still open.
        with closing(measured):
            sent_work = _sent_once(client, work)
            tasks = ([sent_work, read] for read in _placed(measured))
            pool = client.get_executor(pure=False)
            yield from in_order(pool, jobs, _read_and_work, tasks, wait_for)

    def _wait_for_worker(self, client: Any, seconds: float, stop: Cancellation) -> int:
        """Returns how many threads the workers have, as soon as there is one."""
        deadline = time.monotonic() + seconds
        while True:
            raise_if_cancelled(stop)
            threads: int = sum(client.nthreads().values())
            if threads:
                return threads
            if time.monotonic() > deadline:
                raise ArcwiseError(
                    f"the cluster at {self._address} has had no worker for {seconds} seconds; "
                    "start one, or see in their logs why they stopped"
                )
            time.sleep(_POLL_SECONDS)

    def _connect(self) -> Any:
        try:
            from distributed import Client
        except ImportError:
            cause = "--scheduler needs Dask: install arcwise with its extra, [dask]"
            raise ArcwiseError(cause) from None
        return Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]


@contextmanager
def _without_logged_cancellations() -> Iterator[None]:
    """A client that is closed while it seeks a lost scheduler logs a traceback of no use."""

    def is_of_use(record: logging.LogRecord) -> bool:
        return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))

    logger = logging.getLogger("distributed.client")
    logger.addFilter(is_of_use)
    try:
        yield
    finally:
        logger.removeFilter(is_of_use)


class _Measured(NamedTuple):
    read: ReadShard
    end: Origin
    is_relative: bool  # whether `end` counts from the shard's start, and not from its file's


def _measure(read: ReadShard) -> _Measured:
    shard = read()
    end = shard.origins.follow(Origin("", 0, 0, _INHERITED, _INHERITED, _INHERITED, _INHERITED))
    return _Measured(read, end, is_relative=all(piece.offset for piece in shard.pieces))


def _placed(measured: Iterable[_Measured]) -> Iterator[ReadShard]:
    """For each shard, a reader that starts it where the one before it ended."""
    start = None
    for read, end, is_relative in measured:
        # A pair would not do, since Dask may take a tuple that starts with a function for a call.
        yield partial(_read_from, start, read)
        if start and is_relative:
            inherited = [kind for kind in SECTIONS if getattr(end, kind) == _INHERITED]
            end = end._replace(
                file=start.file,
                line=start.line + end.line,
                sentence=start.sentence + end.sentence,
                documents=start.documents + end.documents,
                **{kind: getattr(start, kind) for kind in inherited},
            )
        start = end


def _read_from(start: Origin | None, read: ReadShard) -> Shard:
    shard = read()
    shard.origins.follow(start)
    return shard


def _sent_once(client: Any, work: Callable[[Shard], Value]) -> Any:
    """A future of the work, which may hold a large model.

    Scattered data would be lost with its worker, but a task can be run again.
    """
    import dask.config

    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        return client.submit(partial(_unchanged, work), pure=False)


def _unchanged(value: Value) -> Value:
    return value


def _read_and_work(task: list[Any]) -> Any:
    work, read = task
    return work(read())
