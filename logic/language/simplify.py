"""Reduces formulas to the core that the checker evaluates.

The core has no Box, Implies, NoneOf, Converse or basic Arc, and a test on another word's
attribute is a move to that word.
"""

from collections.abc import Callable, Iterable, Set
from functools import lru_cache
from typing import Any, TypeVar

from arcwise.logic.language import syntax as s
from arcwise.logic.language.functions import STRUCTURAL
from arcwise.logic.language.recursion import recursive

AnyNode = TypeVar("AnyNode", bound=s.Node)

_OPPOSITE = {s.CHILD: s.HEAD, s.NEXT: s.PREV, s.AFTER: s.BEFORE, s.BELOW: s.ABOVE}
_OPPOSITE[s.NEXT_NODE] = s.PREV_NODE
_OPPOSITE |= {back: forth for forth, back in _OPPOSITE.items()}
# One or more of each of these steps make the step beside it.
_CLOSURE = {s.NEXT: s.AFTER, s.PREV: s.BEFORE, s.AFTER: s.AFTER, s.BEFORE: s.BEFORE}
DESCENDANTS = s.Chain((s.BELOW, s.CHILD))
# The nodes that these paths reach can be counted without listing them.
COUNTED_BY_COLUMN = {s.CHILD, s.SIBLING, s.BELOW, DESCENDANTS, s.AFTER, s.BEFORE}
memoised = lru_cache(maxsize=1 << 16)


@recursive
def simplify(node: AnyNode) -> AnyNode:
    """The formula, path or term in the core, with the same meaning."""
    simplified: AnyNode = _simplify(node)
    return simplified


@memoised
def _simplify(node: s.Node) -> Any:
    match rebuilt(node, _simplify):
        case s.OneOf() | s.NoneOf() | s.Regex() | s.Present() as test if _is_remote(test.attribute):
            return _moved_to_owner(test)
        case s.NoneOf(attribute, wanted):
            return conjunction([s.Present(attribute), negation(s.OneOf(attribute, wanted))])
        case s.Not(body):
            return negation(body)
        case s.And(parts):
            return conjunction(parts)
        case s.Or(parts, ()):
            return disjunction(parts)
        case s.Compare(s.Attribute("id", "", ()), "=", s.Attribute("id", name, ())) if name:
            return s.Name(name)
        case s.Implies(condition, consequence):
            return negation(conjunction([condition, negation(consequence)]))
        case s.Box(path, body):
            return negation(diamond(path, negation(body)))
        case s.Diamond(path, body):
            return diamond(path, body)
        case s.Polyadic():
            # Parts stay diamonds, whatever they would simplify to alone.
            assert isinstance(node, s.Polyadic)
            return s.Polyadic(tuple(rebuilt(part, _simplify) for part in node.parts))
        case s.Defined(_, body):
            return sealed(body)
        case s.Arc(enhanced=False, relations=s.Values() as relations):
            return s.Chain((s.CHILD, s.Test(s.OneOf(s.Attribute("deprel"), relations))))
        case s.Converse(path):
            return converse(path)
        case s.Chain(paths):
            return chain(paths)
        case s.Either(paths):
            return _either(paths)
        case s.Both(paths):
            return _both(paths)
        case s.Repeat(path, least, None) if least <= 1:
            return _closure(path, least)
        case other:
            return other


def _is_remote(attribute: s.Attribute) -> bool:
    """Whether the attribute is another word's."""
    return bool(attribute.name or attribute.hops)


def _moved_to_owner(test: s.OneOf | s.NoneOf | s.Regex | s.Present) -> s.Formula:
    """`x.head.lemma=be` becomes `@x <head> lemma=be`."""
    attribute, *other_fields = test.values
    local_test = _simplify(type(test)(s.Attribute(attribute.key), *other_fields))
    moved = diamond(chain(map(s.Step, attribute.hops)), local_test)
    return s.At(attribute.name, moved) if attribute.name else moved


def rebuilt(node: AnyNode, change: Callable[[Any], s.Node]) -> AnyNode:
    """The node with each of its children changed."""

    def changed(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(changed, value))
        return change(value) if isinstance(value, s.Node) else value

    if not node.children:
        return node
    return type(node)(*map(changed, node.values))


def _flat(nodes: Iterable[AnyNode], kind: type[s.Or | s.Either | s.Both]) -> list[Any]:
    """The nodes, with each one of this kind replaced by its parts."""
    flat: list[Any] = []
    for node in nodes:
        if isinstance(node, kind):
            flat += node.parts
        else:
            flat.append(node)
    return flat


def sealed(formula: s.Formula) -> s.Formula:
    """The same truth, with no name left bound."""
    return s.Defined("", formula) if formula.binds else formula


def kept_within(node: AnyNode, names: Set[str]) -> AnyNode:
    """The same formula, but these names no longer leave the `|` whose parts bind them."""
    if names.isdisjoint(node.binds):
        return node
    if isinstance(node, s.Or):
        return type(node)(node.parts, tuple(name for name in node.names if name not in names))
    return rebuilt(node, lambda child: kept_within(child, names))


def negation(body: s.Formula) -> s.Formula:
    """The opposite of a formula. Two negations cancel, but still hide the names within them."""
    match body:
        case s.Not(inner):
            return sealed(inner)
        case s.Truth(value):
            return s.Truth(not value)
    return s.Not(body)


def conjunction(parts: Iterable[s.Formula]) -> s.Formula:
    """A flat conjunction with no `true` and no repeats, or its only part."""
    flat = [inner for part in parts for inner in conjuncts(part) if inner is not s.TRUE]
    unique = tuple(dict.fromkeys(flat))
    if not unique:
        return s.TRUE
    if len(unique) == 1:
        return unique[0]
    return s.And(unique)


def conjuncts(formula: s.Formula) -> tuple[s.Formula, ...]:
    """The parts of a conjunction, or else the formula alone."""
    return formula.parts if isinstance(formula, s.And) else (formula,)


def disjunction(parts: Iterable[s.Formula]) -> s.Formula:
    """A flat disjunction with no repeats, in which tests of one attribute become one test."""
    merged: dict[s.Node, s.Formula] = {}
    for part in _flat(parts, s.Or):
        if not isinstance(part, s.OneOf):
            merged[part] = part
            continue
        earlier = merged.get(part.attribute)
        if isinstance(earlier, s.OneOf):
            part = s.OneOf(part.attribute, _union(earlier.wanted, part.wanted))
        merged[part.attribute] = part
    if s.TRUE in merged:
        return s.TRUE
    unique = tuple(merged.values())
    if len(unique) == 1:
        return sealed(unique[0])
    return s.Or(unique)


def _union(some: s.Values, others: s.Values) -> s.Values:
    return s.Values(some.exact | others.exact, some.families | others.families)


def diamond(path: s.Path, body: s.Formula) -> s.Formula:
    """`<path> body`. Tests at the ends of the path become conjuncts, where they filter early."""
    at_start, steps, at_end = split_tests(path)
    formula = conjunction([at_end, body])
    if steps is not s.SELF:
        formula = s.Diamond(steps, formula)
    return conjunction([at_start, formula])


def links(path: s.Path) -> tuple[s.Path, ...]:
    """The parts of a chain, or else the path alone."""
    return path.parts if isinstance(path, s.Chain) else (path,)


@memoised
def split_tests(path: s.Path) -> tuple[s.Formula, s.Path, s.Formula]:
    """What a path asks of its start, its steps, and what it asks of its end."""
    parts = links(path)
    at_start: s.Formula = s.TRUE
    at_end: s.Formula = s.TRUE
    if isinstance(parts[-1], s.Test):
        at_end = sealed(parts[-1].condition)
        parts = parts[:-1]
    if parts and isinstance(parts[0], s.Test):
        at_start = sealed(parts[0].condition)
        parts = parts[1:]
    return at_start, chain(parts), at_end


def chain(paths: Iterable[s.Path]) -> s.Path:
    """A flat chain with no `self`, in which neighbouring tests become one test."""
    flat = [link for path in paths for link in links(path) if link is not s.SELF]
    parts: list[s.Path] = []
    for part in flat:
        last = parts[-1] if parts else None
        if isinstance(last, s.Test) and isinstance(part, s.Test):
            parts[-1] = s.Test(conjunction([sealed(last.condition), sealed(part.condition)]))
        else:
            parts.append(part)
    if not parts:
        return s.SELF
    if len(parts) == 1:
        return parts[0]
    return s.Chain(tuple(parts))


def _between_tests(at_start: s.Formula, steps: s.Path, at_end: s.Formula) -> s.Path:
    """The inverse of `split_tests`."""
    return chain([s.Test(at_start), steps, s.Test(at_end)])


def _either(paths: Iterable[s.Path]) -> s.Path:
    """A union, in which alternatives that differ only in their last test take their steps once."""
    end_tests: dict[tuple[s.Formula, s.Path], list[s.Formula]] = {}
    for path in _flat(paths, s.Either):
        at_start, steps, at_end = split_tests(path)
        end_tests.setdefault((at_start, steps), []).append(at_end)
    parts = tuple(
        _between_tests(at_start, steps, disjunction(at_ends))
        for (at_start, steps), at_ends in end_tests.items()
    )
    return parts[0] if len(parts) == 1 else s.Either(parts)


def _both(paths: Iterable[s.Path]) -> s.Path:
    """An intersection, with the tests at the ends of its parts moved outside it."""
    at_starts, steps, at_ends = zip(*map(split_tests, paths), strict=True)
    parts = tuple(dict.fromkeys(_flat(steps, s.Both)))
    middle = s.Both(parts) if len(parts) > 1 else steps[0]
    return _between_tests(conjunction(at_starts), middle, conjunction(at_ends))


def _closure(path: s.Path, least: int) -> s.Path:
    """`path*` or `path+`, as `least` is 0 or 1. A built-in step takes its place if one can."""
    if isinstance(path, s.Step) and path in _CLOSURE:
        return _CLOSURE[path] if least else s.Either((s.SELF, _CLOSURE[path]))
    if path is s.CHILD:
        return DESCENDANTS if least else s.BELOW
    if path is s.HEAD:
        return s.Chain((s.HEAD, s.ABOVE)) if least else s.ABOVE
    return s.Repeat(path, least, None)


@memoised
def converse(path: s.Path) -> s.Path:
    """The path backwards.

    `^next` is `prev` even from an empty node, which `next` never reaches.
    """
    match path:
        case s.Step():
            return _OPPOSITE.get(path, path)
        case s.Arc(enhanced, relations, upward):
            return s.Arc(enhanced, relations, not upward)
        case s.Test():
            return path
        case s.Chain(parts):
            return s.Chain(tuple(map(converse, reversed(parts))))
    return rebuilt(path, converse)


@memoised
def guard(formula: s.Formula) -> s.Formula:
    """A formula without names that holds wherever this one could: a cheap filter before joins."""
    match formula:
        case _ if is_columnar(formula):
            return formula
        case s.And(parts):
            return conjunction(map(guard, parts))
        case s.Polyadic(diamonds):
            return conjunction(guard(diamond(part.path, part.body)) for part in diamonds)
        case s.Or(parts):
            return disjunction(map(guard, parts))
        case s.Bind(_, body) | s.Defined(_, body):
            return guard(body)
        case s.Diamond(s.Both(paths), body):
            return conjunction(guard(diamond(path, guard(body))) for path in paths)
        case s.Diamond(path, body) if is_columnar(path):
            return diamond(path, guard(body))
    return s.TRUE


@memoised
def has_one_way(formula: s.Node) -> bool:
    """Whether the node at which a simplified formula holds settles what all its names stand for."""
    match formula:
        case _ if not formula.binds:
            return True
        case s.Diamond(path, body):
            steps = (link for link in links(path) if not isinstance(link, s.Test))
            return all(step in s.SINGLE_STEPS for step in steps) and has_one_way(body)
        case s.And() | s.Bind() | s.At() | s.Maybe():
            return all(map(has_one_way, formula.children))
    return False


@memoised
def is_columnar(node: s.Node) -> bool:
    """Whether whole-column operations settle it, with no table of pairs of words."""
    if isinstance(node, s.Both | s.Polyadic | s.Name | s.At | s.Bind | s.Agree) or node.free:
        return False
    if isinstance(node, s.NamedArc | s.Listing):
        return False
    if isinstance(node, s.Call) and node.function in STRUCTURAL:
        return False
    if isinstance(node, s.Count) and split_tests(node.path)[1] not in COUNTED_BY_COLUMN:
        return False
    return all(map(is_columnar, node.children))
