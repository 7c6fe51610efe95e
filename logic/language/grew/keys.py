"""Grew's clustering keys as keys, whose values are spelt as Grew spells its clusters."""

from collections.abc import Callable
from typing import Any

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key
from arcwise.logic.language.errors import Text
from arcwise.logic.language.functions import ROOT
from arcwise.logic.language.grew import clauses as c
from arcwise.logic.language.grew.features import all_of
from arcwise.logic.language.grew.items import Item
from arcwise.logic.language.grew.reading import Reader, field_of, parse
from arcwise.logic.language.grew.scope import Scope
from arcwise.logic.language.grew.translation import Translation
from arcwise.treebank import limits

_UNDEFINED = s.Literal("__undefined__")


class KeyTranslator:
    """Translates the keys of one text, for a request that has been translated."""

    def __init__(self, text: Text, translation: Translation) -> None:
        self._reader = Reader(text)
        self._translation = translation

    def keys(self) -> list[Key]:
        trees: list[Any] = parse(self._reader.text, "keys").children
        return [Key(self._reader.written(tree), self._term(tree)) for tree in trees]

    def _term(self, tree: Any) -> s.Term:
        if tree.data != "tuple_key":
            return self._by_case(lambda scope: self._in_case(tree, scope))
        parts: list[s.Term] = []
        for part in tree.children:
            parts += [s.Literal("," if parts else "("), self._term(part)]
        return s.Joined((*parts, s.Literal(")")))

    def _by_case(self, build: Callable[[Scope], s.Term]) -> s.Term:
        """A key may differ where one of its nodes is node 0, which its name's absence shows."""
        translation = self._translation
        scope = translation.pattern.scope.read_by(self._reader)
        usual = build(scope)
        term = usual
        # A case with more such nodes is tested before those that it includes.
        for at_0 in sorted(filter(None, translation.cases), key=len):
            special = build(scope.with_node_0(at_0))
            if special is not usual:
                names = sorted(scope.nodes[node] for node in at_0)
                applies = all_of(s.Not(s.Present(s.Attribute("id", name))) for name in names)
                term = s.Call("if", (applies, special, term))
        return term

    def _in_case(self, tree: Any, scope: Scope) -> s.Term:
        match tree.data, tree.children:
            case "field_key", [first, *others]:
                field = field_of(first)
                fields = [field, *(c.Field(field.owner, str(name), name) for name in others)]
                terms = [scope.value(each).as_term() for each in fields]
                return _first_of(*filter(None, terms), _UNDEFINED)
            case "interval_key", [field, *settings]:
                return self._interval(scope.value(field_of(field)).as_term(), settings, field)
            case "order_key", nodes:
                return _order([scope.require_node(node) for node in nodes], scope)
            case "link_key", [left, sign, right]:
                return _link(scope.require_node(left), sign, scope.require_node(right), scope)
            case "distance", [measure, left, right]:
                return scope.distance(measure, scope.require_node(left), scope.require_node(right))
        whether = Item(
            self._reader.clauses(tree), self._translation.context, self._translation.pattern
        )
        whether.scope = whether.scope.read_by(self._reader)
        return s.Call("if", (whether.as_filter(scope.at_0), s.Literal("Yes"), s.Literal("No")))

    def _interval(self, number: s.Term | None, settings: list[Any], token: Token) -> s.Term:
        given = {str(name): float(value) for name, value in (each.children for each in settings)}
        gap = given.pop("gap", 0)
        if gap <= 0 or set(given) not in (set(), {"min", "max"}):
            raise self._reader.error("write [gap=10], or [gap=10, min=0, max=100]", token)
        bounds = [gap]
        if given:
            count = int((given["max"] - given["min"]) / gap)
            if not 0 < count <= limits.INTERVALS:
                raise self._reader.error(f"there may be 1 to {limits.INTERVALS:,} intervals", token)
            bounds = sorted(
                {given["min"] + step * gap for step in range(count + 1)} | {given["max"]}
            )
        if number is None:
            return _UNDEFINED
        interval = s.Call("interval", (number, *map(s.Number, bounds)))
        return _first_of(
            s.Call("replace", (interval, s.Pattern(r"\)"), s.Literal("["))), _UNDEFINED
        )


def _first_of(*terms: s.Term) -> s.Term:
    return terms[0] if len(terms) == 1 else s.Call("else", terms)


def _order(nodes: list[str], scope: Scope) -> s.Term:
    """Such as `S << V << O`."""
    words = [s.Attribute("", scope.nodes[node]) for node in nodes if node not in scope.at_0]
    first = [s.Literal(f"{node} << ") for node in nodes if node in scope.at_0]
    order = s.Call("precedence", tuple(words))
    return s.Joined((*first, order)) if first else order


def _link(left: str, sign: str, right: str, scope: Scope) -> s.Term:
    """The label of the one edge between two nodes, `__none__` or `__multi__`."""
    labels = _labels(left, right, scope)
    if sign == "<->":
        back = s.Call("replace", (_labels(right, left, scope), s.Pattern("^"), s.Literal("-")))
        is_both = all_of(s.ValueTest(term, "=", s.TRUE) for term in (labels, back))
        labels = s.Call("if", (is_both, s.Literal("|"), _first_of(labels, back)))
    several = s.Call("replace", (labels, s.Pattern(r"^.*\|.*$"), s.Literal("__multi__")))
    return _first_of(several, s.Literal("__none__"))


def _labels(source: str, target: str, scope: Scope) -> s.Term:
    """A name that stands for no word has no arcs, which is right for node 0 as a target."""
    head = ROOT if source in scope.at_0 else s.Attribute("", scope.nodes[source])
    return s.Call("arcs", (head, s.Attribute("", scope.nodes[target])))
