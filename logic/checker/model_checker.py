"""The model checker: the truth of a formula at every node of a shard, a column at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce

import numpy as np

from arcwise.logic.checker import arcs, terms, texts
from arcwise.logic.checker.images import has_images, leads_into
from arcwise.logic.checker.joins import join
from arcwise.logic.checker.pairs import follow
from arcwise.logic.checker.steps import Steps, having
from arcwise.logic.checker.tables import (
    MATCH,
    Pairs,
    Part,
    Points,
    TooManyRows,
    Ways,
    batch_by_batch,
)
from arcwise.logic.language import syntax as s
from arcwise.logic.language.recursion import recursive
from arcwise.logic.language.simplify import guard, is_columnar
from arcwise.treebank import limits
from arcwise.treebank.arrays import Floats, Ints, Mask, marked, ranks_in_runs, where
from arcwise.treebank.attributes import NUMBERS
from arcwise.treebank.column import Column
from arcwise.treebank.errors import LimitError
from arcwise.treebank.geometry import Geometry
from arcwise.treebank.running.cancellation import raise_if_cancelled
from arcwise.treebank.shard import Shard


class Checker:
    """Evaluates simplified formulas on one shard.

    A formula with no free names is worked out for all nodes at once, and remembered. One with free
    names is worked out at points, each of which says what the names stand for.
    """

    def __init__(self, shard: Shard) -> None:
        self.shard = shard
        self.graph = shard.graph
        self.attributes = shard.attributes
        self.steps = Steps(shard)
        self._truths: dict[s.Formula, Mask] = {}
        self._arc_labels: dict[bool, Column] = {}
        # The work in hand is one of so many batches, and its tables count so many times.
        self._batches = 1

    @property
    def geometry(self) -> Geometry:
        return self.attributes.geometry

    @recursive
    def truth(self, formula: s.Formula) -> Mask:
        """Where a formula without free names holds. The array is shared: do not write to it."""
        if formula not in self._truths:
            self.spend(0)
            # A column is worked out once, whichever batch asks for it first.
            with self._as_one_of(1):
                self._truths[formula] = self._column(formula)
        return self._truths[formula]

    def _column(self, formula: s.Formula) -> Mask:
        """Works out `truth`, by whole columns where the formula allows it."""
        graph = self.graph
        match formula:
            case s.Truth(value):
                return graph.is_node if value else np.zeros(graph.size, bool)
            case s.Flag(key):
                return self.attributes.flag(key)
            case s.Present(s.Attribute(key)) if key in NUMBERS and key != "head":
                return ~np.isnan(self.attributes.number(key))
            case s.Present(attribute):
                present: Mask = self.attributes.text(attribute.key).codes != 0
                return present
            case s.OneOf(attribute, wanted):
                return having(self.attributes.text(attribute.key), wanted)
            case s.Regex(attribute):
                return texts.matching(self.attributes.text(attribute.key), formula)
            case s.Compare() | s.ValueTest() if is_columnar(formula):
                return self._point_by_point(formula, Points(graph.rows, {})) & graph.is_node
            case s.Maybe():
                return graph.is_node
            case s.Not(body):  # Unlike ~, this leaves `nowhere` false.
                return self.truth(body) ^ graph.is_node
            case s.Or(parts):
                return reduce(np.logical_or, map(self.truth, parts))
            case s.And(parts) if is_columnar(formula):
                return reduce(np.logical_and, map(self.truth, parts))
            case s.Iff(left, right):
                return self.truth(left) ^ self.truth(right) ^ graph.is_node
            case s.Bind(_, body) | s.Defined(_, body) if not body.free:
                return self.truth(body)
            case s.Diamond(path, body) if has_images(path):
                return leads_into(self, path, self.truth(body))
        nodes = where(self.truth(guard(formula)))
        holds = self._at_points(formula, Points(nodes, {}))
        return marked(nodes.compress(holds), graph.size)

    def candidates(self, formula: s.Formula) -> Mask | None:
        """The nodes at which the formula could hold, whatever its names are; None for all."""
        condition = guard(formula)
        return None if condition is s.TRUE else self.truth(condition)

    @recursive
    def holds(self, formula: s.Formula, points: Points) -> Mask:
        """Whether the formula holds at each point."""
        if self._suits_column(formula, points):
            return self.truth(formula).take(points.here)
        return self._at_points(formula, points.only(formula.free))

    def _suits_column(self, formula: s.Formula, points: Points) -> bool:
        """Whether to work the formula out for all nodes, and not just for these points."""
        if formula.free:
            return False
        if formula in self._truths or is_columnar(formula):
            return True
        # Work on pairs of words is worth confining to the points, if they are few.
        return len(points.here) >= self.graph.size // 2

    def _at_points(self, formula: s.Formula, points: Points) -> Mask:
        def batch(rows: Ints) -> Mask:
            return self._at_points(formula, points.take(rows))

        try:
            return self._point_by_point(formula, points)
        except TooManyRows as overflow:
            return np.concatenate(self._in_batches(batch, points, overflow))

    def _point_by_point(self, formula: s.Formula, points: Points) -> Mask:
        match formula:
            case s.Name(name):
                same: Mask = points.here == points.names[name]
                return same
            case s.Compare():
                return terms.compared(self, formula, points)
            case s.Agree():
                return terms.agreeing(self, formula, points)
            case s.ValueTest():
                return texts.tested(self, formula, points)
            case s.Maybe():
                return np.ones(len(points.here), bool)
            case s.Not(body):
                return ~self.holds(body, points)
            case s.Defined(_, body):
                return self.holds(body, points)
            case s.Iff(left, right):
                return ~(self.holds(left, points) ^ self.holds(right, points))
            case s.Or(parts):
                met = self.holds(parts[0], points)
                for part in parts[1:]:
                    open_rows = where(~met)
                    met[open_rows] = self.holds(part, points.take(open_rows))
                return met
            case s.Diamond(path) if not formula.free and has_images(path):
                return self.truth(formula).take(points.here)
        ways = join(self, formula, points, s.NO_NAMES, s.NO_NAMES)
        return marked(ways.point, len(points.here))

    @recursive
    def numbers(self, term: s.Term, points: Points) -> Floats:
        """The term's value at each point, NaN where it is absent."""

        def batch(rows: Ints) -> Floats:
            return self.numbers(term, points.take(rows))

        try:
            # Adding zeros turns a constant or a count into an array of floats.
            return np.zeros(len(points.here)) + terms.number(self, term, points)
        except TooManyRows as overflow:
            return np.concatenate(self._in_batches(batch, points, overflow))

    @recursive
    def texts(self, value: s.Node, points: Points, *, absent_is_empty: bool = False) -> Column:
        """A term's value at each point, as `texts.text` describes it; or a formula's truth."""
        if isinstance(value, s.Formula):
            return Column.of_texts(["false", "true"]).take(
                self.holds(value, points).astype(np.intp)
            )
        assert isinstance(value, s.Term)
        return texts.text(self, value, points, absent_is_empty)

    def arc_labels(self, shows_layer: bool) -> Column:
        """Each arc's label, by its number."""
        if shows_layer not in self._arc_labels:
            self._arc_labels[shows_layer] = arcs.labels(self.shard, shows_layer)
        return self._arc_labels[shows_layer]

    @recursive
    def reached(self, path: s.Path, points: Points, most: int | None = None) -> Pairs:
        """The nodes that the path leads to from each point, in order: all, or the first few."""

        def batch(rows: Ints) -> Pairs:
            return self.reached(path, points.take(rows), most).via(rows)

        try:
            pairs = follow(self, path, points)
        except TooManyRows as overflow:
            return Pairs.stacked(self._in_batches(batch, points, overflow))
        position = self.graph.position.take(pairs.node)
        pairs = pairs.take(np.lexsort((position, pairs.point)))
        if most is None:
            return pairs
        return pairs.take(where(ranks_in_runs(pairs.point) < most))

    @recursive
    def ways(
        self, formula: s.Formula, points: Points, keep: s.Names, shown: s.Names = s.NO_NAMES
    ) -> Ways:
        """The ways in which the formula holds at the points.

        Args:
            formula: A simplified formula.
            points: They give its free names, and MATCH, from which nearness is measured.
            keep: The names whose every different choice is a way.
            shown: Further names, for which each way has only the nearest choice.

        Raises:
            TooManyRows: The ways would not fit in one table, so the caller has to ask for fewer.
        """
        if (keep | shown).isdisjoint(formula.binds):
            return Ways(where(self.holds(formula, points)), {})
        points = points.only([*formula.free, MATCH])
        total = 0

        def batch(rows: Ints) -> Ways:
            nonlocal total
            ways = self.ways(formula, points.take(rows), keep, shown).via(rows)
            total += len(ways.point)
            if total > max(limits.TABLE_ROWS, len(points.here)):
                points_done = int(rows[-1]) + 1
                raise TooManyRows(total * len(points.here) // points_done)
            return ways

        try:
            return join(self, formula, points, keep, shown)
        except TooManyRows as overflow:
            return Ways.stacked(self._in_batches(batch, points, overflow))

    def ways_at(self, formula: s.Formula, points: Points) -> Ways:
        """Every way in which the formula holds at the points, as one table."""
        try:
            return self.ways(formula, points, keep=frozenset(formula.binds))
        except TooManyRows:
            raise _too_many() from None

    def all_ways(self, formula: s.Formula, nodes: Ints, keep: s.Names = s.NO_NAMES) -> Ways:
        """At nodes where the formula holds: each choice of `keep`, with the nearest other names."""
        return Ways.stacked(list(self.ways_in_batches(formula, nodes, keep)))

    def ways_in_batches(self, formula: s.Formula, nodes: Ints, keep: s.Names) -> Iterator[Ways]:
        """`all_ways` in tables of bounded size, each of which has all the ways of some nodes."""
        shown = frozenset(formula.binds) - keep

        def batch(rows: Ints) -> Ways:
            here = nodes.take(rows)
            with self._as_one_of(len(nodes) // max(len(rows), 1)):
                ways = self.ways(formula, Points(here, {MATCH: here}), keep, shown)
            return ways.via(rows).only(formula.binds)

        try:
            yield from batch_by_batch(batch, np.arange(len(nodes)))
        except TooManyRows:
            raise _too_many() from None

    def spend(self, rows: int) -> None:
        """Raises if a table of this many rows may not be built, or if the work is cancelled."""
        raise_if_cancelled()
        if rows * self._batches > limits.COMBINATIONS:
            raise _too_many()
        if rows > limits.TABLE_ROWS:
            raise TooManyRows(rows)

    def _in_batches(
        self, work: Callable[[Ints], Part], points: Points, overflow: TooManyRows
    ) -> list[Part]:
        """Calls `work` on the rows of the points, a few at a time."""
        if len(points.here) < 2:
            raise _too_many() from None
        batches = overflow.batches(np.arange(len(points.here)))
        with self._as_one_of(self._batches * len(batches)):
            return [work(rows) for rows in batches]

    @contextmanager
    def _as_one_of(self, batches: int) -> Iterator[None]:
        """Meanwhile, each table counts so many times towards the limit on all combinations."""
        outer = self._batches
        self._batches = batches
        try:
            yield
        finally:
            self._batches = outer


def _too_many() -> LimitError:
    return LimitError(
        f"the formula would try more combinations of words than the limits allow "
        f"({limits.TABLE_ROWS:,} for one word, {limits.COMBINATIONS:,} in all); "
        "say more about each named word where it is named"
    )
