"""Files as a stream of shards."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np

from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.formats import attribute_name
from arcwise.treebank.reading.sources import SHARD_BYTES, Source, shard_pieces
from arcwise.treebank.running.cache import DEFAULT_MEGABYTES, Cache, user_folder
from arcwise.treebank.running.workers import Processes, Threads
from arcwise.treebank.shard import Shard

Result = TypeVar("Result")


class Corpus:
    """Reads its files once for each pass, holding only a few shards at a time."""

    def __init__(
        self,
        sources: list[Source],
        *,
        skip_bad: bool = False,
        cache: bool = True,
        jobs: int | None = None,
    ) -> None:
        self.sources = sources
        self.skip_bad = skip_bad
        self.workers = Threads(jobs)
        # What comes down a pipe is unlikely to come again.
        self._cache = _user_cache() if cache and all(source.is_file for source in sources) else None
        self.skipped = self.bytes_read = 0
        self.tolerant = False

    @property
    def paths(self) -> list[str]:
        return [source.path for source in self.sources]

    @property
    def attributes(self) -> set[str]:
        """The columns that any of the files has."""
        return {attribute_name(column) for source in self.sources for column in source.columns}

    @property
    def total_bytes(self) -> int | None:
        sizes = [source.size for source in self.sources if source.size is not None]
        return sum(sizes) if len(sizes) == len(self.sources) else None

    def fork_workers(self, above: float) -> None:
        """Use processes for the next pass, if there are more shards than this."""
        size = self.total_bytes or sum(source.likely_size for source in self.sources)
        if Processes.available and self.workers.jobs > 1 and size > above * SHARD_BYTES:
            self.workers = Processes(min(self.workers.jobs, -(-size // SHARD_BYTES)))

    def use_cluster(self, address: str, jobs: int | None) -> None:
        from arcwise.treebank.running.cluster import Cluster

        # The cache's folder is this machine's.
        self.workers = Cluster(address, jobs)
        self._cache = None

    def map(self, function: Callable[[Shard], Result]) -> Iterator[Result]:
        """The function's result for each shard, in order, using all the cores."""
        self.skipped = self.bytes_read = 0
        batches = shard_pieces(self.sources)
        readers = (
            partial(Shard, pieces, self._cache, is_last=last, tolerant=self.tolerant)
            for pieces, last in batches
        )
        for result, skipped, size in self.workers.map(
            partial(_checked, function, self.skip_bad), readers
        ):
            self.skipped += skipped
            self.bytes_read += size
            yield result


def _checked(
    function: Callable[[Shard], Result], skip_bad: bool, shard: Shard
) -> tuple[Result, int, int]:
    if not skip_bad:
        refuse_faults(shard)
    skipped = len(shard.structure.block_first_line) - shard.graph.sentence_count
    return function(shard), skipped, sum(piece.size for piece in shard.pieces)


def refuse_faults(shard: Shard, code: str | None = None) -> None:
    for fault in (fault for fault in shard.faults if code in (None, fault.code)):
        line = np.array([fault.line])
        file = shard.origins.files(line).texts()[0]
        number = shard.origins.line_numbers(line)[0]
        raise ReadError(file, int(number), fault.cause)


def _user_cache() -> Cache:
    megabytes = os.environ.get("ARCWISE_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not megabytes.isdecimal():
        raise ArcwiseError(
            f"ARCWISE_CACHE_MB must be a whole number of megabytes, not {megabytes!r}"
        )
    return Cache(user_folder(), int(megabytes))
