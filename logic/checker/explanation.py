"""Why a formula holds at a word, or why not. Every verdict is the checker's."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arcwise.logic.checker import terms
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.tables import MATCH, Points
from arcwise.logic.language import syntax as s
from arcwise.logic.language.printer import printed
from arcwise.logic.language.recursion import recursive
from arcwise.logic.language.simplify import rebuilt, simplify
from arcwise.treebank.arrays import Ints, Mask

Bindings = dict[str, int]
_CASES_SHOWN = 4
_FLAGS = {
    "root": ("is a root", "is not a root"),
    "empty": ("is an empty node", "is a word"),
    "multiword": ("is part of a multiword token", "is a token by itself"),
    "nonprojective": (
        "has a word between it and its head that is not below that head",
        "has no non-projective arc",
    ),
    "ill_nested": ("has a subtree that interleaves with another", "has a well-nested subtree"),
}


class Reason(NamedTuple):
    holds: bool
    text: str
    parts: tuple["Reason", ...] = ()

    def lines(self, depth: int = 0) -> Iterator[tuple[int, bool, str]]:
        yield depth, self.holds, self.text
        for part in self.parts:
            yield from part.lines(depth + 1)


class Explainer:
    """`bindings` ends up with the word that each name stood for in the explanation."""

    def __init__(self, checker: Checker, focus: int) -> None:
        self._checker = checker
        self._focus = focus
        self.bindings: Bindings = {}

    def truths(self, formula: s.Formula, nodes: Ints, names: Bindings) -> Mask:
        return self._checker.holds(simplify(formula), self._points(nodes, names))

    def word(self, node: int) -> str:
        form, number = (
            self._checker.attributes.text(key).take(np.array([node])).texts()[0]
            for key in ("form", "id")
        )
        return f"{form} ({number})"

    def _points(self, nodes: Ints | int, names: Bindings) -> Points:
        here = np.atleast_1d(nodes)
        return Points(
            here,
            {
                name: np.full(len(here), node)
                for name, node in (names | {MATCH: self._focus}).items()
            },
        )

    def _holds(self, formula: s.Formula, node: int, names: Bindings) -> bool:
        return bool(self.truths(_pinned(formula, names), np.array([node]), names)[0])

    def _way(self, formula: s.Formula, node: int, names: Bindings) -> Bindings:
        """These names, and those of the nearest way in which the formula holds."""
        core = simplify(_pinned(formula, names))
        ways = self._checker.ways(
            core, self._points(node, names), s.NO_NAMES, frozenset(core.binds)
        )
        return names | {name: int(nodes[0]) for name, nodes in ways.names.items()}

    @recursive
    def why(self, formula: s.Formula, node: int, names: Bindings) -> Reason:
        holds = self._holds(formula, node, names)
        names = self._way(formula, node, names) if holds else names
        self.bindings = names | self.bindings
        text, parts = self._account(formula, node, names, holds)
        return Reason(holds, f"{printed(formula)}: {text}", tuple(parts))

    def _account(
        self, formula: s.Formula, node: int, names: Bindings, holds: bool
    ) -> tuple[str, list[Reason]]:
        word = self.word(node)

        def here(*parts: s.Formula, bound: Bindings = names) -> list[Reason]:
            return [self.why(part, node, bound) for part in parts]

        match formula:
            case s.And(parts) if holds:
                return f"every part holds at {word}", here(*parts)
            case s.And(parts):
                count = next(
                    n
                    for n in range(len(parts))
                    if not self._holds(s.And(parts[: n + 1]), node, names)
                )
                way = self._way(s.And(parts[:count]), node, names)
                chosen = [
                    f"{name} = {self.word(way[name])}"
                    for name in way
                    if name not in names and name in parts[count].free
                ]
                choice = (
                    f", with {' and '.join(chosen)} or any other choice that meets the parts before"
                    if chosen
                    else ""
                )
                return f"part {count + 1} fails at {word}{choice}", here(parts[count], bound=way)
            case s.Or(parts):
                true = [part for part in parts if self._holds(part, node, names)]
                return f"{'this part' if holds else 'no part'} holds at {word}", here(
                    *true[:1] or parts
                )
            case s.Not(body):
                return f"what it denies {'fails' if holds else 'holds'} at {word}", here(body)
            case s.Implies(condition, _) if not self._holds(condition, node, names):
                return f"the condition fails at {word}, so nothing is asked", here(condition)
            case s.Implies(condition, consequence):
                way = self._way(
                    condition if holds else s.And((condition, s.Not(consequence))), node, names
                )
                text = (
                    "the consequence holds in every case, such as"
                    if holds
                    else "here is a counterexample"
                )
                return text, here(condition, consequence, bound=way)
            case s.Iff(left, right):
                return f"the two sides {'agree' if holds else 'differ'} at {word}", here(
                    left, right
                )
            case s.Bind(name, body):
                return f"{name} is {word}", here(
                    body, bound=names | {name: node}
                ) if body is not s.TRUE else []
            case s.At(name, body):
                return f"{name} is {self.word(names[name])}", [self.why(body, names[name], names)]
            case s.Defined(_, body):
                outer = self.bindings
                reasons = here(body, bound={})
                self.bindings = outer
                return "by its definition", reasons
            case s.Diamond() | s.Box():
                return self._modal(formula, node, names, holds)
            case s.Polyadic(diamonds):
                return self._in_order(diamonds, node, names, holds)
        return self._fact(formula, node, names, holds), []

    def _modal(
        self, formula: s.Diamond | s.Box, node: int, names: Bindings, holds: bool
    ) -> tuple[str, list[Reason]]:
        reached = self._checker.reached(simplify(formula.path), self._points(node, names)).node
        route = (
            "the sentence has"
            if formula.path is s.ANYWHERE
            else f"from {self.word(node)}, {printed(formula.path)} leads to"
        )
        if not len(reached):
            return f"{route} no word", []
        if holds == isinstance(formula, s.Diamond):
            deciding = reached[self.truths(_pinned(formula.body, names), reached, names) == holds]
            reached = deciding[np.argsort(abs(deciding - node), kind="stable")[:1]]
            verdict = "" if holds else ", a counterexample"
        else:
            verdict = (
                (", and each fits" if holds else ", and none fits") if len(reached) > 1 else ""
            )
        shown = reached[:_CASES_SHOWN].tolist()
        words = ", ".join(map(self.word, shown)) + f" and {len(reached) - len(shown)} more" * (
            len(reached) > len(shown)
        )
        reasons = [
            self.why(formula.body, other, names) for other in shown if formula.body is not s.TRUE
        ]
        return f"{route} {words}{verdict}", reasons

    def _in_order(
        self, parts: tuple[s.Diamond, ...], node: int, names: Bindings, holds: bool
    ) -> tuple[str, list[Reason]]:
        if not holds:
            if self._holds(s.And(parts), node, names):
                return (
                    "each path leads to a word that fits, but to no different words in this order",
                    [self.why(s.And(parts), node, names)],
                )
            return "one of the paths leads to no word that fits", [
                self.why(s.And(parts), node, names)
            ]
        numbered = (s.Diamond(part.path, s.Bind(str(n), part.body)) for n, part in enumerate(parts))
        way = self._way(s.Polyadic(tuple(numbered)), node, names)
        words = [way[str(n)] for n in range(len(parts))]
        reasons = [
            self.why(part.body, other, names)
            for part, other in zip(parts, words, strict=True)
            if part.body is not s.TRUE
        ]
        return f"{', '.join(map(self.word, words))} stand in this order", reasons

    def _fact(self, formula: s.Formula, node: int, names: Bindings, holds: bool) -> str:
        match formula:
            case s.Truth():
                return "always true" if holds else "never true"
            case s.Flag(key):
                return f"{self.word(node)} {_FLAGS[key][not holds]}"
            case s.Name(name):
                return f"this is {self.word(node)}, and {name} is {self.word(names[name])}"
        sides = (
            side
            for child in formula.children
            for side in (child.children if isinstance(child, s.Sum) else [child])
        )
        return (
            ", and ".join(
                self._value(side, node, names)
                for side in sides
                if isinstance(side, s.Attribute | s.Count)
            )
            or "by arithmetic"
        )

    def _value(self, term: s.Attribute | s.Count, node: int, names: Bindings) -> str:
        points = self._points(node, names)
        if isinstance(term, s.Count):
            return f"{printed(term)} is {self._checker.numbers(simplify(term), points)[0]:.0f}"
        owner = int(terms.located(self._checker, term, points)[0])
        key = printed(s.Attribute(term.key))
        if owner == self._checker.graph.nowhere:
            return f"there is no word for {printed(term)}"
        (value,) = terms.text(self._checker, term, points).optional_texts()
        return f"{self.word(owner)} has " + (f"no {key}" if value is None else f"{key} {value}")


def _pinned(formula: s.Formula, names: Bindings) -> s.Formula:
    """Where the formula would bind one of these names, it tests for that word instead."""
    if names.keys().isdisjoint(formula.binds):
        return formula
    inner = rebuilt(
        formula, lambda part: _pinned(part, names) if isinstance(part, s.Formula) else part
    )
    return (
        s.And((s.Name(inner.name), inner.body))
        if isinstance(inner, s.Bind) and inner.name in names
        else inner
    )


@recursive
def subformulas(formula: s.Formula) -> list[s.Formula]:
    """Each after its parts. A definition stays closed unless it is the whole formula."""
    found: dict[s.Formula, None] = {}

    def visit(node: s.Node) -> None:
        if node in found or node is s.TRUE:
            return
        for child in node.children if node is formula or not isinstance(node, s.Defined) else ():
            visit(child)
        if isinstance(node, s.Formula) and not (isinstance(node, s.Bind) and node.body is s.TRUE):
            found[node] = None

    visit(formula)
    return list(found) or [formula]
