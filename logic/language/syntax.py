"""Formulas, paths and terms.

Nodes are frozen and interned: equal nodes are one object, so they compare and hash in one step
and a memo table shares the work on equal subformulas.
"""

import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, dataclass_transform
from weakref import WeakValueDictionary

from arcwise.logic.language.recursion import recursive
from arcwise.treebank.lazy import lazy

Names = frozenset[str]
NO_NAMES: Names = frozenset()

# Deeper nodes are pickled from the bottom up.
_PICKLED_BY_RECURSION = 20

_interned: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
_interning = threading.RLock()


@dataclass_transform(frozen_default=True, eq_default=False)
class _Interned(type):
    def __init__(cls, *definition: Any) -> None:
        super().__init__(*definition)
        dataclass(frozen=True, eq=False, repr=False)(cls)  # type: ignore[arg-type]

    def __call__(cls, *values: Any, **named: Any) -> Any:
        node = super().__call__(*values, **named)
        with _interning:
            return _interned.setdefault((cls, *node.values), node)


class Node(metaclass=_Interned):
    __match_args__: ClassVar[tuple[str, ...]]

    @property
    def values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, field) for field in self.__match_args__)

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
        items = (
            v for value in self.values for v in (value if isinstance(value, tuple) else [value])
        )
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
        free = {self.name} if isinstance(self, Name | At | Attribute) and self.name else set()
        bound = {self.name} if isinstance(self, Bind) else set()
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
            stack += [
                child for child in reversed(dict.fromkeys(node.children)) if child not in seen
            ]
            seen.update(node.children)


def _unpickled(_: list[Node], kind: type[Node], values: tuple[Any, ...]) -> Node:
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
    value: float


class Count(Term):
    path: Path
    body: Formula


class Sum(Term):
    added: tuple[Term, ...]
    subtracted: tuple[Term, ...]


class Truth(Formula):
    value: bool


class Flag(Formula):
    key: str


class Present(Formula):
    attribute: Attribute


class Values(Node):
    """Exact values, and families: the family `nmod` has `nmod` and its subtypes."""

    exact: frozenset[str]
    families: frozenset[str] = frozenset()
    file: str = ""


class OneOf(Formula):
    attribute: Attribute
    wanted: Values


class NoneOf(Formula):
    """Present, with none of the values."""

    attribute: Attribute
    wanted: Values


class Regex(Formula):
    attribute: Attribute
    pattern: str
    ignore_case: bool

    @property
    def has_group(self) -> bool:
        bare = re.sub(r"\\.|\[(?:\\.|[^\]])*\]", "", self.pattern)
        return bool(re.search(r"\((?!\?)|\(\?P?<", bare))


class Agree(Formula):
    """Both sides are present, and share a value if `equal`, or else share none."""

    left: Attribute
    right: Attribute
    equal: bool


class Compare(Formula):
    left: Term
    operator: str
    right: Term


class Not(Formula):
    body: Formula


class And(Formula):
    parts: tuple[Formula, ...]


class Or(Formula):
    parts: tuple[Formula, ...]


class Implies(Formula):
    condition: Formula
    consequence: Formula


class Iff(Formula):
    left: Formula
    right: Formula


class Diamond(Formula):
    path: Path
    body: Formula


class Box(Formula):
    path: Path
    body: Formula


class Polyadic(Formula):
    """Each part is met by a different word, and those words stand in this order."""

    parts: tuple[Diamond, ...]


class Bind(Formula):
    name: str
    body: Formula


class Name(Formula):
    name: str


class At(Formula):
    name: str
    body: Formula


class Defined(Formula):
    """A formula that goes by a name. Names bound within it stay within it."""

    title: str
    body: Formula


class Step(Path):
    kind: str


class Arc(Path):
    """An arc with one of the relations, or with any, followed from the head or to it."""

    enhanced: bool
    relations: Values | None
    upward: bool = False


class Test(Path):
    condition: Formula


class Converse(Path):
    path: Path


class Repeat(Path):
    path: Path
    least: int
    most: int | None


class Chain(Path):
    parts: tuple[Path, ...]


class Both(Path):
    parts: tuple[Path, ...]


class Either(Path):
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
CHILD, HEAD, SIBLING, CROSSING = map(Step, ("child", "head", "sibling", "crossing"))
NEXT, PREV, AFTER, BEFORE = map(Step, ("next", "prev", "after", "before"))
ANYWHERE = Step("anywhere")
ALL_NODES = Step("nodes")
# What `child*` and `head*` are simplified to.
BELOW = Step("below")
ABOVE = Step("above")
