"""Values at points: attributes, and numbers. `texts.py` has the texts that are worked out."""

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from arcwise.logic.checker.pairs import follow
from arcwise.logic.checker.probability import probability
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
_ARITHMETIC: dict[str, Callable[..., Floats]] = {
    "*": lambda left, right: np.multiply(left, right) + 0.0,  # Adding turns -0 into 0.
    "/": lambda left, right: np.divide(left, np.where(right == 0, np.nan, right)) + 0.0,
    "abs": np.abs,
    "round": lambda number: np.floor(number + 0.5),
    "min": lambda *numbers: reduce(np.minimum, numbers),
    "max": lambda *numbers: reduce(np.maximum, numbers),
}


def compared(checker: "Checker", formula: s.Compare, points: Points) -> Mask:
    """Whether the comparison of numbers holds at each point."""
    left = number(checker, formula.left, points)
    right = number(checker, formula.right, points)
    result: Mask = _COMPARISONS[formula.operator](left, right)  # type: ignore[operator]
    if np.ndim(result) == 0:  # Both sides are constants.
        return np.full(len(points.here), result)
    return result


def agreeing(checker: "Checker", formula: s.Agree, points: Points) -> Mask:
    """Whether the comparison of two attributes' texts holds at each point."""
    left = text(checker, formula.left, points)
    right = text(checker, formula.right, points)
    shared = left.shares_value(right)
    if formula.equal:
        return shared
    differ: Mask = (left.codes != 0) & (right.codes != 0) & ~shared
    return differ


def text(checker: "Checker", attribute: s.Attribute, points: Points) -> Column:
    """The attribute's value at each point."""
    codes, vocabulary = checker.attributes.text(attribute.key)
    return Column(_at(checker, codes, located(checker, attribute, points)), vocabulary)


def number(checker: "Checker", term: s.Term, points: Points) -> Floats | float:
    """The term's value at each point, or one number if it is a constant. NaN is absent."""
    match term:
        case s.Number(value):
            return value
        case s.Attribute(key):
            return _at(checker, checker.attributes.number(key), located(checker, term, points))
        case s.Sum(added, subtracted):
            plus = sum(number(checker, part, points) for part in added)
            minus = sum(number(checker, part, points) for part in subtracted)
            return plus - minus
        case s.Count():
            return _count(checker, term, points)
        case s.Call("position", (s.Attribute() as word,)):
            return _at(checker, checker.graph.rank, located(checker, word, points))
        case s.Call("probability", (s.Formula() as body,)):
            return probability(checker, body, points)
        case s.Call(function, arguments) if function in _ARITHMETIC:
            numbers = [
                number(checker, part, points) for part in arguments if isinstance(part, s.Term)
            ]
            return _ARITHMETIC[function](*numbers)
    column = checker.texts(term, points)
    return column.vocabulary.numbers.take(column.codes)


def _at(checker: "Checker", values: Ints, nodes: Ints) -> Ints:
    """The values at these nodes. Asking for all nodes costs no copy."""
    return values if nodes is checker.graph.rows else values.take(nodes)


def located(checker: "Checker", attribute: s.Attribute, points: Points) -> Ints:
    """At each point, the node whose attribute is meant: `x.head` for `x.head.lemma`."""
    nodes = points.names[attribute.name] if attribute.name else points.here
    for hop in attribute.hops:
        nodes = _at(checker, checker.steps.function(s.Step(hop)), nodes)
    return nodes


def _count(checker: "Checker", count: s.Count, points: Points) -> Ints:
    """How many nodes the path reaches from each point at which the body holds."""
    at_start, steps, at_end = split_tests(count.path)
    body = conjunction([at_end, count.body])
    if body.free or steps not in COUNTED_BY_COLUMN:
        pairs = follow(checker, steps, points, checker.candidates(body))
        met = checker.holds(body, points.moved(*pairs))
        counts = np.bincount(pairs.point.compress(met), minlength=len(points.here))
    else:
        counts = _count_by_column(checker, steps, checker.truth(body), points.here)
    if at_start is not s.TRUE:
        counts = np.where(checker.holds(at_start, points), counts, 0)
    return counts


def _count_by_column(checker: "Checker", steps: s.Path, chosen: Mask, here: Ints) -> Ints:
    """How many chosen nodes the steps reach from each of these, found without listing them."""
    if steps is s.CHILD:
        return _at(checker, checker.steps.children_in(chosen), here)
    counts: Ints
    if steps is DESCENDANTS:
        # A word is not its own descendant, unless a cycle leads back to it.
        own = chosen & ~checker.geometry.on_cycle
        counts = _count_by_column(checker, s.BELOW, chosen, here) - _at(checker, own, here)
        return counts
    nodes, start, stop = checker.steps.runs(steps)
    chosen_before = offsets(chosen if nodes is None else chosen.take(nodes))
    counts = chosen_before.take(_at(checker, stop, here))
    counts -= chosen_before.take(_at(checker, start, here))
    if steps is s.SIBLING:
        # A word's run holds the word itself, unless it has no head and the run is empty.
        counts -= chosen.take(here) & (counts > 0)
    return counts
