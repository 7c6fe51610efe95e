"""Counts rows by their values."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from arcwise.treebank.arrays import Ints
from arcwise.treebank.column import Column

Group = tuple[str | None, ...]


def combined(columns: Sequence[Column], packed: Ints) -> Ints:
    """One number for each combination of these numbers and the columns' values."""
    for column in columns:
        if packed.max(initial=0) >= 1 << 32:
            packed = np.unique(packed, return_inverse=True)[1]
        packed = packed * len(column.vocabulary) + column.codes
    return packed


def tally(columns: Sequence[Column]) -> Counter[Group]:
    """How many rows have each combination of values. An absent value is None."""
    packed = combined(columns, np.zeros(len(columns[0].codes), np.int64))
    if packed.max(initial=0) > 4 * len(packed):
        packed = np.unique(packed, return_inverse=True)[1]
    counts = np.bincount(packed)
    example = np.zeros(len(counts), np.intp)
    example[packed] = np.arange(len(packed))
    values = (column.take(example[counts > 0]).optional_texts() for column in columns)
    return Counter(dict(zip(zip(*values, strict=True), counts[counts > 0].tolist(), strict=True)))
