"""Grew's clustering keys as keys, whose values are spelt as Grew spells its clusters."""

import re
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
from arcwise.logic.language.grew.reading import Reader, field_of
from arcwise.logic.language.grew.scope import Scope
from arcwise.logic.language.grew.translation import Translation
from arcwise.logic.language.key_lists import as_grew_keys
from arcwise.logic.language.keywords import ATTRIBUTES
from arcwise.treebank import limits

# Grew has these attributes of ours too. To it, the others would be features that no word has.
_GREW_COLUMNS = ("form", "lemma", "upos", "xpos", "length")
_UNDEFINED = s.Literal("__undefined__")


class KeyTranslator:
    """Translates the text of one key, for a request that has been translated."""

    def __init__(self, text: Text, translation: Translation) -> None:
        self._reader = Reader(text)
        self._translation = translation

    def key(self) -> Key | None:
        """None if the key is in our own language."""
        keys = as_grew_keys(self._reader.text.content)
        if keys is None or any(map(self._is_ours, keys.find_data("field_key"))):
            self._refuse_renamed_nodes()
            return None
        tree: Any = keys.children[0]
        return Key(self._reader.written(tree), self._term(tree))

    def _is_ours(self, field_key: Any) -> bool:
        """`X.deprel` and `sent.text` look like Grew's keys, but mean something only to us."""
        owner, feature, _ = field_of(field_key.children[0])
        if owner == c.META:
            return False
        scope = self._translation.pattern.scope
        if owner not in scope.nodes and owner not in scope.edges:
            return True
        return feature in ATTRIBUTES and feature not in _GREW_COLUMNS

    def _refuse_renamed_nodes(self) -> None:
        """In our language a node's name such as `head` would silently mean another word."""
        text = self._reader.text
        for node, name in self._translation.pattern.scope.nodes.items():
            mention = re.search(rf"(?<![\w.\"']){re.escape(node)}(?=\.|\s*([,)]|$))", text.content)
            if mention and name != node:
                cause = f"only Grew's own keys know the node {node} by that name; write {name}"
                raise text.error(cause, *mention.span())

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
