"""Why a formula holds at a word, or why not. Every verdict is the checker's."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from arcwise.logic.checker import terms
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.tables import MATCH, Points
from arcwise.logic.language import syntax as s
from arcwise.logic.language.printer import printed
from arcwise.logic.language.recursion import recursive
from arcwise.logic.language.simplify import kept_within, rebuilt, simplify
from arcwise.treebank.arrays import Ints, Mask

Bindings = dict[str, int]
_CASES_SHOWN = 4
# For each flag, these say that it holds and that it fails.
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
    """A verdict on one formula at one word, and the verdicts that it rests on."""

    holds: bool
    text: str
    parts: tuple["Reason", ...] = ()

    def lines(self, depth: int = 0) -> Iterator[tuple[int, bool, str]]:
        """The depth, the verdict and the text of this reason and of each below it."""
        yield depth, self.holds, self.text
        for part in self.parts:
            yield from part.lines(depth + 1)


# An account is what to say of a formula, and the reasons below it.
_Account = tuple[str, list[Reason]]


class Explainer:
    """Explains formulas as they were written, and not as they are simplified.

    Args:
        checker: The checker of the word's shard.
        focus: The word that is asked about. Among several ways, the one nearest to it is shown.

    Attributes:
        bindings: The word that each name has stood for in the explanation.
    """

    def __init__(self, checker: Checker, focus: int) -> None:
        self._checker = checker
        self._focus = focus
        self.bindings: Bindings = {}

    def truths(self, formula: s.Formula, nodes: Ints, names: Bindings) -> Mask:
        """Whether the formula holds at each of the nodes, with the same names at all."""
        return self._checker.holds(simplify(formula), self._points(nodes, names))

    def word(self, node: int) -> str:
        """How an explanation refers to a word: `ferry (3)`."""
        if node >= self._checker.graph.nowhere:
            return "nothing" if node == self._checker.graph.nowhere else "an arc"
        row = np.array([node])
        (form,) = self._checker.attributes.text("form").take(row).texts()
        (word_id,) = self._checker.attributes.text("id").take(row).texts()
        return f"{form} ({word_id})"

    @recursive
    def why(self, formula: s.Formula, node: int, names: Bindings) -> Reason:
        """Why the formula holds or fails at the node, given these names."""
        holds = self._holds(formula, node, names)
        if holds:
            names = self._way(formula, node, names)
        self.bindings = names | self.bindings
        text, parts = self._account(formula, node, names, holds)
        return Reason(holds, f"{printed(formula)}: {text}", tuple(parts))

    # Asking the checker

    def _points(self, nodes: Ints | int, names: Bindings) -> Points:
        here = np.atleast_1d(nodes)
        named = names | {MATCH: self._focus}
        return Points(here, {name: np.full(len(here), node) for name, node in named.items()})

    def _holds(self, formula: s.Formula, node: int, names: Bindings) -> bool:
        return bool(self.truths(_pinned(formula, names), np.array([node]), names)[0])

    def _way(self, formula: s.Formula, node: int, names: Bindings) -> Bindings:
        """These names, and those of the nearest way in which the formula holds."""
        core = simplify(_pinned(formula, names))
        points = self._points(node, names)
        ways = self._checker.ways(core, points, keep=s.NO_NAMES, shown=frozenset(core.binds))
        return names | {name: int(nodes[0]) for name, nodes in ways.names.items()}

    # Formulas with parts

    def _reasons(self, formulas: Iterable[s.Formula], node: int, names: Bindings) -> list[Reason]:
        return [self.why(formula, node, names) for formula in formulas]

    def _account(self, formula: s.Formula, node: int, names: Bindings, holds: bool) -> _Account:
        word = self.word(node)
        match formula:
            case s.And(parts) if holds:
                return f"every part holds at {word}", self._reasons(parts, node, names)
            case s.And(parts):
                return self._failed_conjunction(parts, node, names)
            case s.Or(parts):
                return self._disjunction(parts, node, names, holds)
            case s.Not(body):
                verdict = "fails" if holds else "holds"
                return f"what it denies {verdict} at {word}", [self.why(body, node, names)]
            case s.Implies():
                return self._implication(formula, node, names, holds)
            case s.Iff(left, right):
                verdict = "agree" if holds else "differ"
                reasons = self._reasons([left, right], node, names)
                return f"the two sides {verdict} at {word}", reasons
            case s.Maybe(body):
                return "it holds whether this does or not", [self.why(body, node, names)]
            case s.At(name) if names[name] == self._checker.graph.nowhere:
                return f"{name} stands for no word", []
            case s.Bind(name, s.TRUE):
                return f"{name} is {word}", []
            case s.Bind(name, body):
                return f"{name} is {word}", [self.why(body, node, names | {name: node})]
            case s.At(name, body):
                return f"{name} is {self.word(names[name])}", [self.why(body, names[name], names)]
            case s.Defined(_, body):
                # The names within a definition are its own.
                outer_bindings = self.bindings
                reason = self.why(body, node, {name: names[name] for name in body.free})
                self.bindings = outer_bindings
                return "by its definition", [reason]
            case s.Diamond() | s.Box():
                return self._modal(formula, node, names, holds)
            case s.Polyadic(diamonds) if holds:
                return self._in_order(diamonds, node, names)
            case s.Polyadic(diamonds):
                return self._not_in_order(diamonds, node, names)
        return self._fact(formula, node, names, holds), []

    def _failed_conjunction(
        self, parts: tuple[s.Formula, ...], node: int, names: Bindings
    ) -> _Account:
        """Blames the first part that cannot be met together with those before it."""
        met = 0
        while self._holds(s.And(parts[: met + 1]), node, names):
            met += 1
        failing = parts[met]
        way = self._way(s.And(parts[:met]), node, names)
        choices = [
            f"{name} = {self.word(chosen)}"
            for name, chosen in way.items()
            if name not in names and name in failing.free
        ]
        text = f"part {met + 1} fails at {self.word(node)}"
        if choices:
            text += f", with {' and '.join(choices)}"
            text += " or any other choice that meets the parts before"
        return text, [self.why(failing, node, way)]

    def _disjunction(
        self, parts: tuple[s.Formula, ...], node: int, names: Bindings, holds: bool
    ) -> _Account:
        """Shows the first part that holds, or else all."""
        true_parts = [part for part in parts if self._holds(part, node, names)]
        shown = true_parts[:1] or parts
        subject = "this part" if holds else "no part"
        return f"{subject} holds at {self.word(node)}", self._reasons(shown, node, names)

    def _implication(self, formula: s.Implies, node: int, names: Bindings, holds: bool) -> _Account:
        condition = formula.condition
        if not self._holds(condition, node, names):
            text = f"the condition fails at {self.word(node)}, so nothing is asked"
            return text, [self.why(condition, node, names)]
        if holds:
            text = "the consequence holds in every case, such as"
            way = self._way(condition, node, names)
        else:
            text = "here is a counterexample"
            way = self._way(s.And((condition, s.Not(formula.consequence))), node, names)
        return text, self._reasons([condition, formula.consequence], node, way)

    def _modal(
        self, formula: s.Diamond | s.Box, node: int, names: Bindings, holds: bool
    ) -> _Account:
        """Shows the nearest word that settles the matter, or else the first few of all."""
        reached = self._checker.reached(simplify(formula.path), self._points(node, names)).node
        if formula.path is s.ANYWHERE:
            route = "the sentence has"
        else:
            route = f"from {self.word(node)}, {printed(formula.path)} leads to"
        if not len(reached):
            return f"{route} no word", []

        verdict = ""
        # One word is enough to make a diamond true, or a box false.
        if holds == isinstance(formula, s.Diamond):
            fits = self.truths(_pinned(formula.body, names), reached, names)
            deciding = reached[fits == holds]
            nearest_first = np.argsort(abs(deciding - node), kind="stable")
            reached = deciding[nearest_first[:1]]
            if not holds:
                verdict = ", a counterexample"
        elif len(reached) > 1:
            verdict = ", and each fits" if holds else ", and none fits"

        shown = reached[:_CASES_SHOWN].tolist()
        words = ", ".join(map(self.word, shown))
        if len(reached) > len(shown):
            words += f" and {len(reached) - len(shown)} more"
        reasons = []
        if formula.body is not s.TRUE:
            reasons = [self.why(formula.body, other, names) for other in shown]
        return f"{route} {words}{verdict}", reasons

    def _in_order(self, parts: tuple[s.Diamond, ...], node: int, names: Bindings) -> _Account:
        # Naming each part's word makes the checker say which it is.
        labels = [str(number) for number in range(len(parts))]
        labelled = tuple(
            s.Diamond(part.path, s.Bind(label, part.body))
            for label, part in zip(labels, parts, strict=True)
        )
        way = self._way(s.Polyadic(labelled), node, names)
        words = [way[label] for label in labels]
        reasons = [
            self.why(part.body, other, names)
            for part, other in zip(parts, words, strict=True)
            if part.body is not s.TRUE
        ]
        return f"{', '.join(map(self.word, words))} stand in this order", reasons

    def _not_in_order(self, parts: tuple[s.Diamond, ...], node: int, names: Bindings) -> _Account:
        in_any_order = self.why(s.And(parts), node, names)
        if in_any_order.holds:
            text = "each path leads to a word that fits, but to no different words in this order"
        else:
            text = "one of the paths leads to no word that fits"
        return text, [in_any_order]

    # Formulas without parts

    def _fact(self, formula: s.Formula, node: int, names: Bindings, holds: bool) -> str:
        match formula:
            case s.Truth():
                return "always true" if holds else "never true"
            case s.Flag(key):
                if_true, if_false = _FLAGS[key]
                return f"{self.word(node)} {if_true if holds else if_false}"
            case s.Name(name):
                return f"this is {self.word(node)}, and {name} is {self.word(names[name])}"
            case s.NamedArc():
                return "there is such an arc" if holds else "there is no such arc"
        values = [self._value(term, node, names) for term in _variable_terms(formula)]
        return ", and ".join(values) or "by arithmetic"

    def _value(self, term: s.Term, node: int, names: Bindings) -> str:
        points = self._points(node, names)
        if not isinstance(term, s.Attribute):
            (result,) = self._checker.texts(simplify(term), points).optional_texts()
            return f"{printed(term)} is {'absent' if result is None else result}"
        owner = int(terms.located(self._checker, term, points)[0])
        if owner == self._checker.graph.nowhere:
            return f"there is no word for {printed(term)}"
        key = printed(s.Attribute(term.key))
        (value,) = terms.text(self._checker, term, points).optional_texts()
        if value is None:
            return f"{self.word(owner)} has no {key}"
        return f"{self.word(owner)} has {key} {value}"


def _variable_terms(test: s.Formula) -> list[s.Term]:
    """The values that a test reads, from left to right."""
    operands: list[s.Node] = []
    for side in test.children:
        if isinstance(side, s.Sum):
            operands += side.children
        else:
            operands.append(side)
    terms = [operand for operand in operands if isinstance(operand, s.Term)]
    return [term for term in terms if not isinstance(term, s.Number | s.Literal)]


def _pinned(formula: s.Formula, names: Bindings) -> s.Formula:
    """Where the formula would bind one of these names, it tests for that word instead."""
    if names.keys().isdisjoint(formula.binds):
        return formula

    def pinned_part(part: s.Node) -> s.Node:
        return _pinned(part, names) if isinstance(part, s.Formula) else part

    pinned = rebuilt(formula, pinned_part)
    if isinstance(pinned, s.Bind) and pinned.name in names:
        return s.And((s.Name(pinned.name), pinned.body))
    if isinstance(pinned, s.Or):
        return kept_within(pinned, names.keys())
    return pinned


@recursive
def subformulas(formula: s.Formula) -> list[s.Formula]:
    """Each after its parts. A definition stays closed unless it is the whole formula."""
    found: dict[s.Formula, None] = {}

    def visit(node: s.Node) -> None:
        if node in found or node is s.TRUE:
            return
        if node is formula or not isinstance(node, s.Defined):
            for child in node.children:
                visit(child)
        only_names_a_word = isinstance(node, s.Bind) and node.body is s.TRUE
        if isinstance(node, s.Formula) and not only_names_a_word:
            found[node] = None

    visit(formula)
    return list(found) or [formula]
