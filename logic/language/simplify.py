"""Reduces formulas to the core that the checker evaluates.

The core has no Box, Implies, NoneOf, Converse or basic Arc, and a test on another word's
attribute is a move to that word.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, TypeVar

from arcwise.logic.language import syntax as s
from arcwise.logic.language.recursion import recursive

AnyNode = TypeVar("AnyNode", bound=s.Node)

_OPPOSITE = {s.CHILD: s.HEAD, s.NEXT: s.PREV, s.AFTER: s.BEFORE, s.BELOW: s.ABOVE}
_OPPOSITE |= {back: forth for forth, back in _OPPOSITE.items()}
_CLOSURE = {s.NEXT: s.AFTER, s.PREV: s.BEFORE, s.AFTER: s.AFTER, s.BEFORE: s.BEFORE}
DESCENDANTS = s.Chain((s.BELOW, s.CHILD))
COUNTED_BY_COLUMN = {s.CHILD, s.SIBLING, s.BELOW, DESCENDANTS, s.AFTER, s.BEFORE}
memoised = lru_cache(maxsize=1 << 16)


@recursive
def simplify(node: AnyNode) -> AnyNode:
    simplified: AnyNode = _simplify(node)
    return simplified


@memoised
def _simplify(node: s.Node) -> Any:
    match rebuilt(node, _simplify):
        case s.OneOf(a) | s.NoneOf(a) | s.Regex(a) | s.Present(a) as test if a.name or a.hops:
            local = _simplify(type(test)(s.Attribute(a.key), *test.values[1:]))
            moved = diamond(chain(map(s.Step, a.hops)), local)
            return s.At(a.name, moved) if a.name else moved
        case s.NoneOf(attribute, wanted):
            return conjunction([s.Present(attribute), negation(s.OneOf(attribute, wanted))])
        case s.Not(body):
            return negation(body)
        case s.And(parts):
            return conjunction(parts)
        case s.Or(parts):
            return disjunction(parts)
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
        case s.Arc(False, s.Values() as relations):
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


def rebuilt(node: AnyNode, change: Callable[[Any], s.Node]) -> AnyNode:
    """The node with each of its children changed."""

    def changed(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(changed, value))
        return change(value) if isinstance(value, s.Node) else value

    return type(node)(*map(changed, node.values)) if node.children else node


def _flat(nodes: Iterable[AnyNode], kind: type[s.Or | s.Either | s.Both]) -> list[Any]:
    return [part for node in nodes for part in (node.parts if isinstance(node, kind) else [node])]


def sealed(formula: s.Formula) -> s.Formula:
    """The same truth, with no name left bound."""
    return s.Defined("", formula) if formula.binds else formula


def negation(body: s.Formula) -> s.Formula:
    match body:
        case s.Not(inner):
            return sealed(inner)
        case s.Truth(value):
            return s.Truth(not value)
    return s.Not(body)


def conjunction(parts: Iterable[s.Formula]) -> s.Formula:
    flat = [inner for part in parts for inner in conjuncts(part) if inner is not s.TRUE]
    unique = tuple(dict.fromkeys(flat))
    return s.And(unique) if unique[1:] else unique[0] if unique else s.TRUE


def conjuncts(formula: s.Formula) -> tuple[s.Formula, ...]:
    return formula.parts if isinstance(formula, s.And) else (formula,)


def disjunction(parts: Iterable[s.Formula]) -> s.Formula:
    """Tests of one attribute become one test."""
    merged: dict[s.Node, s.Formula] = {}
    for part in _flat(parts, s.Or):
        key = part.attribute if isinstance(part, s.OneOf) else part
        earlier = merged.get(key)
        if isinstance(earlier, s.OneOf) and isinstance(part, s.OneOf):
            a = earlier.wanted
            b = part.wanted
            part = s.OneOf(part.attribute, s.Values(a.exact | b.exact, a.families | b.families))
        merged[key] = part
    if s.TRUE in merged:
        return s.TRUE
    return s.Or(tuple(merged.values())) if len(merged) > 1 else sealed(*merged.values())


def diamond(path: s.Path, body: s.Formula) -> s.Formula:
    """Tests at the ends of the path become conjuncts, where they filter early."""
    before, steps, after = split_tests(path)
    reached = conjunction([after, body])
    return conjunction([before, s.Diamond(steps, reached) if steps is not s.SELF else reached])


def links(path: s.Path) -> tuple[s.Path, ...]:
    return path.parts if isinstance(path, s.Chain) else (path,)


@memoised
def split_tests(path: s.Path) -> tuple[s.Formula, s.Path, s.Formula]:
    """What a path asks of its start, its steps, and what it asks of its end."""
    parts = list(links(path))
    ends: list[s.Formula] = []
    for end in (-1, 0):
        part = parts[end] if parts else None
        ends.append(sealed(part.condition) if isinstance(part, s.Test) else s.TRUE)
        if isinstance(part, s.Test):
            del parts[end]
    return ends[1], chain(parts), ends[0]


def chain(paths: Iterable[s.Path]) -> s.Path:
    parts: list[s.Path] = []
    for part in (link for path in paths for link in links(path) if link is not s.SELF):
        if isinstance(part, s.Test) and parts and isinstance(last := parts[-1], s.Test):
            parts[-1] = s.Test(conjunction([sealed(last.condition), sealed(part.condition)]))
        else:
            parts.append(part)
    return s.Chain(tuple(parts)) if parts[1:] else parts[0] if parts else s.SELF


def _either(paths: Iterable[s.Path]) -> s.Path:
    """Alternatives that differ only in their last test take their steps once."""
    ends: dict[tuple[s.Formula, s.Path], list[s.Formula]] = {}
    for path in _flat(paths, s.Either):
        before, steps, after = split_tests(path)
        ends.setdefault((before, steps), []).append(after)
    parts = [chain([s.Test(a), steps, s.Test(disjunction(b))]) for (a, steps), b in ends.items()]
    return s.Either(tuple(parts)) if parts[1:] else parts[0]


def _both(paths: Iterable[s.Path]) -> s.Path:
    before, steps, after = zip(*map(split_tests, paths), strict=True)
    parts = dict.fromkeys(_flat(steps, s.Both))
    middle = s.Both(tuple(parts)) if len(parts) > 1 else steps[0]
    return chain([s.Test(conjunction(before)), middle, s.Test(conjunction(after))])


def _closure(path: s.Path, least: int) -> s.Path:
    if isinstance(path, s.Step) and path in _CLOSURE:
        return _CLOSURE[path] if least else s.Either((s.SELF, _CLOSURE[path]))
    if path is s.CHILD:
        return DESCENDANTS if least else s.BELOW
    if path is s.HEAD:
        return s.Chain((s.HEAD, s.ABOVE)) if least else s.ABOVE
    return s.Repeat(path, least, None)


@memoised
def converse(path: s.Path) -> s.Path:
    """`^next` is `prev` even from an empty node, which `next` never reaches."""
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
def is_columnar(node: s.Node) -> bool:
    """Whether whole-column operations settle it, with no table of pairs of words."""
    if isinstance(node, s.Both | s.Polyadic | s.Name | s.At | s.Bind | s.Agree) or node.free:
        return False
    if isinstance(node, s.Count) and split_tests(node.path)[1] not in COUNTED_BY_COLUMN:
        return False
    return all(map(is_columnar, node.children))
