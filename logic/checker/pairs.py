"""Path evaluation from given points: which nodes does each one reach?"""

from collections.abc import Callable
from functools import reduce
from operator import mul
from typing import TYPE_CHECKING

import numpy as np

from arcwise.logic.checker.tables import Pairs, Points, TooManyRows
from arcwise.logic.language import syntax as s
from arcwise.logic.language.simplify import chain, converse, links, memoised
from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints, Mask, marked, offsets, sorted_distinct, spread, where

if TYPE_CHECKING:
    from arcwise.logic.checker.model_checker import Checker

# Roughly how many nodes a step reaches. Only the order of the numbers matters much.
_FAN_OUT = {"head": 1, "next": 1, "prev": 1, "child": 2, "crossing": 2, "sibling": 4}
_FAN_OUT |= {"above": 6, "below": 5, "after": 15, "before": 15, "anywhere": 30, "nodes": 30}
_ORDER_STEPS = {s.NEXT, s.PREV, s.AFTER, s.BEFORE, s.ANYWHERE}


def follow(checker: "Checker", path: s.Path, points: Points, goal: Mask | None = None) -> Pairs:
    """The nodes that the path reaches from each point, among those of `goal` if given."""
    points = points.only(path.free)
    rows = np.arange(len(points.here))
    match path:
        case s.HEAD | s.NEXT | s.PREV:
            pairs = Pairs(rows, checker.steps.function(path).take(points.here))
            goal = checker.graph.is_node if goal is None else goal
        case s.ABOVE:
            pairs = _repeated(checker, s.Repeat(s.HEAD, 0, None), points)
        case s.Step() | s.Arc():
            return _along_runs(checker, path, points.here, goal)
        case s.Test(condition):
            pairs = Pairs(rows, points.here).take(where(checker.holds(condition, points)))
        case s.Chain(parts):
            return _chained(checker, parts, points, goal)
        case s.Either(parts):
            return _merged(checker, [follow(checker, part, points, goal) for part in parts])
        case s.Both(parts):
            narrowest, *others = sorted(parts, key=fan_out)
            pairs = follow(checker, narrowest, points, goal)
            for other in others:
                pairs = pairs.take(
                    where(related(checker, other, points.take(pairs.point), pairs.node))
                )
            return pairs
        case s.Repeat():
            pairs = _repeated(checker, path, points)
    return pairs if goal is None else pairs.take(where(goal.take(pairs.node)))


def related(checker: "Checker", path: s.Path, points: Points, target: Ints) -> Mask:
    """Whether the path leads from each point to its target, building as few pairs as it can."""
    match path:
        case s.Step() | s.Arc():
            return checker.steps.related(path, points.here, target)
        case s.Test(condition):
            same: Mask = points.here == target
            return same & checker.holds(condition, points)
        case s.Either(parts) | s.Both(parts):
            combine = np.logical_or if isinstance(path, s.Either) else np.logical_and
            result: Mask = combine.reduce(
                [related(checker, part, points, target) for part in parts]
            )
            return result
        case s.Chain((*rest, last)) if _is_reversible(last) and fan_out(last, True) < fan_out(
            rest[0]
        ):
            middle = follow(checker, converse(last), Points(target, points.names))
            met = related(checker, chain(rest), points.take(middle.point), middle.node)
        case s.Chain((first, *rest)):
            middle = follow(checker, first, points)
            met = related(checker, chain(rest), points.moved(*middle), target.take(middle.point))
        case _:
            middle = follow(checker, path, points)
            met = middle.node == target.take(middle.point)
    return marked(middle.point.compress(met), len(target))


@memoised
def fan_out(path: s.Path, backwards: bool = False) -> float:
    match converse(path) if backwards else path:
        case s.Step(kind):
            return _FAN_OUT[kind]
        case s.Test():
            return 0.5
        case s.Chain(parts):
            return reduce(mul, map(fan_out, parts))
        case s.Either(parts):
            return sum(map(fan_out, parts))
        case s.Both(parts):
            return min(map(fan_out, parts))
        case s.Repeat(inner):
            return 5 * fan_out(inner)
    return 2


@memoised
def _is_reversible(path: s.Path) -> bool:
    """Word order leads out of an empty node and not into it, so its converse would miss those."""
    return isinstance(path, s.Test) or _ORDER_STEPS.isdisjoint(path.walk())


def _along_runs(checker: "Checker", step: s.Path, here: Ints, goal: Mask | None) -> Pairs:
    nodes, start, stop = checker.steps.runs(step)
    start = start.take(here)
    stop = stop.take(here)
    sizes = stop - start
    if goal is not None and sizes.sum() > checker.graph.size // 2:
        # Thinning the runs first is cheaper than building every pair and then filtering.
        chosen = goal if nodes is None else goal.take(nodes)
        nodes = where(chosen) if nodes is None else nodes.compress(chosen)
        goal = None
        rank = offsets(chosen)
        start = rank.take(start)
        sizes = rank.take(stop) - start
    checker.spend(int(sizes.sum()))
    point, items = spread(start, sizes)
    pairs = Pairs(point, items if nodes is None else nodes.take(items))
    if goal is not None:
        pairs = pairs.take(where(goal.take(pairs.node)))
    if step is s.SIBLING or step is s.CROSSING:
        pairs = pairs.take(where(checker.steps.related(step, here.take(pairs.point), pairs.node)))
    return pairs


def _chained(
    checker: "Checker", parts: tuple[s.Path, ...], points: Points, goal: Mask | None
) -> Pairs:
    pairs = Pairs(np.arange(len(points.here)), points.here)
    remaining = list(parts)
    single = True
    while remaining:
        step = remaining.pop(0)
        wanted = None
        if remaining and isinstance(test := remaining[0], s.Test) and not test.free:
            wanted = checker.truth(test.condition)
            del remaining[0]
        if not remaining and goal is not None:
            wanted = goal if wanted is None else wanted & goal
        onward = follow(checker, step, points.moved(*pairs), wanted)
        pairs = Pairs(pairs.point.take(onward.point), onward.node)
        # Routes can meet only after a fork, and never on the way down a tree.
        if not single and step is not s.CHILD and not isinstance(step, s.Test):
            pairs = _merged(checker, [pairs])
        single &= step in (s.HEAD, s.NEXT, s.PREV) or isinstance(step, s.Test)
    return pairs


def _merged(checker: "Checker", parts: list[Pairs]) -> Pairs:
    bits = checker.graph.size.bit_length()
    packed = sorted_distinct(np.concatenate([point << bits | node for point, node in parts]))
    return Pairs(packed >> bits, packed & (1 << bits) - 1)


def _repeated(checker: "Checker", path: s.Repeat, points: Points) -> Pairs:
    """Breadth first."""
    steps = {link for link in links(path.path) if not isinstance(link, s.Test)}
    # Straight up or down a tree, no route meets another or itself.
    is_one_way = steps in ({s.CHILD}, {s.HEAD})
    is_new = (
        None if is_one_way and not checker.geometry.has_cycles else _first_visits(checker, points)
    )

    def advanced(frontier: Pairs) -> Pairs:
        onward = follow(checker, path.path, points.moved(*frontier))
        pairs = Pairs(frontier.point.take(onward.point), onward.node)
        return pairs if is_one_way else _merged(checker, [pairs])

    frontier = Pairs(np.arange(len(points.here)), points.here)
    for _ in range(path.least):
        frontier = advanced(frontier) if len(frontier.point) else frontier
    found = [frontier]
    total = 0
    if is_new:
        is_new(frontier)
    for _ in range(checker.graph.size if path.most is None else path.most - path.least):
        frontier = advanced(frontier)
        if is_new:
            frontier = frontier.take(where(is_new(frontier)))
        if not len(frontier.point):
            break
        found.append(frontier)
        total += len(frontier.point)
        if total > limits.TABLE_ROWS:
            raise TooManyRows(2 * total)
    return _merged(checker, found)


def _first_visits(checker: "Checker", points: Points) -> Callable[[Pairs], Mask]:
    """Tells which pairs it has not been shown before, with a flag for each that there can be."""
    slot, sentence_size = checker.graph.slots
    base = offsets(sentence_size.take(points.here))
    if base[-1] > 16 * limits.TABLE_ROWS:
        raise TooManyRows(int(base[-1]) // 16)
    unseen = np.ones(base[-1], bool)

    def is_new(pairs: Pairs) -> Mask:
        flags = base.take(pairs.point) + slot.take(pairs.node)
        new = unseen.take(flags)
        unseen[flags] = False
        return new

    return is_new
