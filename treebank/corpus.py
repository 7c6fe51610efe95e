"""Files as a stream of shards."""

import os
from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from arcwise.treebank.cache import DEFAULT_MEGABYTES, Cache, user_folder
from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.formats import attribute_name
from arcwise.treebank.parallel import in_parallel
from arcwise.treebank.shard import Shard
from arcwise.treebank.sources import Piece, Source, shard_pieces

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
        self.sources, self.skip_bad, self.jobs = sources, skip_bad, jobs
        # What comes down a pipe is unlikely to come again.
        self._cache = _user_cache() if cache and all(source.is_file for source in sources) else None
        self.skipped = self.bytes_read = 0

    @property
    def attributes(self) -> set[str]:
        """The columns that any of the files has."""
        return {attribute_name(column) for source in self.sources for column in source.columns}

    @property
    def total_bytes(self) -> int | None:
        sizes = [source.size for source in self.sources if source.size is not None]
        return sum(sizes) if len(sizes) == len(self.sources) else None

    def shards(self) -> Iterator[Shard]:
        self.skipped = self.bytes_read = 0
        end = None
        for shard in in_parallel(self._read, shard_pieces(self.sources), self.jobs):
            end = shard.origins.follow(end)
            if not self.skip_bad:
                refuse_faults(shard)
            self.skipped += len(shard.structure.block_first_line) - shard.graph.sentence_count
            self.bytes_read += sum(piece.size for piece in shard.pieces)
            yield shard

    def _read(self, batch: tuple[list[Piece], bool]) -> Shard:
        return Shard(batch[0], self._cache, is_last=batch[1])

    def map(self, function: Callable[[Shard], Result]) -> Iterator[Result]:
        return in_parallel(function, self.shards(), self.jobs)


def refuse_faults(shard: Shard) -> None:
    for fault in shard.faults[:1]:
        line = np.array([fault.line])
        file, number = shard.origins.files(line).texts()[0], shard.origins.line_numbers(line)[0]
        raise ReadError(file, int(number), fault.cause)


def _user_cache() -> Cache:
    megabytes = os.environ.get("ARCWISE_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not megabytes.isdecimal():
        raise ArcwiseError(
            f"ARCWISE_CACHE_MB must be a whole number of megabytes, not {megabytes!r}"
        )
    return Cache(user_folder(), int(megabytes))
