"""Runs the shard function on a Dask cluster, whose workers read the files for themselves."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.origin import Origin
from arcwise.treebank.running.parallel import in_order
from arcwise.treebank.running.workers import Reader, Result, Threads
from arcwise.treebank.shard import Shard

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 30
# Stands for the section that is open where a shard begins. No id has a line feed.
_INHERITED = "\n"


class Cluster(Threads):
    """A task can be lost and run again, so none may wait for another. Each shard is therefore read
    twice: to learn how far it moves the line numbers, and then for the work.
    """

    def __init__(self, address: str, jobs: int | None = None) -> None:
        super().__init__(jobs)
        self._address = address
        self._most = jobs

    def map(
        self, function: Callable[[Shard], Result], readers: Iterable[Reader]
    ) -> Iterator[Result]:
        try:
            from distributed import Client
        except ImportError:
            raise ArcwiseError(
                "--scheduler needs Dask: install arcwise with its extra, [dask]"
            ) from None
        try:
            client: Any
            with Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False) as client:  # type: ignore[no-untyped-call]
                client.wait_for_workers(1, timeout=_WORKER_SECONDS)
                jobs = self._most or sum(client.nthreads().values())
                measured = in_order(client.get_executor(pure=False), jobs, _measure, readers)
                yield from in_order(
                    client.get_executor(pure=False),
                    jobs,
                    partial(_work, function),
                    _placed(measured),
                )
        except ArcwiseError:
            raise
        except Exception as error:
            raise ArcwiseError(f"the cluster at {self._address} failed: {error}") from error


def _measure(read: Reader) -> tuple[Reader, Origin, bool]:
    """Where the shard ends, and whether that is relative to where it starts."""
    shard = read()
    end = shard.origins.follow(Origin("", 0, 0, _INHERITED, _INHERITED))
    return read, end, all(piece.offset for piece in shard.pieces)


def _placed(
    measured: Iterable[tuple[Reader, Origin, bool]],
) -> Iterator[tuple[Reader, Origin | None]]:
    start = None
    for read, end, is_relative in measured:
        yield read, start
        if start and is_relative:
            doc, par = (
                old if new == _INHERITED else new
                for old, new in zip(start[3:], end[3:], strict=True)
            )
            end = Origin(start.file, start.line + end.line, start.sentence + end.sentence, doc, par)
        start = end


def _work(function: Callable[[Shard], Result], task: tuple[Reader, Origin | None]) -> Result:
    shard = task[0]()
    shard.origins.follow(task[1])
    return function(shard)
