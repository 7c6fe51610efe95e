"""Counts rows by their values."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from arcwise.treebank.arrays import renumbered, where
from arcwise.treebank.column import Column, combined

# A value for each key. An absent one is None.
Group = tuple[str | None, ...]


def tally(columns: Sequence[Column]) -> Counter[Group]:
    """How many rows have each combination of values."""
    combination = combined(columns, np.zeros(len(columns[0].codes), np.int64))
    if combination.max(initial=0) > 4 * len(combination):
        # A sort is then cheaper than a counter for each combination that could occur.
        combination = renumbered(combination)
    counts = np.bincount(combination)
    example_row = np.zeros(len(counts), np.intp)
    example_row[combination] = np.arange(len(combination))
    found = where(counts > 0)
    values = [column.take(example_row[found]).optional_texts() for column in columns]
    groups = zip(*values, strict=True)
    return Counter(dict(zip(groups, counts[found].tolist(), strict=True)))


def summed(tallies: Iterable[Counter[Group]]) -> Counter[Group]:
    total = Counter[Group]()
    for part in tallies:
        total.update(part)
    return total
