"""Formulas, paths and terms.

Nodes are frozen and interned: equal nodes are one object, so they compare and hash in one step
and a memo table shares the work on equal subformulas.
"""

import re
from collections.abc import Iterator
from typing import Any, ClassVar

from arcwise.logic.language.interning import Interned
from arcwise.logic.language.recursion import recursive
from arcwise.treebank.lazy import lazy

Names = frozenset[str]
NO_NAMES: Names = frozenset()

# Deeper nodes are pickled from the bottom up.
_PICKLED_BY_RECURSION = 20


class Node(metaclass=Interned):
    """A part of a formula. A subclass lists its fields as a dataclass does."""

    __match_args__: ClassVar[tuple[str, ...]]

    @property
    def values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, field) for field in self.__match_args__)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a node is shared by all equal ones, so it cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        if self.depth <= _PICKLED_BY_RECURSION:
            return type(self), self.values
        # Pickle does not go down into what it has seen, so this order keeps its recursion shallow.
        *inner, _ = sorted(self.walk(), key=lambda node: node.depth)
        return _unpickled, (inner, type(self), self.values)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.values))})"

    @lazy
    def children(self) -> tuple["Node", ...]:
        """The nodes among the fields' values, in order."""
        items: list[Any] = []
        for value in self.values:
            if isinstance(value, tuple):
                items += value
            else:
                items.append(value)
        return tuple(item for item in items if isinstance(item, Node))

    @lazy
    @recursive
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    @lazy
    @recursive
    def binds(self) -> tuple[str, ...]:
        """The names that stay bound to the right of this node, in the order bound."""
        if not isinstance(self, And | Diamond | At | Bind | Polyadic):
            return ()
        own = (self.name,) if isinstance(self, Bind) else ()
        return own + tuple(name for child in self.children for name in child.binds)

    @lazy
    @recursive
    def free(self) -> Names:
        """The names that this node uses and does not bind."""
        free: set[str] = set()
        bound: set[str] = set()
        if isinstance(self, Bind):
            bound.add(self.name)
        elif isinstance(self, Name | At | Attribute) and self.name:
            free.add(self.name)
        for child in self.children:
            free |= child.free - bound
            if isinstance(self, And | Implies | Polyadic):
                bound.update(child.binds)
        return frozenset(free)

    def walk(self) -> Iterator["Node"]:
        """This node and each different node within it."""
        seen = {self}
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            unseen = [child for child in dict.fromkeys(node.children) if child not in seen]
            stack += reversed(unseen)
            seen.update(node.children)


def _unpickled(_: list[Node], kind: type[Node], values: tuple[Any, ...]) -> Node:
    """The inner nodes are an argument only so that they are pickled first."""
    return kind(*values)


class Formula(Node):
    """True or false at a node."""


class Path(Node):
    """A relation between the nodes of a sentence."""


class Term(Node):
    """A value at a node, or absent."""


class Attribute(Term):
    """`x.head.lemma` is key `lemma`, one hop to the `head` from the word named `x`."""

    key: str
    name: str = ""
    hops: tuple[str, ...] = ()


class Number(Term):
    """A constant."""

    value: float


class Count(Term):
    """`count(path, body)`: how many nodes the path reaches at which the body holds."""

    path: Path
    body: Formula


class Sum(Term):
    """`a + b - c`."""

    added: tuple[Term, ...]
    subtracted: tuple[Term, ...]


class Truth(Formula):
    """`true` or `false`."""

    value: bool


class Flag(Formula):
    """A built-in property, such as `root` or `nonprojective`."""

    key: str


class Present(Formula):
    """`Case=*`."""

    attribute: Attribute


class Values(Node):
    """Exact values, and families: the family `nmod` has `nmod` and its subtypes."""

    exact: frozenset[str]
    families: frozenset[str] = frozenset()
    file: str = ""


class OneOf(Formula):
    """`Case=Nom`, or `Case in {Nom, Acc}`."""

    attribute: Attribute
    wanted: Values


class NoneOf(Formula):
    """`Case!=Nom`: present, with none of the values."""

    attribute: Attribute
    wanted: Values


class Regex(Formula):
    """`form~/pattern/`, which has to match the whole value."""

    attribute: Attribute
    pattern: str
    ignore_case: bool

    @property
    def has_group(self) -> bool:
        """Whether the pattern has a capturing group, named or not."""
        without_escapes_and_classes = re.sub(r"\\.|\[(?:\\.|[^\]])*\]", "", self.pattern)
        return bool(re.search(r"\((?!\?)|\(\?P?<", without_escapes_and_classes))


class Agree(Formula):
    """Both sides are present, and share a value if `equal`, or else share none."""

    left: Attribute
    right: Attribute
    equal: bool


class Compare(Formula):
    """`id < head.id`: a comparison of numbers, which is false if one is absent."""

    left: Term
    operator: str
    right: Term


class Not(Formula):
    """`!body`."""

    body: Formula


class And(Formula):
    """`a & b`. A part may use the names that earlier parts bind."""

    parts: tuple[Formula, ...]


class Or(Formula):
    """`a | b`."""

    parts: tuple[Formula, ...]


class Implies(Formula):
    """`a -> b`. The consequence may use the condition's names."""

    condition: Formula
    consequence: Formula


class Iff(Formula):
    """`a <-> b`."""

    left: Formula
    right: Formula


class Diamond(Formula):
    """`<path> body`: the body holds at some node that the path reaches."""

    path: Path
    body: Formula


class Box(Formula):
    """`[path] body`: the body holds at every node that the path reaches."""

    path: Path
    body: Formula


class Polyadic(Formula):
    """`<a, b>(f, g)`: each part is met by a different word, and those stand in this order."""

    parts: tuple[Diamond, ...]


class Bind(Formula):
    """`x: body`, which gives the current node a name."""

    name: str
    body: Formula


class Name(Formula):
    """`x`: true at the node with that name."""

    name: str


class At(Formula):
    """`@x body`: the body holds at the node with that name."""

    name: str
    body: Formula


class Defined(Formula):
    """A formula that goes by a name. Names bound within it stay within it."""

    title: str
    body: Formula


class Step(Path):
    """A built-in relation, such as `child`. The constants below are all that there are."""

    kind: str


class Arc(Path):
    """An arc with one of the relations, or with any, followed from the head or to it."""

    enhanced: bool
    relations: Values | None
    upward: bool = False


class Test(Path):
    """`?(condition)`: stays at the node, if the condition holds there."""

    condition: Formula


class Converse(Path):
    """`^path`."""

    path: Path


class Repeat(Path):
    """`path{least,most}`. For `path*` and `path+`, `most` is None."""

    path: Path
    least: int
    most: int | None


class Chain(Path):
    """`a ; b`: one path and then the next."""

    parts: tuple[Path, ...]


class Both(Path):
    """`a & b`: the nodes that every part reaches."""

    parts: tuple[Path, ...]


class Either(Path):
    """`a | b`: the nodes that any part reaches."""

    parts: tuple[Path, ...]


class Capture(Node):
    """As a key: the first group of a regular expression in a value."""

    regex: Regex


class Listing(Node):
    """As a key: the words that a path reaches where a formula holds."""

    path: Path
    body: Formula


TRUE = Truth(True)
FALSE = Truth(False)
SELF = Test(TRUE)
CHILD = Step("child")
HEAD = Step("head")
SIBLING = Step("sibling")
CROSSING = Step("crossing")
NEXT = Step("next")
PREV = Step("prev")
AFTER = Step("after")
BEFORE = Step("before")
ANYWHERE = Step("anywhere")
ALL_NODES = Step("nodes")
# `child*` and `head*` are simplified to these.
BELOW = Step("below")
ABOVE = Step("above")
