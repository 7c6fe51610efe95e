"""Tables of words: where evaluation stands, and the ways in which a formula holds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import ceil
from typing import NamedTuple, TypeVar

import numpy as np

from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints, run_starts, where

Part = TypeVar("Part")

# This column holds the word at which evaluation began. No user's name can equal it.
MATCH = ""

# Keys that are packed into one integer stay below this, so that one more fits beside them.
_PACKED_LIMIT = 1 << 32


class Points(NamedTuple):
    """One row for each point of evaluation: a node, and the node that each name stands for."""

    here: Ints
    names: dict[str, Ints]

    def take(self, rows: Ints) -> "Points":
        return self.moved(rows, self.here.take(rows))

    def moved(self, rows: Ints, here: Ints) -> "Points":
        """The names of these rows, standing at other nodes."""
        return Points(here, _rows_of(self.names, rows))

    def only(self, names: Iterable[str]) -> "Points":
        return Points(self.here, _columns_of(self.names, names))

    def extended(self, ways: "Ways") -> "Points":
        """A point for each of the ways, with the names that it binds."""
        points = self.take(ways.point)
        return Points(points.here, points.names | ways.names)


class Ways(NamedTuple):
    """One row for each way: its point's row, ascending, and the names that it binds."""

    point: Ints
    names: dict[str, Ints]

    def take(self, rows: Ints) -> "Ways":
        return Ways(self.point.take(rows), _rows_of(self.names, rows))

    def via(self, rows: Ints) -> "Ways":
        """These ways, found at points that stood for these rows of an earlier table."""
        return Ways(rows.take(self.point), self.names)

    def then(self, later: "Ways") -> "Ways":
        """Joins with ways found at the points that these ways gave."""
        earlier = self.take(later.point)
        return Ways(earlier.point, earlier.names | later.names)

    def only(self, names: Iterable[str]) -> "Ways":
        return Ways(self.point, _columns_of(self.names, names))

    @classmethod
    def stacked(cls, parts: Sequence["Ways"]) -> "Ways":
        """The rows of several tables with the same names, one after another."""
        names = {
            name: np.concatenate([part.names[name] for part in parts]) for name in parts[0].names
        }
        return cls(np.concatenate([part.point for part in parts]), names)

    @classmethod
    def merged(cls, parts: Sequence["Ways"]) -> "Ways":
        """The rows of several tables for the same points, in the order of the points."""
        ways = cls.stacked(parts)
        return ways.take(np.argsort(ways.point, kind="stable"))

    def distinct(self, by: Iterable[str], preferences: Sequence[Ints] = ()) -> "Ways":
        """One way for each point and each choice of some names.

        Args:
            by: Those names.
            preferences: Sort keys over the ways, the weightiest first. The least way is kept.
        """
        starts = run_starts(self.point)
        if starts.all():
            return self
        if not self.names:
            return Ways(self.point.compress(starts), {})
        rows = np.arange(len(self.point))
        if keys := [self.names[name] for name in by]:
            rows = _sorted_within(starts, keys)
            starts = run_starts(self.point, *(key.take(rows) for key in keys))
        group = np.cumsum(starts) - 1
        for preference in preferences:
            values = preference.take(rows)
            least_in_group = np.minimum.reduceat(values, where(run_starts(group)))
            best = where(values == least_in_group.take(group))
            rows = rows.take(best)
            group = group.take(best)
        return self.take(rows.compress(run_starts(group)))


def _rows_of(table: dict[str, Ints], rows: Ints) -> dict[str, Ints]:
    return {name: nodes.take(rows) for name, nodes in table.items()}


def _columns_of(table: dict[str, Ints], names: Iterable[str]) -> dict[str, Ints]:
    return {name: table[name] for name in names if name in table}


def _sorted_within(starts: Ints, keys: list[Ints]) -> Ints:
    """An order that keeps runs in place and sorts each by the keys."""
    packed = np.cumsum(starts)
    for key in keys:
        if packed.max() >= _PACKED_LIMIT:
            _, packed = np.unique(packed, return_inverse=True)
        packed = packed * (int(key.max()) + 1) + key
    return np.argsort(packed, kind="stable")


class Pairs(NamedTuple):
    """Where a path leads: a point's row, ascending, and a node. No pair stands twice."""

    point: Ints
    node: Ints

    def take(self, rows: Ints) -> "Pairs":
        return Pairs(self.point.take(rows), self.node.take(rows))

    def via(self, rows: Ints) -> "Pairs":
        """These pairs, found at points that stood for these rows of an earlier table."""
        return Pairs(rows.take(self.point), self.node)

    @classmethod
    def staying(cls, points: Points) -> "Pairs":
        """Each point with its own node."""
        return cls(np.arange(len(points.here)), points.here)

    @classmethod
    def stacked(cls, parts: Sequence["Pairs"]) -> "Pairs":
        point = np.concatenate([part.point for part in parts])
        node = np.concatenate([part.node for part in parts])
        return cls(point, node)


class TooManyRows(Exception):
    """A table would be too large at once. The points are then taken a few at a time.

    Attributes:
        rows: An estimate of its size.
    """

    def __init__(self, rows: int) -> None:
        self.rows = rows

    def batches(self, points: Ints) -> list[Ints]:
        """The points that needed the table, in batches that are likely to fit."""
        # Points differ in the rows that they need, so a batch aims at half the limit.
        count = min(len(points), 2 * ceil(self.rows / limits.TABLE_ROWS))
        return np.array_split(points, count)


def batch_by_batch(work: Callable[[Ints], Part], points: Ints) -> Iterator[Part]:
    """The work's value for all the points at once, or if that does not fit, for a few at a time.

    Raises:
        TooManyRows: One point alone needs too large a table.
    """
    try:
        part = work(points)
    except TooManyRows as overflow:
        if len(points) < 2:
            raise
        batches = overflow.batches(points)
    else:
        yield part
        return
    for batch in batches:
        yield from batch_by_batch(work, batch)
