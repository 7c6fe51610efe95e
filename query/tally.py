"""Counts rows by their values."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from arcwise.treebank.arrays import Ints, renumbered, where
from arcwise.treebank.column import Column, combined

# A value for each key. An absent one is None.
Group = tuple[str | None, ...]
Key = TypeVar("Key")


def tally(columns: Sequence[Column]) -> Counter[Group]:
    """How many rows have each combination of values."""
    combination = combined(columns, np.zeros(len(columns[0].codes), np.int64))
    if combination.max(initial=0) > 4 * len(combination):
        # A sort is then cheaper than a counter for each combination that could occur.
        combination = renumbered(combination)
    counts = np.bincount(combination)
    found = where(counts > 0)
    return Counter(
        dict(zip(_groups(columns, combination, found), counts[found].tolist(), strict=True))
    )


def tally_by_world(columns: Sequence[Column], world: Ints, world_count: int) -> dict[Group, Ints]:
    """For each combination of values, how many rows have it in each world."""
    combination = renumbered(combined(columns, np.zeros(len(world), np.int64)))
    found = np.arange(combination.max(initial=-1) + 1)
    counts = np.bincount(combination * world_count + world, minlength=len(found) * world_count)
    return dict(
        zip(_groups(columns, combination, found), counts.reshape(-1, world_count), strict=True)
    )


def _groups(columns: Sequence[Column], combination: Ints, wanted: Ints) -> Iterable[Group]:
    """The values of the wanted combinations."""
    if not columns:
        return [()] * len(wanted)
    example_row = np.zeros(combination.max(initial=-1) + 1, np.intp)
    example_row[combination] = np.arange(len(combination))
    values = [column.take(example_row[wanted]).optional_texts() for column in columns]
    return zip(*values, strict=True)


def summed(tallies: Iterable[Counter[Group]]) -> Counter[Group]:
    total = Counter[Group]()
    for part in tallies:
        total.update(part)
    return total


def add_by_world(total: dict[Key, Ints], counts: Iterable[tuple[Key, Ints]]) -> None:
    """Adds each key's counts in each world to those that it has already."""
    for key, in_worlds in counts:
        total[key] = total[key] + in_worlds if key in total else in_worlds
