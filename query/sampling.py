"""Random samples of matches that do not depend on how the corpus is cut into shards."""

import os
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import xxhash

from arcwise.query.hits import Hits, gathered
from arcwise.treebank.arrays import Ints, mixed


class Entrants(NamedTuple):
    hits: Hits
    lots: Ints

    def up_to(self, bar: int) -> "Entrants":
        rows = self.lots <= bar
        return Entrants(self.hits.take(rows), self.lots[rows])


class Lottery:
    """A match's lot is a hash of the seed, its file's name and its line. The lowest lots win."""

    def __init__(self, count: int, seed: int | None = None) -> None:
        if count < 0:
            raise ValueError("a sample cannot be of negative size")
        self.count = count
        self._seed = int.from_bytes(os.urandom(8)) if seed is None else seed

    def draw(self, hits: Hits) -> Entrants:
        """The matches of one shard that could still win."""
        files = hits.files
        names = (
            f"{self._seed} {name}".encode(errors="replace") for name in files.vocabulary.values
        )
        lots = np.array([*map(xxhash.xxh3_64_intdigest, names)], np.uint64).take(files.codes)
        lots = mixed(lots + hits.line_numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15))
        return Entrants(hits, lots).up_to(self._bar(lots))

    def winners(self, stream: Iterable[Entrants]) -> list[Hits]:
        kept: list[Entrants] = []
        for entrants in stream:
            bar = self._bar(np.concatenate([part.lots for part in (*kept, entrants)]))
            kept = [part.up_to(bar) for part in kept if len(part.lots)] + [entrants.up_to(bar)]
        return gathered(part.hits for part in kept)

    def _bar(self, lots: Ints) -> int:
        return (
            int(np.partition(lots, self.count)[self.count]) - 1
            if len(lots) > self.count
            else 2**64 - 1
        )
