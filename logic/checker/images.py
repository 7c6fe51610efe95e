"""Whole-column path evaluation: from where does a path lead into a set of nodes?"""

from typing import TYPE_CHECKING

import numpy as np

from arcwise.logic.language import syntax as s
from arcwise.logic.language.simplify import is_columnar
from arcwise.treebank.arrays import Ints, Mask, marked, sorted_distinct, spread, where
from arcwise.treebank.graph import Runs

if TYPE_CHECKING:
    from arcwise.logic.checker.model_checker import Checker


def leads_into(checker: "Checker", path: s.Path, goal: Mask) -> Mask:
    """The truth of `<path> goal`, for a path with no intersection and no free names."""
    graph = checker.graph
    steps = checker.steps
    match path:
        case s.CHILD:
            return marked(graph.head.take(where(goal)), graph.size) & graph.is_node
        case _ if path in s.SINGLE_STEPS:
            return goal.take(steps.function(path))
        case s.SIBLING:
            # A word in the goal counts among its head's children, so it needs one more.
            return steps.children_in(goal).take(graph.head) > goal
        case s.CROSSING:
            return checker.geometry.crossed_by(goal)
        case s.ANYWHERE | s.ALL_NODES:
            reachable = goal[: graph.word_count] if path is s.ANYWHERE else goal
            sentences = graph.sentence.take(where(reachable))
            return marked(sentences, graph.sentence_count + 1).take(graph.sentence)
        case s.AFTER | s.BEFORE:
            _, start, stop = steps.runs(path)
            goals_before = np.zeros(graph.size + 1, np.int32)
            np.cumsum(goal, dtype=np.int32, out=goals_before[1:])
            return goals_before.take(start) < goals_before.take(stop)
        case s.BELOW:
            return _closure(checker, s.CHILD, goal, None)
        case s.ABOVE:
            return checker.geometry.below_any(where(goal))
        case s.Arc():
            source, target = steps.arcs(path)
            return marked(source.compress(goal.take(target)), graph.size)
        case s.Test(condition):
            return goal & checker.truth(condition)
        case s.Chain(parts):
            for part in reversed(parts):
                goal = leads_into(checker, part, goal)
            return goal
        case s.Either(parts):
            result: Mask = np.logical_or.reduce([leads_into(checker, part, goal) for part in parts])
            return result
        case s.Repeat(inner, least, most):
            for _ in range(least):
                if goal.any():
                    goal = leads_into(checker, inner, goal)
            optional_rounds = None if most is None else most - least
            return _closure(checker, inner, goal, optional_rounds)
    raise AssertionError(path)


def has_images(path: s.Path) -> bool:
    """Whether `leads_into` can evaluate the path."""
    if isinstance(path, s.Test):
        return not path.free
    if is_columnar(path):
        return True
    if isinstance(path, s.Both):
        return False
    parts = {part for part in path.children if isinstance(part, s.Path)}
    return all(map(has_images, parts))


def _closure(checker: "Checker", path: s.Path, goal: Mask, rounds: int | None) -> Mask:
    """The nodes from which the path leads into the goal in up to so many rounds, or in any.

    It grows a frontier, so each node is visited once however deep the tree.
    """
    # Counting `nowhere` as reached keeps it out of the frontier.
    reached = goal | ~checker.graph.is_node
    frontier = where(goal)
    stamps = np.empty(len(goal), np.intp)
    if rounds is None:
        rounds = len(goal)
    for _ in range(rounds):
        if not len(frontier):
            break
        found = _sources(checker, path, frontier)
        found = found.compress(~reached.take(found))
        # Of a node's copies, only one finds its own stamp. This drops repeats without a sort.
        order = np.arange(len(found))
        stamps[found] = order
        frontier = found.compress(stamps.take(found) == order)
        reached[frontier] = True
    return reached & checker.graph.is_node


def _sources(checker: "Checker", path: s.Path, nodes: Ints) -> Ints:
    """`leads_into` for a few nodes. The result may repeat a node, or hold `nowhere`."""
    match path:
        case s.CHILD:
            return checker.graph.head.take(nodes)
        case s.HEAD:
            return _reached(checker.graph.children, nodes)
        case s.Arc(enhanced, relations, upward):
            return _reached(checker.steps.runs(s.Arc(enhanced, relations, not upward)), nodes)
        case s.Test(condition):
            return nodes.compress(checker.truth(condition).take(nodes))
        case s.Chain(parts):
            for part in reversed(parts):
                nodes = _sources(checker, part, nodes)
            return nodes
        case s.Either(parts):
            return np.concatenate([_sources(checker, part, nodes) for part in parts])
    goal = marked(nodes, checker.graph.size) & checker.graph.is_node
    return where(leads_into(checker, path, goal))


def _reached(runs: Runs, nodes: Ints) -> Ints:
    """The nodes that the relation reaches from any of these."""
    assert runs.nodes is not None
    _, start, stop = runs.take(sorted_distinct(nodes))
    _, items = spread(start, stop - start)
    return runs.nodes.take(items)
