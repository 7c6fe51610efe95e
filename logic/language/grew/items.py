"""Translates one item of a request: its `pattern`, or a `with` or `without`.

Formulas have no node 0, so an item has a case for each choice of its nodes that could be that node.
A name then stands for no word.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations

from arcwise.logic.language import syntax as s
from arcwise.logic.language.grew import clauses as c
from arcwise.logic.language.grew.distinctness import Distinctness
from arcwise.logic.language.grew.edges import Labels
from arcwise.logic.language.grew.features import NODE_0_FORM, any_of, exactly
from arcwise.logic.language.grew.nesting import Link, Nesting
from arcwise.logic.language.grew.scope import KnownEdge, Scope, in_order
from arcwise.logic.language.keywords import UNFIT_AS_NAMES
from arcwise.logic.language.simplify import conjuncts
from arcwise.treebank import limits
from arcwise.treebank.errors import LimitError

_ANY_EDGE = Labels()
_ROOT_EDGE = Labels(exactly(["root"]), None)
_DOWN = s.Repeat(_ANY_EDGE.path(upward=False), 0, None)
_UP = s.Repeat(_ANY_EDGE.path(upward=True), 0, None)
_IS_OWN_HEAD = s.Compare(s.Attribute("distance"), "=", s.Number(0))
_IS_CUT_OFF = s.Not(s.Or((s.Flag("empty"), s.Present(s.Attribute("depth")))))


class Context:
    """What the items of one translation share.

    Args:
        tags: The tags that the request tests for, which would be ambiguous as names.

    Attributes:
        faults: Formulas that hold at some node of any tree that the translation was wrong to trust.
    """

    def __init__(self, tags: Collection[str]) -> None:
        self.faults: list[s.Formula] = []
        self._unfit = UNFIT_AS_NAMES.union(tags)

    def name_for(self, written: str, taken: Collection[str]) -> str:
        """A name that a formula can have, as close as may be to the request's."""
        name = re.sub(r"\W", "_", written)
        if name[0].isdigit():
            name = f"_{name}"
        while name in self._unfit or name in taken:
            name += "_"
        return name


class Item:
    """Some clauses, within those of the items around them.

    Args:
        clauses: Its own.
        context: That of the translation.
        outer: The item around it, or for the pattern only a scope with no names.

    Attributes:
        scope: The names in reach, with no node of its own taken to be node 0.
        nodes: The nodes that it declares.
    """

    def __init__(
        self, clauses: Sequence[c.Clause], context: Context, outer: "Item | Scope"
    ) -> None:
        self._context = context
        self._outer = outer if isinstance(outer, Item) else None
        scope = outer.scope if isinstance(outer, Item) else outer
        # To Grew, an edge with no name that is written twice is one edge.
        unique = {_identity(clause): clause for clause in clauses}.values()
        self._wildcards = [clause for clause in unique if _has_wildcard(clause)]
        self._clauses = tuple(clause for clause in unique if not _has_wildcard(clause))
        self.nodes = [name for name in c.declared_nodes(tuple(unique)) if name not in scope.nodes]
        if len(self.nodes) > limits.REQUEST_NODES:
            raise LimitError(f"an item of a request may have {limits.REQUEST_NODES} nodes at most")

        self._taken: set[str] = set(self._outer._taken) if self._outer else set()
        names = {**scope.nodes, **{node: self._new_name(node) for node in self.nodes}}
        self._edges: list[KnownEdge] = []
        named_edges = dict(scope.edges)
        self._folded: list[c.Clause] = []
        for clause in self._clauses:
            if isinstance(clause, c.Edge):
                self._edges.append(self._known_edge(clause, scope.splits_deep))
                if clause.name:
                    named_edges[clause.name] = self._edges[-1]
        self.scope: Scope = replace(scope, nodes=names, edges=named_edges)

        around = [self._outer] if self._outer else []
        self._distinctness = Distinctness(
            chain.from_iterable(item._clauses for item in [*around, self]),
            chain.from_iterable(item._edges for item in [*around, self]),
        )

    def _new_name(self, written: str) -> str:
        name = self._context.name_for(written, self._taken)
        self._taken.add(name)
        return name

    def _known_edge(self, edge: c.Edge, splits_deep: bool) -> KnownEdge:
        # `e.label = obj` narrows the search as much as a label on the arrow does.
        constraints = [
            clause
            for clause in self._clauses
            if isinstance(clause, c.Constraint) and clause.field.owner == edge.name
        ]
        self._folded += constraints
        labels = Labels.passing([*edge.tests, *(each.test for each in constraints)], splits_deep)
        counts_each = self._outer is None and labels.may_be_several
        arc = None
        if labels.enhanced and (counts_each or labels.further or edge.name):
            arc = s.ARC_MARK + self._new_name(edge.name or f"e{len(self._edges) + 1}")
        return KnownEdge(edge.source, edge.target, labels, arc)

    @property
    def arcs(self) -> list[str]:
        """The names that its edges have in the formula."""
        return [edge.arc for edge in self._edges if edge.arc]

    def cases(self, outer_at_0: frozenset[str] = frozenset()) -> Iterator[Scope]:
        """A scope for each choice of its nodes to be node 0, starting with none."""
        around = self.scope.with_node_0(outer_at_0)
        is_free = not any(map(c.is_injective, outer_at_0))
        injective = [{node} for node in self.nodes if c.is_injective(node) and is_free]
        others = [node for node in self.nodes if not c.is_injective(node)]
        if len(others) > limits.REQUEST_FREE_NODES:
            raise LimitError(f"an item may have {limits.REQUEST_FREE_NODES} nodes with $ at most")
        for one in [set[str](), *injective]:
            for count in range(len(others) + 1):
                for several in combinations(others, count):
                    yield around.with_node_0(frozenset(one.union(several)))

    def nesting(self, scope: Scope, filters: Sequence[s.Formula] = ()) -> Nesting | None:
        """The item in one of its cases, or None if that is plainly impossible."""
        conditions: list[s.Formula] = []
        links: list[Link] = []
        for clause in self._clauses:
            if not isinstance(clause, c.Edge) and clause not in self._folded:
                self._add_clause(clause, scope, conditions, links)
        for edge in self._edges:
            self._add_edge(edge, scope, conditions, links)
        wildcards = [self._wildcard(edge, scope) for edge in self._wildcards]
        if s.FALSE in chain(conditions, wildcards, filters) or self._is_needless(scope):
            return None

        conditions = [*conditions, *self._differences(scope)]
        conditions = [part for each in conditions for part in conjuncts(each) if part is not s.TRUE]
        links.sort(key=lambda link: link.forth is _DOWN)
        own = [scope.nodes[node] for node in self.nodes if node not in scope.at_0]
        known = self._taken.difference(own).union(self._outer.arcs if self._outer else ())
        basic = [edge for edge in self._edges if not edge.labels.enhanced]
        words = {scope.nodes[end] for edge in basic for end in (edge.source, edge.target)}
        return Nesting(own, words, known, links, conditions, [*wildcards, *filters])

    def as_filter(self, outer_at_0: frozenset[str]) -> s.Formula:
        """Holds if the item can be met. It binds no name, and so does not multiply ways."""
        nestings = map(self.nesting, self.cases(outer_at_0))
        formula = any_of(nesting.anywhere() for nesting in nestings if nesting)
        has_names = any(node.binds for node in formula.walk())
        return s.Not(s.Not(formula)) if has_names else formula

    def _add_clause(
        self, clause: c.Clause, scope: Scope, conditions: list[s.Formula], links: list[Link]
    ) -> None:
        if not isinstance(clause, c.Relation) or clause.sign not in ("<", ">", "->>"):
            conditions.append(scope.condition(clause))
            if isinstance(clause, c.Relation) and clause.sign == "><":
                links += _crossing(scope.edges[clause.left], scope.edges[clause.right], scope)
            return
        left, sign, right = in_order(clause)
        source = scope.nodes[scope.require_node(left)]
        target = scope.nodes[scope.require_node(right)]
        if right in scope.at_0:
            conditions.append(s.Truth(sign == "->>" and left in scope.at_0))
        elif left in scope.at_0 and sign == "<":
            conditions.append(s.Compare(scope.position(right), "=", s.Number(1)))
        elif left in scope.at_0:
            conditions.append(s.At(target, s.Diamond(_UP, _ANY_EDGE.below_node_0())))
        elif sign == "<":
            links.append(Link(source, target, s.NEXT_NODE, s.PREV_NODE))
        else:
            links.append(Link(source, target, _DOWN, _UP))

    def _add_edge(
        self, edge: KnownEdge, scope: Scope, conditions: list[s.Formula], links: list[Link]
    ) -> None:
        source = scope.nodes[edge.source]
        target = scope.nodes[edge.target]
        labels = edge.labels
        if edge.target in scope.at_0:
            conditions.append(s.FALSE)
            return
        if edge.source in scope.at_0:
            conditions.append(s.At(target, labels.below_node_0()))
        else:
            paths = labels.path(upward=False), labels.path(upward=True)
            links.append(Link(source, target, *paths, is_implied=edge.arc is not None))
        if edge.arc:
            head = None if edge.source in scope.at_0 else s.Attribute("", source)
            conditions += [
                s.NamedArc(edge.arc, head, s.Attribute("", target)),
                labels.of_arc(edge.arc),
            ]
        for test in labels.further:
            conditions.append(scope.tested(scope.of_edge(edge, test.feature, test.token), test))

    def _wildcard(self, edge: c.Clause, scope: Scope) -> s.Formula:
        """`X -> *` asks for an edge to any node, just as `with { X -> Y$ }` does."""
        assert isinstance(edge, c.Edge)
        ends = [f"any{len(self._taken)}$" if end == c.WILDCARD else end for end in edge[1:3]]
        inner = Item([c.Edge(None, ends[0], ends[1], edge.tests)], self._context, self)
        return inner.as_filter(scope.at_0)

    def _is_needless(self, scope: Scope) -> bool:
        """Whether only odd data could meet this case, and the translation may leave it out."""
        for clause in self._clauses:
            match clause:
                case c.Node(name, (tests,)) if name not in scope.at_0 and any(map(_is_of_0, tests)):
                    return True
        if not scope.trusts_data:
            return False
        for edge in self._edges:
            if edge.source in scope.at_0 and edge.labels.is_never_at_top:
                self._context.faults.append(edge.labels.below_node_0())
                return True
            if (
                edge.source not in scope.at_0
                and edge.labels == _ROOT_EDGE
                and edge.source in self.nodes
            ):
                self._context.faults.append(s.Diamond(edge.labels.path(upward=False), s.TRUE))
                return True
        return False

    def _differences(self, scope: Scope) -> Iterator[s.Formula]:
        """Says that its nodes differ from one another, and from those around it."""
        words = [node for node in scope.nodes if c.is_injective(node) and node not in scope.at_0]
        for earlier, later in combinations(words, 2):
            if later not in self.nodes or self._distinctness.is_certain(earlier, later):
                continue
            steps = self._distinctness.steps_apart(earlier, later)
            if scope.trusts_data and steps:
                self._context.faults.append(_IS_OWN_HEAD if steps == 1 else _IS_CUT_OFF)
                continue
            yield s.Not(s.At(scope.nodes[later], s.Name(scope.nodes[earlier])))


def _crossing(one: KnownEdge, other: KnownEdge, scope: Scope) -> list[Link]:
    """Between two basic arcs there is a quicker way than to try every word."""
    ends = {one.source, one.target, other.source, other.target}
    if one.labels.enhanced or other.labels.enhanced or not ends.isdisjoint(scope.at_0):
        return []
    targets = scope.nodes[one.target], scope.nodes[other.target]
    return [Link(*targets, s.CROSSING, s.CROSSING, is_implied=True)]


def _identity(clause: c.Clause) -> object:
    """The same for two clauses that are spelt alike. Tokens compare as their text does."""
    return type(clause), clause


def _has_wildcard(clause: c.Clause) -> bool:
    return isinstance(clause, c.Edge) and c.WILDCARD in (clause.source, clause.target)


def _is_of_0(test: c.Test) -> bool:
    return (test.feature, test.operator, test.values) == ("form", "=", (NODE_0_FORM,))
