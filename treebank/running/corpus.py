"""The sentences that a workflow goes through: files read as a stream, or shards in memory."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import attribute_name
from arcwise.treebank.lazy import lazy
from arcwise.treebank.reading.sources import SHARD_BYTES, Piece, Source, shard_pieces
from arcwise.treebank.running.cache import DEFAULT_MEGABYTES, Cache, user_folder
from arcwise.treebank.running.cancellation import Cancellation, raise_if_cancelled, run_cancellable
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution, stage
from arcwise.treebank.running.parallel import in_parallel
from arcwise.treebank.shard import Shard

Value = TypeVar("Value")


class Corpus(ABC):
    """Sentences in shards, in the order of their files.

    Attributes:
        sources: The files that they are from.
        skipped: How many malformed sentences the last pass left out.
        is_empty: Whether it is known that the files have no sentence that can be read.
    """

    is_loaded: bool

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.skipped = 0
        self.is_empty = False

    @property
    @abstractmethod
    def layouts(self) -> list[tuple[str, ...]]:
        """Each different list of columns that the files have, in order."""

    @lazy
    def columns(self) -> set[str]:
        """The columns that any of the files has, as formulas name them."""
        return {attribute_name(column) for layout in self.layouts for column in layout}

    def map(
        self, work: Callable[[Shard], Value], execution: Execution = DEFAULT_EXECUTION
    ) -> Iterator[Value]:
        """One pass: the work's value for each shard, in order."""
        this_pass = Cancellation(execution.cancellation)
        try:
            yield from self._map(work, execution, this_pass)
        finally:
            # After an error, an interruption or an early stop, nobody waits for the other shards.
            this_pass.cancel()

    @abstractmethod
    def _map(
        self, work: Callable[[Shard], Value], execution: Execution, stop: Cancellation
    ) -> Iterator[Value]: ...

    def lenient(self, *, keeps_blemished: bool) -> "Corpus":
        """The same sentences, with malformed ones passed over instead of refused.

        With `keeps_blemished`, a sentence stays in if its faults do not hinder checking it.
        """
        return self


class FileCorpus(Corpus):
    """Reads its files once for each pass, holding only a few shards at a time."""

    is_loaded = False

    def __init__(
        self,
        sources: Sequence[Source],
        *,
        skip_bad: bool = False,
        cache: bool = True,
        keeps_blemished: bool = False,
    ) -> None:
        super().__init__(sources)
        self._skip_bad = skip_bad
        self._keeps_blemished = keeps_blemished
        # What comes down a pipe is unlikely to come again.
        self._uses_cache = cache and all(source.is_file for source in sources)

    @property
    def layouts(self) -> list[tuple[str, ...]]:
        return list(dict.fromkeys(source.columns for source in self.sources))

    @property
    def likely_shards(self) -> float:
        """About how many shards there are. It is a guess for a compressed file or a pipe."""
        return sum(source.likely_size for source in self.sources) / SHARD_BYTES

    def lenient(self, *, keeps_blemished: bool) -> "FileCorpus":
        return FileCorpus(
            self.sources, skip_bad=True, cache=self._uses_cache, keeps_blemished=keeps_blemished
        )

    def _map(
        self, work: Callable[[Shard], Value], execution: Execution, stop: Cancellation
    ) -> Iterator[Value]:
        raise_if_cancelled(stop)
        cache = None
        if self._uses_cache and execution.executor.is_local:
            cache = _user_cache()
        readers = (
            partial(Shard, pieces, cache, is_last=is_last, tolerant=self._keeps_blemished)
            for pieces, is_last in shard_pieces(self.sources)
        )
        checked_work = partial(_checked, work, self._skip_bad)
        total_bytes = self._total_bytes()
        bytes_read = 0
        sentences = 0
        self.skipped = 0
        with stage(execution, "reading") as advance:
            for value, size in execution.executor.map(checked_work, readers, stop):
                self.skipped += size.skipped
                sentences += size.sentences
                yield value
                bytes_read += size.bytes
                advance(bytes_read, total_bytes)
        self.is_empty = not sentences

    def _total_bytes(self) -> int | None:
        total = 0
        for source in self.sources:
            size = source.size
            if size is None:
                return None
            total += size
        return total


class LoadedCorpus(Corpus):
    """Shards in memory. They never change, and work on them always runs on threads."""

    is_loaded = True

    def __init__(self, shards: Sequence[Shard], sources: Sequence[Source] = ()) -> None:
        super().__init__(sources)
        self.shards = shards
        self.is_empty = bool(sources) and not any(shard.graph.sentence_count for shard in shards)

    @classmethod
    def of_new_shards(cls, shards: Iterable[Shard], sources: Sequence[Source]) -> "LoadedCorpus":
        """For shards that have yet to learn where in their files they start."""
        in_order = list(shards)
        end = None
        for shard in in_order:
            end = shard.origins.follow(end)
        return cls(in_order, sources)

    @property
    def layouts(self) -> list[tuple[str, ...]]:
        return list(dict.fromkeys(shard.columns for shard in self.shards))

    def pieces(self) -> Iterator[Piece]:
        """The bytes of the files, in order."""
        for shard in self.shards:
            yield from shard.spliced({})

    @property
    def word_count(self) -> int:
        return sum(shard.graph.word_count for shard in self.shards)

    @property
    def sentence_count(self) -> int:
        return sum(shard.graph.sentence_count for shard in self.shards)

    def _map(
        self, work: Callable[[Shard], Value], execution: Execution, stop: Cancellation
    ) -> Iterator[Value]:
        task = partial(run_cancellable, stop, work)
        return in_parallel(task, self.shards, execution.executor.jobs)


class _Size(NamedTuple):
    """How much a shard held."""

    bytes: int
    sentences: int
    skipped: int


def _checked(work: Callable[[Shard], Value], skip_bad: bool, shard: Shard) -> tuple[Value, _Size]:
    if shard.faults and not skip_bad:
        raise shard.origins.error_at(shard.faults[0].line, shard.faults[0].cause)
    sentences = shard.graph.sentence_count
    skipped = len(shard.structure.block_first_line) - sentences
    return work(shard), _Size(sum(piece.size for piece in shard.pieces), sentences, skipped)


def _user_cache() -> Cache:
    megabytes = os.environ.get("ARCWISE_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not re.fullmatch(r"[0-9]{1,12}", megabytes):
        raise ArcwiseError(
            f"ARCWISE_CACHE_MB must be a whole number of megabytes, not {megabytes!r}"
        )
    return Cache(user_folder(), int(megabytes))
