"""Path evaluation from given points: which nodes does each one reach?"""

from math import prod
from typing import TYPE_CHECKING

import numpy as np

from arcwise.logic.checker.tables import Pairs, Points, TooManyRows
from arcwise.logic.language import syntax as s
from arcwise.logic.language.simplify import chain, converse, links, memoised
from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints, Mask, marked, offsets, sorted_distinct, spread, where
from arcwise.treebank.graph import Graph, Runs

if TYPE_CHECKING:
    from arcwise.logic.checker.model_checker import Checker

# These say roughly how many nodes a step reaches. Only the order of the numbers matters much.
_FAN_OUT = {
    **dict.fromkeys(s.SINGLE_STEPS, 1),
    s.CHILD: 2,
    s.CROSSING: 2,
    s.SIBLING: 4,
    s.BELOW: 5,
    s.ABOVE: 6,
    s.AFTER: 15,
    s.BEFORE: 15,
    s.ANYWHERE: 30,
    s.ALL_NODES: 30,
}
_TEST_FAN_OUT = 0.5
_ARC_FAN_OUT = 2
_REPEAT_FACTOR = 5

_ORDER_STEPS = {s.NEXT, s.PREV, s.AFTER, s.BEFORE, s.ANYWHERE}
# So many flags of one byte take the memory of one row of a table.
_FLAGS_A_ROW = 16


def follow(checker: "Checker", path: s.Path, points: Points, goal: Mask | None = None) -> Pairs:
    """The nodes that the path reaches from each point, among those of `goal` if given."""
    points = points.only(path.free)
    match path:
        case _ if path in s.SINGLE_STEPS:
            targets = checker.steps.function(path).take(points.here)
            pairs = Pairs(np.arange(len(targets)), targets)
            if goal is None:  # The step may have led to `nowhere`.
                goal = checker.graph.is_node
        case s.ABOVE:
            pairs = _repeated(checker, s.Repeat(s.HEAD, 0, None), points)
        case s.Step() | s.Arc():
            return _along_runs(checker, path, points.here, goal)
        case s.Test(condition):
            pairs = Pairs.staying(points).take(where(checker.holds(condition, points)))
        case s.Chain(parts):
            return _chained(checker, parts, points, goal)
        case s.Either(parts):
            return _merged(checker, [follow(checker, part, points, goal) for part in parts])
        case s.Both(parts):
            narrowest, *others = sorted(parts, key=fan_out)
            pairs = follow(checker, narrowest, points, goal)
            for other in others:
                is_related = related(checker, other, points.take(pairs.point), pairs.node)
                pairs = pairs.take(where(is_related))
            return pairs
        case s.Repeat():
            pairs = _repeated(checker, path, points)
    return _within(pairs, goal)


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
            answers = [related(checker, part, points, target) for part in parts]
            result: Mask = combine.reduce(answers)
            return result
        case s.Chain((*rest, last)) if _is_narrower_backwards(rest[0], last):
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
def fan_out(path: s.Path) -> float:
    """A guess at how many nodes the path reaches from one."""
    match path:
        case s.Step():
            return _FAN_OUT[path]
        case s.Test():
            return _TEST_FAN_OUT
        case s.Chain(parts):
            return prod(map(fan_out, parts))
        case s.Either(parts):
            return sum(map(fan_out, parts))
        case s.Both(parts):
            return min(map(fan_out, parts))
        case s.Repeat(inner):
            return _REPEAT_FACTOR * fan_out(inner)
    return _ARC_FAN_OUT


def _is_narrower_backwards(first: s.Path, last: s.Path) -> bool:
    """Whether a chain with these two ends is better followed back from its target."""
    return _is_reversible(last) and fan_out(converse(last)) < fan_out(first)


@memoised
def _is_reversible(path: s.Path) -> bool:
    """Word order leads out of an empty node and not into it, so its converse would miss those."""
    return isinstance(path, s.Test) or _ORDER_STEPS.isdisjoint(path.walk())


def _within(pairs: Pairs, goal: Mask | None) -> Pairs:
    """The pairs that end in the goal, or all if there is none."""
    if goal is None:
        return pairs
    return pairs.take(where(goal.take(pairs.node)))


def _along_runs(checker: "Checker", step: s.Path, here: Ints, goal: Mask | None) -> Pairs:
    """`follow` for a single step that may reach several nodes."""
    nodes, start, stop = checker.steps.runs(step).take(here)
    sizes = stop - start
    if goal is not None and sizes.sum() > checker.graph.size // 2:
        # Thinning the runs first is cheaper than building every pair and then filtering.
        nodes, start, stop = _thinned(Runs(nodes, start, stop), goal)
        sizes = stop - start
        goal = None
    checker.spend(int(sizes.sum()))
    point, items = spread(start, sizes)
    targets = items if nodes is None else nodes.take(items)
    pairs = _within(Pairs(point, targets), goal)
    if step is s.SIBLING or step is s.CROSSING:
        is_confirmed = checker.steps.related(step, here.take(pairs.point), pairs.node)
        pairs = pairs.take(where(is_confirmed))
    return pairs


def _thinned(runs: Runs, goal: Mask) -> Runs:
    """The same runs, with only the nodes of the goal."""
    if runs.nodes is None:
        is_kept = goal
        nodes = where(goal)
    else:
        is_kept = goal.take(runs.nodes)
        nodes = runs.nodes.compress(is_kept)
    kept_before = offsets(is_kept)
    return Runs(nodes, kept_before.take(runs.start), kept_before.take(runs.stop))


def _chained(
    checker: "Checker", parts: tuple[s.Path, ...], points: Points, goal: Mask | None
) -> Pairs:
    """`follow` for one path after another."""
    pairs = Pairs.staying(points)
    remaining = list(parts)
    has_forked = False
    while remaining:
        step = remaining.pop(0)
        # A test without names serves as the goal of the step before it.
        step_goal = None
        if remaining and isinstance(test := remaining[0], s.Test) and not test.free:
            step_goal = checker.truth(test.condition)
            del remaining[0]
        if not remaining and goal is not None:
            step_goal = goal if step_goal is None else step_goal & goal
        pairs = follow(checker, step, points.moved(*pairs), step_goal).via(pairs.point)
        if isinstance(step, s.Test):
            continue
        # Routes can meet only after a fork, and never on the way down a tree.
        if has_forked and step is not s.CHILD:
            pairs = _merged(checker, [pairs])
        if step not in s.SINGLE_STEPS:
            has_forked = True
    return pairs


def _merged(checker: "Checker", parts: list[Pairs]) -> Pairs:
    """All these pairs in order, each once."""
    bits = checker.graph.size.bit_length()
    packed = sorted_distinct(np.concatenate([(point << bits) | node for point, node in parts]))
    return Pairs(packed >> bits, packed & ((1 << bits) - 1))


def _repeated(checker: "Checker", path: s.Repeat, points: Points) -> Pairs:
    """`follow` for a repetition, breadth first."""
    steps = {link for link in links(path.path) if not isinstance(link, s.Test)}
    # Straight up or down a tree, no route meets another or itself.
    is_one_way = steps in ({s.CHILD}, {s.HEAD})
    visited = None
    if not is_one_way or checker.geometry.has_cycles:
        visited = _Visited(checker.graph, points)

    def advanced(frontier: Pairs) -> Pairs:
        pairs = follow(checker, path.path, points.moved(*frontier)).via(frontier.point)
        return pairs if is_one_way else _merged(checker, [pairs])

    frontier = Pairs.staying(points)
    for _ in range(path.least):
        if len(frontier.point):
            frontier = advanced(frontier)
    if visited:
        visited.add(frontier)

    found = [frontier]
    total = 0
    optional_rounds = checker.graph.size if path.most is None else path.most - path.least
    for _ in range(optional_rounds):
        frontier = advanced(frontier)
        if visited:
            is_new = visited.add(frontier)
            frontier = frontier.take(where(is_new))
        if not len(frontier.point):
            break
        found.append(frontier)
        total += len(frontier.point)
        if total > limits.TABLE_ROWS:
            # The search is not over, so the whole table is guessed at twice this size.
            raise TooManyRows(2 * total)
    return _merged(checker, found)


class _Visited:
    """The pairs that a search has met, as a flag for each point and each node of its sentence."""

    def __init__(self, graph: Graph, points: Points) -> None:
        self._slot, sentence_size = graph.slots
        self._first_flag = offsets(sentence_size.take(points.here))
        flag_count = int(self._first_flag[-1])
        if flag_count > _FLAGS_A_ROW * limits.TABLE_ROWS:
            raise TooManyRows(flag_count // _FLAGS_A_ROW)
        self._is_unseen = np.ones(flag_count, bool)

    def add(self, pairs: Pairs) -> Mask:
        """Marks the pairs as met, and says which of them are new."""
        flags = self._first_flag.take(pairs.point) + self._slot.take(pairs.node)
        is_new: Mask = self._is_unseen.take(flags)
        self._is_unseen[flags] = False
        return is_new
