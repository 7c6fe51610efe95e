"""Random samples of matches that do not depend on how the corpus is cut into shards.

Each match gets a random key, and the sample is the matches with the lowest keys.
"""

import os
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import xxhash

from arcwise.query.hits import Hits
from arcwise.treebank.arrays import Ints, mixed, ranks_in_runs

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
_HIGHEST_KEY = 2**64 - 1


class Candidates(NamedTuple):
    """Matches that may yet be in the sample, and their keys."""

    hits: Hits
    keys: Ints

    def up_to(self, highest: int) -> "Candidates":
        is_low = self.keys <= highest
        return Candidates(self.hits.take(is_low), self.keys[is_low])


class Sampler:
    """A match's key is a hash of the seed, its file's name, its line and the number of its way."""

    def __init__(self, size: int, seed: int | None = None) -> None:
        if size < 0:
            raise ValueError("a sample cannot be of negative size")
        self._size = size
        self._seed = int.from_bytes(os.urandom(8)) if seed is None else seed

    def candidates(self, hits: Hits) -> Candidates:
        """The sample of one shard, which holds all that the whole sample can take from it."""
        files = hits.files
        names = (f"{self._seed} {name}" for name in files.vocabulary.values)
        hashes = [xxhash.xxh3_64_intdigest(name.encode(errors="replace")) for name in names]
        file_keys = np.array(hashes, np.uint64).take(files.codes)
        keys = mixed(file_keys + hits.line_numbers.astype(np.uint64) * _GOLDEN_RATIO)
        if hits.are_ways:
            keys = mixed(keys + ranks_in_runs(hits.nodes).astype(np.uint64))
        return Candidates(hits, keys).up_to(self._highest_kept(keys))

    def sample(self, stream: Iterable[Candidates]) -> list[Hits]:
        """The sample of all the shards, in their order."""
        kept: list[Candidates] = []
        for newest in stream:
            parts = [*(part for part in kept if len(part.keys)), newest]
            highest = self._highest_kept(np.concatenate([part.keys for part in parts]))
            kept = [part.up_to(highest) for part in parts]
        return [part.hits for part in kept]

    def _highest_kept(self, keys: Ints) -> int:
        if len(keys) <= self._size:
            return _HIGHEST_KEY
        return int(np.partition(keys, self._size)[self._size]) - 1
