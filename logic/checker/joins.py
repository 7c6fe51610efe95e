"""Formulas with names: the ways in which they hold, built by joins.

`keep` names must come out in every combination. For `shown` names one way is enough, the nearest.
Any other name is dropped as soon as nothing further on reads it.
"""

from typing import TYPE_CHECKING

import numpy as np

from arcwise.logic.checker.arcs import arcs_between
from arcwise.logic.checker.pairs import follow, related
from arcwise.logic.checker.tables import MATCH, Points, Ways
from arcwise.logic.checker.terms import located
from arcwise.logic.language import syntax as s
from arcwise.logic.language.simplify import conjunction, conjuncts, guard, is_columnar, memoised
from arcwise.treebank.arrays import NO_ROWS, Ints, Mask, marked, where

if TYPE_CHECKING:
    from arcwise.logic.checker.model_checker import Checker

# This column holds the position of the word that met the previous part of a polyadic modality.
_PREVIOUS = " previous"
# A formula that is no deeper than this costs less to test on a row than the row costs to drop.
_CHEAP_DEPTH = 2


def join(
    checker: "Checker", formula: s.Formula, points: Points, keep: s.Names, shown: s.Names
) -> Ways:
    """The ways in which a formula holds at the points. It may raise TooManyRows."""
    wanted = keep | shown
    if not len(points.here):
        return Ways(NO_ROWS, {name: NO_ROWS for name in formula.binds if name in wanted})
    match formula:
        case s.Bind(name, body):
            named = Points(points.here, points.names | {name: points.here})
            ways = checker.ways(body, named, keep, shown)
            if name not in wanted:
                return ways
            return Ways(ways.point, {name: points.here.take(ways.point)} | ways.names)
        case s.At(name, body):
            rows = where(points.names[name] != checker.graph.nowhere)
            if len(rows) < len(points.here):
                return join(checker, formula, points.take(rows), keep, shown).via(rows)
            return checker.ways(body, Points(points.names[name], points.names), keep, shown)
        case s.Diamond(path, body) if target := _named_target(body):
            # `<path> x` asks about one pair of words, which needs no search.
            present = where(points.names[target] != checker.graph.nowhere)
            if len(present) < len(points.here):
                return join(checker, formula, points.take(present), keep, shown).via(present)
            rows = where(related(checker, path, points, points.names[target]))
            return checker.ways(s.At(target, body), points.take(rows), keep, shown).via(rows)
        case s.Diamond(path, body):
            pairs = follow(checker, path, points, checker.candidates(body))
            ways = checker.ways(body, points.moved(*pairs), keep, shown).via(pairs.point)
            if _names_its_word(body, keep):
                return ways
            return _nearest_ways(checker, ways, points, keep)
        case s.And():
            return _conjoined(checker, formula, points, keep, shown)
        case s.Or():
            return _in_any_part(checker, formula, points, keep, shown)
        case s.Maybe(body):
            return _optional(checker, body, points, keep, shown)
        case s.NamedArc(name, head, dependent):
            heads = located(checker, head, points) if head else None
            point, found = arcs_between(checker, heads, located(checker, dependent, points))
            ways = Ways(point, {name: found}).only(wanted)
            return ways if name in keep else ways.distinct([])
    assert isinstance(formula, s.Polyadic)
    return _in_order(checker, formula, points, keep, shown)


def _in_any_part(
    checker: "Checker", formula: s.Or, points: Points, keep: s.Names, shown: s.Names
) -> Ways:
    """`join` for a disjunction. A way that several parts allow counts once."""
    keep = keep.intersection(formula.names)
    shown = shown.intersection(formula.names)
    wanted = [name for name in formula.names if name in keep or name in shown]
    parts = [checker.ways(part, points, keep, shown).only(wanted) for part in formula.parts]
    filled = [ways for ways in parts if len(ways.point)] or parts[:1]
    if len(filled) == 1:
        return filled[0]
    checker.spend(sum(len(ways.point) for ways in filled))
    return _nearest_ways(checker, Ways.merged(filled), points, keep)


def _optional(
    checker: "Checker", body: s.Formula, points: Points, keep: s.Names, shown: s.Names
) -> Ways:
    """`join` for `maybe`: the body's ways, and at each point with none, a way with no words."""
    ways = checker.ways(body, points, keep, shown)
    without = where(~marked(ways.point, len(points.here)))
    nothing = np.full(len(without), checker.graph.nowhere)
    return Ways.merged([ways, Ways(without, dict.fromkeys(ways.names, nothing))])


def _named_target(body: s.Formula) -> str | None:
    """The name, bound outside, of the only word at which the body can hold, if there is one."""
    for part in conjuncts(body):
        if isinstance(part, s.Name) and part.name in body.free:
            return part.name
    return None


def _names_its_word(body: s.Formula, keep: s.Names) -> bool:
    """Whether a kept name stands for the body's own word, so that no two ways can be alike."""
    return any(isinstance(part, s.Bind) and part.name in keep for part in conjuncts(body))


@memoised
def _plan(formula: s.And, wanted: s.Names) -> tuple[list[s.Formula], s.Formula | None, s.Formula]:
    """The conjuncts that filter straight away, the first that binds a needed name, and the rest."""
    needed = wanted.union(*(part.free for part in formula.parts))
    filters: list[s.Formula] = []
    joined: list[s.Formula] = []
    for part in formula.parts:
        reads_inner_name = not part.free.isdisjoint(formula.binds)
        binds_needed_name = not needed.isdisjoint(part.binds)
        if reads_inner_name or binds_needed_name:
            joined.append(part)
        elif not is_columnar(part):  # The formula's guard already has the columnar ones.
            filters.append(part)
    filters.sort(key=lambda part: part.depth)
    if not joined:
        return filters, None, s.TRUE
    return filters, joined[0], conjunction(joined[1:])


def _conjoined(
    checker: "Checker", formula: s.And, points: Points, keep: s.Names, shown: s.Names
) -> Ways:
    """`join` for a conjunction: filters, then the first part that binds, and then the rest."""
    wanted = keep | shown
    filters, first, rest = _plan(formula, wanted)
    rows = _passing(checker, [guard(formula), *filters], points)
    if first is None:
        return Ways(rows, {})
    passed = points.take(rows)
    ways = checker.ways(first, passed, keep | rest.free, shown)
    if rest is not s.TRUE:
        later = checker.ways(rest, passed.extended(ways), keep, shown)
        ways = ways.only(name for name in first.binds if name in wanted).then(later)
        # Some names came in every combination only because the rest reads them.
        if not rest.free.intersection(first.binds) <= keep:
            ways = _nearest_ways(checker, ways, passed, keep)
    return ways.via(rows)


def _passing(checker: "Checker", filters: list[s.Formula], points: Points) -> Ints:
    """The rows of the points at which every filter holds."""
    # `rows` are those that are still in `points`, and `passes` says which have not failed since.
    # In either, None stands for all.
    rows = None
    passes = None
    for part in filters:
        if part is s.TRUE:
            continue
        if passes is not None and _is_worth_dropping(passes, part):
            rows = _passing_rows(rows, passes)
            points = points.take(where(passes))
            passes = None
        met = checker.holds(part, points)
        passes = met if passes is None else passes & met
    if passes is None:
        return np.arange(len(points.here))
    return _passing_rows(rows, passes)


def _is_worth_dropping(passes: Mask, next_filter: s.Formula) -> bool:
    """Dropping the failed rows costs a copy of the table, so it waits until it saves more."""
    most_have_failed = bool(np.count_nonzero(passes) < len(passes) // 2)
    return most_have_failed or next_filter.depth > _CHEAP_DEPTH


def _passing_rows(rows: Ints | None, passes: Mask) -> Ints:
    return where(passes) if rows is None else rows.compress(passes)


def _in_order(
    checker: "Checker", formula: s.Polyadic, points: Points, keep: s.Names, shown: s.Names
) -> Ways:
    """`join` for a polyadic modality: each part is met to the right of the one before."""
    rows = where(checker.truth(guard(formula)).take(points.here))
    # The first part may be met anywhere, so it follows a position before all words.
    ways = Ways(rows, {_PREVIOUS: np.full(len(rows), -1)})
    for index, part in enumerate(formula.parts):
        needed = keep.union(*(later.free for later in formula.parts[index + 1 :]))
        standing = points.extended(ways)
        pairs = follow(checker, part.path, standing, checker.candidates(part.body))
        position = checker.graph.position.take(pairs.node)
        onward = where(position > ways.names[_PREVIOUS].take(pairs.point))
        pairs = pairs.take(onward)
        stepped = Ways(pairs.point, {_PREVIOUS: position.take(onward)})
        met = checker.ways(part.body, standing.moved(*pairs), needed, shown)
        ways = ways.then(stepped.then(met))

        keys = needed | {_PREVIOUS}
        ways = ways.only(name for name in ways.names if name in keys or name in shown)
        if ways.names.keys() <= keys:
            # The earliest word leaves the most room for the parts to come.
            ways = ways.distinct(needed & ways.names.keys(), [ways.names[_PREVIOUS]])
        else:
            ways = _nearest_ways(checker, ways, points, keys)
    ways = ways.only(name for name in ways.names if name != _PREVIOUS)
    return _nearest_ways(checker, ways, points, keep)


def _nearest_ways(checker: "Checker", ways: Ways, points: Points, keep: s.Names) -> Ways:
    """For each point and choice of `keep`, the way whose other names are nearest the match."""
    kept = [name for name in ways.names if name in keep]
    others = [ways.names[name] for name in s.word_names(ways.names) if name not in keep]
    if not others:
        return ways.distinct(kept)
    match = points.names[MATCH].take(ways.point)
    return ways.distinct(kept, nearness(checker, others, match))


def nearness(checker: "Checker", named: list[Ints], match: Ints) -> list[Ints]:
    """Sort keys that put the nearest way first: least total distance, then leftmost."""
    place = checker.graph.place
    match_place = place.take(match)
    distance = np.zeros(len(match), np.intp)
    for nodes in named:
        # A name that stands for no word adds nothing.
        distance += np.abs(place.take(nodes) - match_place) * (nodes != checker.graph.nowhere)
    positions = [checker.graph.position.take(nodes) for nodes in named]
    return [distance, *positions]
