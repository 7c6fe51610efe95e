"""Texts and pairs of numbers as 64-bit integers, which NumPy can sort and search."""

from collections.abc import Iterable

import numpy as np
from xxhash import xxh3_64_intdigest

from arcwise.treebank.arrays import Ints, mixed

_HALF_BITS = 32
_LOW_HALF = (1 << _HALF_BITS) - 1


def text_hashes(texts: Iterable[str]) -> Ints:
    """An unsigned hash of each text. Stored labellers hold these, so they must never change."""
    return np.fromiter((xxh3_64_intdigest(text.encode()) for text in texts), np.uint64)


def shuffled(count: int, seed: int) -> Ints:
    """The numbers below `count` in a random order. NumPy's own shuffles may change with it."""
    return np.argsort(mixed(np.arange(count, dtype=np.uint64) + seed * count))


def pair_keys(first: Ints, second: Ints) -> Ints:
    """One key for each pair of numbers from 0 up. The keys sort as the pairs do."""
    keys: Ints = first.astype(np.int64, copy=False) << _HALF_BITS | second
    return keys


def first_of_pair(keys: Ints) -> Ints:
    return keys >> _HALF_BITS


def second_of_pair(keys: Ints) -> Ints:
    return keys & _LOW_HALF
