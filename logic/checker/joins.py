"""Formulas with names: the ways in which they hold, built by joins.

`keep` names must come out in every combination. For `shown` names one way is enough, the nearest.
Any other name is dropped as soon as nothing further on reads it.
"""

from typing import TYPE_CHECKING

import numpy as np

from arcwise.logic.checker.pairs import follow, related
from arcwise.logic.checker.tables import MATCH, Points, Ways
from arcwise.logic.language import syntax as s
from arcwise.logic.language.simplify import conjunction, conjuncts, guard, is_columnar, memoised
from arcwise.treebank.arrays import NO_ROWS, Ints, where

if TYPE_CHECKING:
    from arcwise.logic.checker.model_checker import Checker

# The column for the word that met the previous part of a polyadic modality.
_PREVIOUS = " previous"


def join(
    checker: "Checker", formula: s.Formula, points: Points, keep: s.Names, shown: s.Names
) -> Ways:
    if not len(points.here):
        return Ways(NO_ROWS, {name: NO_ROWS for name in formula.binds if name in keep | shown})
    match formula:
        case s.Bind(name, body):
            ways = checker.ways(
                body, Points(points.here, points.names | {name: points.here}), keep, shown
            )
            own = {name: points.here.take(ways.point)} if name in keep | shown else {}
            return Ways(ways.point, own | ways.names)
        case s.At(name, body):
            return checker.ways(body, Points(points.names[name], points.names), keep, shown)
        case s.Diamond(path, body) if target := _named_target(body):
            # `<path> x` asks about one pair of words, which needs no search.
            rows = where(related(checker, path, points, points.names[target]))
            return checker.ways(s.At(target, body), points.take(rows), keep, shown).via(rows)
        case s.Diamond(path, body):
            pairs = follow(checker, path, points, checker.candidates(body))
            ways = checker.ways(body, points.moved(*pairs), keep, shown).via(pairs.point)
            return ways if _names_its_word(body, keep) else _thinned(checker, ways, points, keep)
        case s.And():
            return _conjoined(checker, formula, points, keep, shown)
    assert isinstance(formula, s.Polyadic)
    return _in_order(checker, formula.parts, points, keep, shown)


def _named_target(body: s.Formula) -> str | None:
    names = (part.name for part in conjuncts(body) if isinstance(part, s.Name))
    return next((name for name in names if name in body.free), None)


def _names_its_word(body: s.Formula, keep: s.Names) -> bool:
    return any(isinstance(part, s.Bind) and part.name in keep for part in conjuncts(body))


@memoised
def _plan(formula: s.And, wanted: s.Names) -> tuple[list[s.Formula], s.Formula | None, s.Formula]:
    """The conjuncts that filter straight away, the first that binds a needed name, and the rest."""
    needed = wanted.union(*(part.free for part in formula.parts))
    filters: list[s.Formula] = []
    later: list[s.Formula] = []
    for part in formula.parts:
        waits = not part.free.isdisjoint(formula.binds) or not needed.isdisjoint(part.binds)
        (later if waits else filters).append(part)
    filters = sorted(
        (part for part in filters if not is_columnar(part)), key=lambda part: part.depth
    )
    return filters, later[0] if later else None, conjunction(later[1:])


def _conjoined(
    checker: "Checker", formula: s.And, points: Points, keep: s.Names, shown: s.Names
) -> Ways:
    filters, first, rest = _plan(formula, keep | shown)
    rows = _passing(checker, [guard(formula), *filters], points)
    if first is None:
        return Ways(rows, {})
    inner = points.take(rows)
    ways = checker.ways(first, inner, keep | rest.free, shown)
    if rest is not s.TRUE:
        later = checker.ways(rest, inner.extended(ways), keep, shown)
        dropped = any(name not in keep for name in rest.free.intersection(first.binds))
        ways = ways.only(name for name in first.binds if name in keep | shown).then(later)
        ways = _thinned(checker, ways, inner, keep) if dropped else ways
    return ways.via(rows)


def _passing(checker: "Checker", filters: list[s.Formula], points: Points) -> Ints:
    rows = None
    passes = None
    for part in filters:
        if part is s.TRUE:
            continue
        # Dropping the failed rows costs a copy of the table, so it waits until many have failed.
        if passes is not None and (np.count_nonzero(passes) < len(passes) // 2 or part.depth > 2):
            rows = where(passes) if rows is None else rows.compress(passes)
            points = points.take(where(passes))
            passes = None
        met = checker.holds(part, points)
        passes = met if passes is None else passes & met
    if passes is None:
        return np.arange(len(points.here))
    return where(passes) if rows is None else rows.compress(passes)


def _in_order(
    checker: "Checker", parts: tuple[s.Diamond, ...], points: Points, keep: s.Names, shown: s.Names
) -> Ways:
    rows = where(checker.truth(guard(s.Polyadic(parts))).take(points.here))
    ways = Ways(rows, {_PREVIOUS: np.full(len(rows), -1)})
    for index, part in enumerate(parts):
        live = keep.union(*(later.free for later in parts[index + 1 :]))
        standing = points.extended(ways)
        pairs = follow(checker, part.path, standing, checker.candidates(part.body))
        position = checker.graph.position.take(pairs.node)
        onward = where(position > ways.names[_PREVIOUS].take(pairs.point))
        pairs = pairs.take(onward)
        position = position.take(onward)
        met = checker.ways(part.body, standing.moved(*pairs), live, shown)
        ways = ways.then(Ways(pairs.point, {_PREVIOUS: position}).then(met))
        ways = ways.only(name for name in ways.names if name in live | shown | {_PREVIOUS})
        if ways.names.keys() - live - {_PREVIOUS}:
            ways = _thinned(checker, ways, points, live | {_PREVIOUS})
        else:
            # The earliest word leaves the most room for the parts to come.
            ways = ways.distinct(live & ways.names.keys(), [ways.names[_PREVIOUS]])
    return _thinned(checker, ways.only(n for n in ways.names if n != _PREVIOUS), points, keep)


def _thinned(checker: "Checker", ways: Ways, points: Points, keep: s.Names) -> Ways:
    passengers = [nodes for name, nodes in ways.names.items() if name not in keep]
    preferences = (
        nearness(checker, passengers, points.names[MATCH].take(ways.point)) if passengers else []
    )
    return ways.distinct([name for name in ways.names if name in keep], preferences)


def nearness(checker: "Checker", named: list[Ints], match: Ints) -> list[Ints]:
    """Sort keys that put the nearest way first: least total distance, then leftmost."""
    place = checker.graph.place
    total = sum(
        (np.abs(place.take(nodes) - place.take(match)) for nodes in named), np.zeros_like(match)
    )
    return [total, *(checker.graph.position.take(nodes) for nodes in named)]
