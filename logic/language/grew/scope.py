"""What the names of a request stand for at one place in it, and so what its constraints mean."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.grew import clauses as c
from arcwise.logic.language.grew import edges, features
from arcwise.logic.language.grew.features import Value, all_of, any_of
from arcwise.logic.language.grew.reading import Reader
from arcwise.logic.language.simplify import negation
from arcwise.treebank.spelling import did_you_mean

_IS_CYCLIC = s.Diamond(
    s.ANYWHERE, s.Bind("on_cycle", s.Diamond(s.Repeat(s.CHILD, 1, None), s.Name("on_cycle")))
)
# An empty node has no basic arc, so to Grew it is the root of another tree.
_SHAPES: dict[str, s.Formula] = {
    "cyclic": s.Not(s.Not(_IS_CYCLIC)),
    "forest": s.Not(_IS_CYCLIC),
    "tree": s.Box(s.ALL_NODES, s.Present(s.Attribute("depth"))),
    "projective": s.Not(s.Diamond(s.ANYWHERE, s.Flag("nonprojective"))),
}
_MIRRORED = {">": "<", ">>": "<<"}


class KnownEdge(NamedTuple):
    """An edge of the request. It has an `arc` name in the formula unless its ends settle it."""

    source: str
    target: str
    labels: edges.Labels
    arc: str | None


@dataclass(frozen=True)
class Scope:
    """The nodes and edges that are in reach, by their names in the request.

    Attributes:
        reader: That of the text, for errors.
        splits_deep: Whether `@` in a label starts its `deep` feature.
        trusts_data: Whether to leave out what only unusual data calls for: a cycle, an ordinary
            relation below node 0, `root` below a word, or an item of MISC with no `=`.
        nodes: Each node's name in the formula.
        at_0: The nodes that are taken to be node 0.
        edges: The edges that have names.
    """

    reader: Reader
    splits_deep: bool
    trusts_data: bool
    nodes: Mapping[str, str] = field(default_factory=dict)
    at_0: frozenset[str] = frozenset()
    edges: Mapping[str, KnownEdge] = field(default_factory=dict)

    def with_node_0(self, names: frozenset[str]) -> "Scope":
        return replace(self, at_0=self.at_0 | names)

    def read_by(self, reader: Reader) -> "Scope":
        """The same names, for another text."""
        return replace(self, reader=reader)

    def require_node(self, token: Token) -> str:
        if token not in self.nodes:
            hint = did_you_mean(token, self.nodes) or f"; declare it, as in {token} []"
            raise self.reader.error(f"there is no node {token}{hint}", token)
        return str(token)

    # Values

    def value(self, field: c.Field) -> Value:
        owner, feature, token = field
        if owner in self.nodes:
            return self.of_node(owner, feature)
        if owner in self.edges:
            return self.of_edge(self.edges[owner], feature, token)
        if owner == c.META:
            return Value(s.Attribute("sent.id" if feature == "sent_id" else f"sent.{feature}"))
        hint = did_you_mean(owner, [*self.nodes, *self.edges])
        hint = hint or (
            f"; declare it, as in {owner} []; "
            "a lexicon cannot be translated, but a formula can say `in file(…)`"
        )
        raise self.reader.error(f"there is no node or edge {owner}{hint}", token)

    def of_node(self, node: str, feature: str) -> Value:
        if node in self.at_0:
            return features.of_node_0(feature)
        return features.of_word(self.nodes[node], feature, trusts_misc=self.trusts_data)

    def of_edge(self, edge: KnownEdge, feature: str, token: Token) -> Value:
        if feature in ("length", "delta"):
            return Value(self.distance(feature, edge.source, edge.target))
        if feature not in edges.FEATURES:
            raise self.reader.refusal(f"the edge feature {feature}", token)
        label: s.Term = s.Attribute("deprel", self.nodes[edge.target])
        relation = label
        if edge.arc:
            label = s.ArcLabel(edge.arc, shows_layer=True)
            relation = s.ArcLabel(edge.arc, shows_layer=False)
        return edges.feature_of_label(label, relation, feature, self.splits_deep)

    def position(self, node: str) -> s.Term:
        """Grew counts empty nodes among the positions."""
        if node in self.at_0:
            return s.Number(0)
        return s.Call("position", (s.Attribute("", self.nodes[node]),))

    def distance(self, measure: str, left: str, right: str) -> s.Term:
        delta = s.Sum((self.position(right),), (self.position(left),))
        return delta if measure == "delta" else s.Call("abs", (delta,))

    # Conditions

    def condition(self, clause: c.Clause) -> s.Formula:
        """The meaning of any clause but an edge, `<` or `->>`, which are paths."""
        match clause:
            case c.Node(name, alternatives):
                return any_of(self._passing(name, tests) for tests in alternatives)
            case c.Constraint(c.Field(c.GLOBAL, shape, token), test) if c.GLOBAL not in self.nodes:
                holds = self._shape(shape, token)
                return negation(holds) if test.operator == c.ABSENT else holds
            case c.Constraint(field, test):
                return self.tested(self.value(field), test)
            case c.Comparison(left, operator, right):
                return features.compared(self.value(left), operator, self.value(right))
            case c.Distance(measure, left, right, operator, number):
                distance = self.distance(measure, self.require_node(left), self.require_node(right))
                return s.Compare(distance, operator.replace("<>", "!="), s.Number(number))
        assert isinstance(clause, c.Relation)
        return self._placed(*in_order(clause))

    def tested(self, value: Value, test: c.Test) -> s.Formula:
        if test.operator not in ("=", "<>", c.PRESENT, c.ABSENT):
            self.reader.number(test.token.update(value=str(test.values[0])))
        return features.passing(value, test)

    def _passing(self, node: str, tests: tuple[c.Test, ...]) -> s.Formula:
        values = (self.of_node(node, test.feature) for test in tests)
        return all_of(map(self.tested, values, tests))

    def _shape(self, name: str, token: Token) -> s.Formula:
        shape = name.removeprefix("is_").removeprefix("not_")
        if shape not in _SHAPES or not name.startswith("is_"):
            raise self.reader.refusal(f"the global constraint {name}", token)
        return negation(_SHAPES[shape]) if name.startswith("is_not_") else _SHAPES[shape]

    def _placed(self, left: Token, sign: str, right: Token) -> s.Formula:
        if right not in self.edges and sign == "<<":
            return self.precedes(self.require_node(left), self.require_node(right))
        if right not in self.edges or (left not in self.edges and sign != "<<"):
            raise self.reader.error(f"{sign} stands between the names of two edges", left)
        outer = self.edges[right]
        if left not in self.edges:
            return self._is_within(self.require_node(left), outer)
        inner = self.edges[left]
        if sign == "><":
            pairs = [(inner.source, inner.target), (inner.target, inner.source)]
            return any_of(
                all_of([self._is_within(one, outer), self._is_outside(other, outer)])
                for one, other in pairs
            )
        start, end = self._span(inner)
        outer_start, outer_end = self._span(outer)
        if sign == "<>":
            return s.Or((s.Compare(end, "<=", outer_start), s.Compare(outer_end, "<=", start)))
        is_smaller = s.Or((s.Compare(outer_start, "<", start), s.Compare(end, "<", outer_end)))
        return all_of(
            [s.Compare(outer_start, "<=", start), s.Compare(end, "<=", outer_end), is_smaller]
        )

    def precedes(self, first: str, second: str) -> s.Formula:
        if second in self.at_0 or first in self.at_0:
            return s.Truth(second not in self.at_0)
        return s.Compare(self._id(first), "<", self._id(second))

    def _is_within(self, node: str, edge: KnownEdge) -> s.Formula:
        ends = [(edge.source, edge.target), (edge.target, edge.source)]
        return any_of(
            all_of([self.precedes(start, node), self.precedes(node, end)]) for start, end in ends
        )

    def _is_outside(self, node: str, edge: KnownEdge) -> s.Formula:
        is_before = all_of(self.precedes(node, end) for end in (edge.source, edge.target))
        is_after = all_of(self.precedes(end, node) for end in (edge.source, edge.target))
        return any_of([is_before, is_after])

    def _span(self, edge: KnownEdge) -> tuple[s.Term, s.Term]:
        ends = self._id(edge.source), self._id(edge.target)
        return s.Call("min", ends), s.Call("max", ends)

    def _id(self, node: str) -> s.Term:
        return s.Number(0) if node in self.at_0 else s.Attribute("id", self.nodes[node])


def in_order(relation: c.Relation) -> c.Relation:
    """The same relation with no `>` or `>>`."""
    left, sign, right = relation
    if sign in _MIRRORED:
        return c.Relation(right, _MIRRORED[sign], left)
    return relation
