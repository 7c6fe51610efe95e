"""What a request says, as data. Each part keeps the token at which an error would point."""

from typing import NamedTuple

from lark import Token

from arcwise.logic.language import syntax as s

# These stand where a node's name does, in `meta.text` and `global.is_tree`.
META = "meta"
GLOBAL = "global"
# This stands for any node at one end of an edge.
WILDCARD = "*"
# The operators of a test that has no value.
PRESENT = "present"
ABSENT = "absent"


class Field(NamedTuple):
    """`X.lemma`: a feature of a node, of an edge or of the sentence."""

    owner: str
    feature: str
    token: Token


class Test(NamedTuple):
    """`feature = a|b`, or the like. The operator is a sign, PRESENT or ABSENT."""

    feature: str
    operator: str
    values: tuple[str | s.Pattern, ...]
    token: Token


class Node(NamedTuple):
    """`X [a, b]|[c]`: the node passes all the tests of some alternative."""

    name: str
    alternatives: tuple[tuple[Test, ...], ...]


class Edge(NamedTuple):
    """`e: X -[label]-> Y`. A plain label is a test of the feature `label`."""

    name: str | None
    source: str
    target: str
    tests: tuple[Test, ...]


class Constraint(NamedTuple):
    """`X.lemma = be`: a test of one field."""

    field: Field
    test: Test


class Comparison(NamedTuple):
    """`X.lemma = Y.lemma`."""

    left: Field
    operator: str
    right: Field


class Relation(NamedTuple):
    """`X << Y`, `X ->> Y` or `e >< f`."""

    left: Token
    sign: str
    right: Token


class Distance(NamedTuple):
    """`length(X, Y) < 3`, or the same with `delta`."""

    measure: str
    left: Token
    right: Token
    operator: str
    number: float


Clause = Node | Edge | Constraint | Comparison | Relation | Distance


class Filter(NamedTuple):
    """The clauses of a `with`, or of a `without`."""

    clauses: tuple[Clause, ...]
    is_wanted: bool


class Request(NamedTuple):
    """The clauses of all `pattern` and `global` items together, and the other items."""

    pattern: tuple[Clause, ...]
    filters: tuple[Filter, ...]


def declared_nodes(clauses: tuple[Clause, ...]) -> list[str]:
    """The nodes that node clauses and edges name, in order. Other clauses declare none."""
    names: list[str] = []
    for clause in clauses:
        if isinstance(clause, Node):
            names.append(clause.name)
        elif isinstance(clause, Edge):
            names += [clause.source, clause.target]
    return [name for name in dict.fromkeys(names) if name != WILDCARD]


def is_injective(name: str) -> bool:
    """Whether the node has to differ from the others. One such as `X$` need not."""
    return not name.endswith("$")
