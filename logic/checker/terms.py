"""Values at points: attributes, counts and sums."""

from typing import TYPE_CHECKING

import numpy as np

from arcwise.logic.checker.pairs import follow
from arcwise.logic.checker.tables import Points
from arcwise.logic.language import syntax as s
from arcwise.logic.language.simplify import COUNTED_BY_COLUMN, DESCENDANTS, conjunction, split_tests
from arcwise.treebank.arrays import Floats, Ints, Mask, offsets
from arcwise.treebank.column import Column

if TYPE_CHECKING:
    from arcwise.logic.checker.model_checker import Checker

# An absent number is NaN, for which each of these is false.
_COMPARISONS = {
    "=": np.equal,
    "!=": lambda left, right: (left < right) | (left > right),
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}


def compared(checker: "Checker", formula: s.Compare, points: Points) -> Mask:
    left, right = (number(checker, side, points) for side in (formula.left, formula.right))
    result: Mask = _COMPARISONS[formula.operator](left, right)  # type: ignore[operator]
    return result if np.ndim(result) else np.full(len(points.here), result)


def agreeing(checker: "Checker", formula: s.Agree, points: Points) -> Mask:
    left = text(checker, formula.left, points)
    right = text(checker, formula.right, points)
    shared = left.shares_value(right)
    result: Mask = shared if formula.equal else (left.codes != 0) & (right.codes != 0) & ~shared
    return result


def text(checker: "Checker", attribute: s.Attribute, points: Points) -> Column:
    return checker.attributes.text(attribute.key).take(located(checker, attribute, points))


def number(checker: "Checker", term: s.Term, points: Points) -> Floats | float:
    match term:
        case s.Number(value):
            return value
        case s.Attribute(key):
            return _at(checker, checker.attributes.number(key), located(checker, term, points))
        case s.Sum(added, subtracted):
            plus, minus = (
                sum(number(checker, t, points) for t in side) for side in (added, subtracted)
            )
            return plus - minus
    assert isinstance(term, s.Count)
    return _count(checker, term, points)


def _at(checker: "Checker", values: Ints, nodes: Ints) -> Ints:
    return values if nodes is checker.graph.rows else values.take(nodes)


def located(checker: "Checker", attribute: s.Attribute, points: Points) -> Ints:
    nodes = points.names[attribute.name] if attribute.name else points.here
    for hop in attribute.hops:
        nodes = _at(checker, checker.steps.function(s.Step(hop)), nodes)
    return nodes


def _count(checker: "Checker", count: s.Count, points: Points) -> Ints:
    before, steps, after = split_tests(count.path)
    body = conjunction([after, count.body])
    if steps is DESCENDANTS and not body.free:
        # Everything below, less the word itself unless a cycle leads back to it.
        own = checker.truth(body) & ~checker.geometry.on_cycle
        counts = _count(checker, s.Count(s.BELOW, body), points) - _at(checker, own, points.here)
    elif body.free or steps not in COUNTED_BY_COLUMN:
        pairs = follow(checker, steps, points, checker.candidates(body))
        met = checker.holds(body, points.moved(*pairs))
        counts = np.bincount(pairs.point.compress(met), minlength=len(points.here))
    elif steps is s.CHILD:
        counts = _at(checker, checker.steps.children_in(checker.truth(body)), points.here)
    else:
        nodes, start, stop = checker.steps.runs(steps)
        chosen = checker.truth(body)
        so_far = offsets(chosen if nodes is None else chosen.take(nodes))
        counts = so_far.take(_at(checker, stop, points.here)) - so_far.take(
            _at(checker, start, points.here)
        )
        if steps is s.SIBLING:
            counts -= chosen.take(points.here) & (counts > 0)
    return counts if before is s.TRUE else counts * checker.holds(before, points)
