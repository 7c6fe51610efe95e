"""Tells when two nodes of a request must be different words anyway.

Grew keeps its nodes apart by default. A formula has to say so, and is both easier to read and
faster where it need not.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from arcwise.logic.language.grew import clauses as c
from arcwise.logic.language.grew.edges import ANY_LABEL
from arcwise.logic.language.grew.scope import KnownEdge
from arcwise.treebank.universal import main_type

_ORDERS = ("<", "<<", ">", ">>")


class Distinctness:
    """What the clauses that hold at some place in a request say about its nodes."""

    def __init__(self, clauses: Iterable[c.Clause], edges: Iterable[KnownEdge]) -> None:
        self._ordered: set[frozenset[str]] = set()
        # For each node and feature, the values that it may have.
        self._values: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)
        self._heads: dict[str, str] = {}
        for clause in clauses:
            self._note(clause)
        for edge in edges:
            self._note_edge(edge)

    def _note(self, clause: c.Clause) -> None:
        match clause:
            case c.Relation(left, sign, right) if sign in _ORDERS:
                self._ordered.add(frozenset([left, right]))
            case c.Comparison(left, "<" | ">" | "<>", right) if left.feature == right.feature:
                self._ordered.add(frozenset([left.owner, right.owner]))
            case c.Node(name, (tests,)):
                for test in tests:
                    texts = {value for value in test.values if isinstance(value, str)}
                    if test.operator == "=" and len(texts) == len(test.values):
                        self._values[name][test.feature] = texts

    def _note_edge(self, edge: KnownEdge) -> None:
        basic = edge.labels.basic
        if edge.labels.enhanced or basic is None:
            return
        self._heads[edge.target] = edge.source
        if basic is not ANY_LABEL:
            labels = basic.exact | basic.families
            # No feature has a space in its name.
            self._values[edge.target]["basic label"] = set(map(main_type, labels))

    def is_certain(self, one: str, other: str) -> bool:
        """Whether the two differ, in any data."""
        if {one, other} in self._ordered:
            return True
        mine = self._values[one]
        theirs = self._values[other]
        return any(mine[feature].isdisjoint(theirs[feature]) for feature in mine.keys() & theirs)

    def steps_apart(self, one: str, other: str) -> int | None:
        """How many basic arcs lead down from either to the other. Without a cycle, they differ."""
        for lower, upper in ((one, other), (other, one)):
            for steps, ancestor in enumerate(self._ancestors(lower), 1):
                if ancestor == upper:
                    return steps
        return None

    def _ancestors(self, node: str) -> Iterator[str]:
        # The bound is for a request that has a cycle.
        for _ in self._heads:
            if node not in self._heads:
                return
            node = self._heads[node]
            yield node
