"""Tables of words: where evaluation stands, and the ways in which a formula holds."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import Ints, run_starts, where

# The column that holds the word at which evaluation began. No user's name can equal it.
MATCH = ""


class Points(NamedTuple):
    """One row for each point of evaluation: a node, and the node that each name stands for."""

    here: Ints
    names: dict[str, Ints]

    def take(self, rows: Ints) -> "Points":
        return self.moved(rows, self.here.take(rows))

    def moved(self, rows: Ints, here: Ints) -> "Points":
        return Points(here, {name: nodes.take(rows) for name, nodes in self.names.items()})

    def only(self, names: Iterable[str]) -> "Points":
        return Points(self.here, {name: self.names[name] for name in names if name in self.names})

    def extended(self, ways: "Ways") -> "Points":
        points = self.take(ways.point)
        return Points(points.here, points.names | ways.names)


class Ways(NamedTuple):
    """One row for each way: its point's row, ascending, and the names that it binds."""

    point: Ints
    names: dict[str, Ints]

    def take(self, rows: Ints) -> "Ways":
        return Ways(
            self.point.take(rows), {name: nodes.take(rows) for name, nodes in self.names.items()}
        )

    def via(self, rows: Ints) -> "Ways":
        """These ways, found at points that stood for these rows of an earlier table."""
        return Ways(rows.take(self.point), self.names)

    def then(self, later: "Ways") -> "Ways":
        """Join with ways found at the points that these ways gave."""
        earlier = self.take(later.point)
        return Ways(earlier.point, earlier.names | later.names)

    def only(self, names: Iterable[str]) -> "Ways":
        return Ways(self.point, {name: self.names[name] for name in names if name in self.names})

    @classmethod
    def stacked(cls, parts: Sequence["Ways"]) -> "Ways":
        names = {
            name: np.concatenate([part.names[name] for part in parts]) for name in parts[0].names
        }
        return cls(np.concatenate([part.point for part in parts]), names)

    def distinct(self, by: Iterable[str], preferences: Sequence[Ints] = ()) -> "Ways":
        """One way for each point and choice of `by`: the one whose preferences are least."""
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
            best = where(
                values == np.minimum.reduceat(values, where(run_starts(group))).take(group)
            )
            rows = rows.take(best)
            group = group.take(best)
        return self.take(rows.compress(run_starts(group)))


def _sorted_within(starts: Ints, keys: list[Ints]) -> Ints:
    """An order that keeps runs in place and sorts each by the keys."""
    packed = np.cumsum(starts)
    for key in keys:
        if packed.max() >= 1 << 32:
            packed = np.unique(packed, return_inverse=True)[1]
        packed = packed * (int(key.max()) + 1) + key
    return np.argsort(packed, kind="stable")


class Pairs(NamedTuple):
    """Where a path leads: a point's row, ascending, and a node. No pair stands twice."""

    point: Ints
    node: Ints

    def take(self, rows: Ints) -> "Pairs":
        return Pairs(self.point.take(rows), self.node.take(rows))


class TooManyRows(Exception):
    """A table would be too large at once. The points are then taken a few at a time."""

    def __init__(self, rows: int) -> None:
        self.rows = rows
